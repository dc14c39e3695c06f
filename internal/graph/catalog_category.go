package graph

import (
	"context"
	"fmt"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

func catalogCategoryFields() resolverTable {
	return resolverTable{
		"CatalogCategory.storeView": storeViewOf,
		"CatalogCategory.enabled":   always,
		"CatalogCategory.attribute": computed(attributeByCode),
		"CatalogCategory.children":  inTree(childrenOf),
		"CatalogCategory.breadcrumbs": inTree(func(_ *request, tree *categoryTree, id string, _ noArgs) (any, error) {
			return project.Refs(tree.ancestors(id)), nil
		}),
		"CatalogCategory.level": inTree(levelOf),
		"CatalogCategory.products": inTree(func(r *request, tree *categoryTree, id string, args window) (any, error) {
			products, err := r.categoryProducts(tree, id, false)
			if err != nil {
				return nil, err
			}
			return args.of(products)
		}),
		"CatalogCategory.productsCount": inTree(productsCountOf),
	}
}

// inTree is a field that reads the tree of its category's store view.
func inTree[A any](resolve func(r *request, tree *categoryTree, id string, args A) (any, error)) project.Resolver {
	return computed(func(r *request, category project.Object, args A) (any, error) {
		tree, err := r.categoryTree(category.Node)
		if err != nil {
			return nil, err
		}
		return resolve(r, tree, category.Node.ID, args)
	})
}

func childrenOf(r *request, tree *categoryTree, id string, args struct{ IncludeInMenu *bool }) (any, error) {
	var children project.Refs
	for _, childID := range tree.children[id] {
		if child, found := r.run.Peek(childID); found && (args.IncludeInMenu == nil || *args.IncludeInMenu == child.Fields().Flag("includeInMenu")) {
			children = append(children, childID)
		}
	}
	return children, nil
}

func levelOf(r *request, tree *categoryTree, id string, _ noArgs) (any, error) {
	level := 1
	for _, ancestor := range tree.ancestors(id) {
		if _, found := r.run.Peek(ancestor); found {
			level++
		}
	}
	return level, nil
}

func productsCountOf(r *request, tree *categoryTree, id string, _ noArgs) (any, error) {
	return cache.Memo(r.ctx, r.view, "count in "+id, assignmentTags(), func(ctx context.Context, db dbgen.DBTX) (int64, int, error) {
		count, err := dbgen.New(db).CountCatalogAssignments(ctx, tree.rollUp(id))
		if err != nil {
			return 0, 0, fmt.Errorf("count a category's products: %w", err)
		}
		return count, 0, nil
	})
}
