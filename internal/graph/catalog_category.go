package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/read/cache"
)

type catalogCategory struct {
	node
	catalogdoc.Category
}

func decodeCatalogCategory(c *catalogCategory, data []byte) error {
	return json.Unmarshal(data, &c.Category)
}

func (n *anyNode) ToCatalogCategory() (*catalogCategory, bool) { return narrow[*catalogCategory](n) }

func (c *catalogCategory) contributors() []catalogdoc.ExternalID { return c.ExternalIDs }

func (*catalogCategory) unlisted() bool { return false }

func (c *catalogCategory) StoreView() string { return c.Internal.scope }

// Enabled is always true, since a disabled category has no node.
func (c *catalogCategory) Enabled() bool { return true }

func (c *catalogCategory) Description() *string { return c.optionalLongText(c.Category.Description) }

func (c *catalogCategory) Attributes() []*catalogAttributeValue {
	return attributeValues(&c.node, c.Category.Attributes)
}

func (c *catalogCategory) Attribute(args struct{ Code string }) *catalogAttributeValue {
	return attributeValue(&c.node, c.Category.Attributes, args.Code)
}

func (c *catalogCategory) Parent() *catalogCategory {
	return first(follow[*catalogCategory](c, "parent", func(c *catalogCategory) []string {
		if c.Category.Parent == nil {
			return nil
		}
		return []string{c.Category.Parent.ID}
	}))
}

func (c *catalogCategory) Children(args struct{ IncludeInMenu *bool }) []*catalogCategory {
	children := followAll[*catalogCategory](c, "children", func(parents []*catalogCategory) ([][]string, error) {
		return walkTrees(parents, func(tree *categoryTree, id string) []string { return tree.children[id] })
	})
	return slices.DeleteFunc(children, func(child *catalogCategory) bool {
		return args.IncludeInMenu != nil && *args.IncludeInMenu != child.IncludeInMenu
	})
}

func (c *catalogCategory) Breadcrumbs() []*catalogCategory {
	return followAll[*catalogCategory](c, "breadcrumbs", func(parents []*catalogCategory) ([][]string, error) {
		return walkTrees(parents, (*categoryTree).ancestors)
	})
}

func (c *catalogCategory) Level() int32 { return int32(len(c.Breadcrumbs())) + 1 }

func (c *catalogCategory) Products(args window) ([]*catalogProduct, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	return followAll[*catalogProduct](c, args.name("products"), func(parents []*catalogCategory) ([][]string, error) {
		lists, err := categoryProducts(parents, false)
		windows := make([][]string, len(lists))
		for i, ids := range lists {
			windows[i] = args.of(ids)
		}
		return windows, err
	}), nil
}

func (c *catalogCategory) ProductsCount() int32 {
	r, categories := c.request(), [][]string{{string(c.ID)}}
	if r.aborted() {
		return 0
	}
	if c.Anchor {
		var err error
		if categories, err = walkTrees([]*catalogCategory{c}, (*categoryTree).rollUp); err != nil {
			r.report(err)
			return 0
		}
	}
	count, err := cache.Memo(r.ctx, r.view, "count in "+string(c.ID), assignmentTags(), func(ctx context.Context, db dbgen.DBTX) (int64, int, error) {
		count, err := dbgen.New(db).CountCatalogAssignments(ctx, categories[0])
		if err != nil {
			return 0, 0, fmt.Errorf("count a category's products: %w", err)
		}
		return count, 0, nil
	})
	r.report(err)
	return int32(count)
}
