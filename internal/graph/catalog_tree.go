package graph

import (
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

// categoryTree links the categories of one store view, by node id. Sources may have made it cyclic.
type categoryTree struct {
	parents map[string]string
	// children are in order of position.
	children map[string][]string
	anchors  map[string]bool
}

func (r *request) categoryTree(category project.Node) (*categoryTree, error) {
	view, tags := category.Origin().Scope, typeTags(model.CatalogCategory, nil)
	return cache.Memo(r.ctx, r.view, "category tree "+view, tags, func(ctx context.Context, db dbgen.DBTX) (*categoryTree, int, error) {
		const categorySize = 256
		rows, err := dbgen.New(db).CatalogCategoryTree(ctx, view)
		if err != nil {
			return nil, 0, fmt.Errorf("read the category tree: %w", err)
		}
		tree := &categoryTree{parents: map[string]string{}, children: map[string][]string{}, anchors: map[string]bool{}}
		for _, row := range rows {
			tree.parents[row.ID], tree.anchors[row.ID] = row.Parent, row.Anchor
			tree.children[row.Parent] = append(tree.children[row.Parent], row.ID)
		}
		return tree, len(rows) * categorySize, nil
	})
}

// ancestors begins at the top.
func (t *categoryTree) ancestors(id string) []string {
	var above []string
	seen := map[string]bool{id: true}
	for parent := t.parents[id]; parent != "" && !seen[parent]; parent = t.parents[parent] {
		above, seen[parent] = append(above, parent), true
	}
	slices.Reverse(above)
	return above
}

// rollUp returns the categories whose products one shows: itself and, for an anchor, all below it in menu order.
func (t *categoryTree) rollUp(id string) []string {
	shown := []string{id}
	var descend func(parent string)
	descend = func(parent string) {
		for _, child := range t.children[parent] {
			// Each category has one parent, so a walk down can only loop through its start.
			if child != id {
				shown = append(shown, child)
				descend(child)
			}
		}
	}
	if t.anchors[id] {
		descend(id)
	}
	return shown
}

func assignmentTags() []cache.Tag {
	return typeTags(model.CatalogProduct, []string{model.CatalogCategory})
}

// categoryProducts returns a category's products in the merchant's order: its own, then those that it rolls up.
func (r *request) categoryProducts(tree *categoryTree, id string, forTextSearch bool) ([]string, error) {
	key := fmt.Sprint("products in ", forTextSearch, " ", id)
	return cache.Memo(r.ctx, r.view, key, assignmentTags(), func(ctx context.Context, db dbgen.DBTX) ([]string, int, error) {
		shown := tree.rollUp(id)
		rows, err := dbgen.New(db).CatalogAssignments(ctx, dbgen.CatalogAssignmentsParams{Categories: shown, ForTextSearch: forTextSearch})
		if err != nil {
			return nil, 0, fmt.Errorf("read the products of a category: %w", err)
		}
		assigned := make(map[string][]string, len(rows))
		for _, row := range rows {
			assigned[row.Category] = row.Products
		}
		products := distinctProducts(shown, assigned)
		return products, cache.SizeOf(products), nil
	})
}

func distinctProducts(categories []string, assigned map[string][]string) []string {
	products, seen := []string{}, map[string]bool{}
	for _, category := range categories {
		for _, product := range assigned[category] {
			if !seen[product] {
				products, seen[product] = append(products, product), true
			}
		}
	}
	return products
}
