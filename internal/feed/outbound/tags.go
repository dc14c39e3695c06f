package outbound

import (
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// showing says that pages of one type show nodes of another.
type showing struct {
	shown, by string
	// named is set if the shown node refers to the node that shows it. Otherwise the reference goes the other way.
	named bool
	// repeated is set for a step that is followed until it finds nothing new.
	repeated bool
}

// showings is followed once, in order, so each step builds on those before it.
// Unless it is repeated, a step from a type to itself goes one hop, or "related products" would reach the whole catalogue.
var showings = slices.Concat(
	// Menus come first, so that only a direct change to an item's target tags a menu. A menu is on
	// every page, and later steps would tag it for any change of stock.
	shownBy(model.ShopifyMenu, model.ShopifyProduct, model.ShopifyCollection, model.ShopifyPage, model.ShopifyBlog, model.ShopifyArticle,
		model.ShopifyShopPolicy, model.ShopifyMetaobject),
	[]showing{
		{shown: model.ShopifyFile, by: model.ShopifyVariant},
		{shown: model.ShopifyFile, by: model.ShopifyProduct},
		{shown: model.ShopifyVariant, by: model.ShopifyProduct, named: true},
		{shown: model.ShopifyBlog, by: model.ShopifyArticle},
		{shown: model.ShopifyArticle, by: model.ShopifyBlog, named: true},
	},
	shownBy(model.ShopifyMetaobject, model.ShopifyFile, model.ShopifyVariant, model.ShopifyProduct, model.ShopifyCollection,
		model.ShopifyPage, model.ShopifyArticle, model.ShopifyMetaobjectDefinition),
	[]showing{{shown: model.ShopifyMetaobject, by: model.ShopifyMetaobject, repeated: true}},
	shownBy(model.ShopifyVariant, model.ShopifyMetaobject, model.ShopifyPage, model.ShopifyArticle),
	shownBy(model.ShopifyProduct, model.ShopifyMetaobject, model.ShopifyPage, model.ShopifyArticle),
	shownBy(model.ShopifyCollection, model.ShopifyMetaobject, model.ShopifyPage, model.ShopifyArticle),
	[]showing{
		{shown: model.ShopifyVariant, by: model.ShopifyProduct, named: true},
		{shown: model.ShopifySellingPlanGroup, by: model.ShopifyProduct, named: true},
		{shown: model.ShopifyFile, by: model.ShopifyCollection},
		{shown: model.ShopifyProduct, by: model.ShopifyCollection},
		{shown: model.ShopifyProduct, by: model.ShopifyProduct},
		{shown: model.CatalogProduct, by: model.CatalogProduct},
		{shown: model.CatalogProduct, by: model.CatalogCategory, named: true},
		// An anchor category lists the products of all below it.
		{shown: model.CatalogCategory, by: model.CatalogCategory, named: true, repeated: true},
	},
)

func shownBy(by string, shown ...string) []showing {
	steps := make([]showing, len(shown))
	for i, each := range shown {
		steps[i] = showing{shown: each, by: by}
	}
	return steps
}

// tagger collects the nodes whose pages a set of changes made stale.
type tagger struct {
	queries *dbgen.Queries
	// after is the number since which former handles and references count.
	after int64
	ids   []string
	seen  map[string]bool
	// byType holds the same ids.
	byType map[string][]string
}

// tag fills in the tags of a payload's changes.
func (p *Payload) tag(ctx context.Context, queries *dbgen.Queries, after int64) error {
	t := &tagger{queries: queries, after: after, seen: map[string]bool{}, byType: map[string][]string{}}
	for _, change := range p.Changes {
		switch {
		case change.NodeType == model.ProfileType:
			// A shop's countries or languages have changed.
			p.coverEverything()
			return nil
		case model.IsOverlay(change.NodeType):
			t.addOwnerOf(change.NodeID)
		default:
			t.add(change.NodeType, change.NodeID)
		}
	}
	if err := t.spread(ctx); err != nil {
		return fmt.Errorf("find the pages that show the changes: %w", err)
	}
	tags, err := queries.TagHandles(ctx, dbgen.TagHandlesParams{Ids: t.ids, After: after})
	if err != nil {
		return fmt.Errorf("read the handles for tags: %w", err)
	}
	for nodeType := range t.byType {
		tags = append(tags, nodeType)
	}
	// A query reaches the policies through the shop, which holds no reference to them.
	if t.byType[model.ShopifyShopPolicy] != nil && t.byType[model.ShopifyShop] == nil {
		tags = append(tags, model.ShopifyShop)
	}
	slices.Sort(tags)
	p.Tags = tags
	if len(tags) > maxEntries {
		p.coverEverything()
	}
	return nil
}

func (t *tagger) add(nodeType, id string) {
	if !t.seen[id] {
		t.seen[id] = true
		t.ids = append(t.ids, id)
		t.byType[nodeType] = append(t.byType[nodeType], id)
	}
}

// addOwnerOf takes the id of an overlay. A product's overlays change its variants too.
func (t *tagger) addOwnerOf(overlay string) {
	id := model.OverlayOwner(overlay)
	owner, _ := model.SplitID(id)
	t.add(owner.Type, id)
	if _, tagged := t.byType[model.ShopifyVariant]; owner.Type == model.ShopifyProduct && !tagged {
		t.byType[model.ShopifyVariant] = nil
	}
}

func (t *tagger) spread(ctx context.Context) error {
	linked, err := t.queries.TagLinkedProducts(ctx, dbgen.TagLinkedProductsParams{Ids: t.ids, After: t.after})
	if err != nil {
		return err
	}
	for _, product := range linked {
		t.add(product.Type, product.ID)
	}
	for _, step := range showings {
		for again := true; again; {
			before := len(t.ids)
			if err := t.follow(ctx, step); err != nil {
				return err
			}
			again = step.repeated && len(t.ids) > before
		}
	}
	return nil
}

func (t *tagger) follow(ctx context.Context, step showing) (err error) {
	shown := t.byType[step.shown]
	if len(shown) == 0 {
		return nil
	}
	var found []string
	if step.named {
		found, err = t.queries.TagReferenced(ctx, dbgen.TagReferencedParams{Ids: shown, NodeType: step.by, After: t.after})
	} else {
		found, err = t.queries.TagReferrers(ctx, dbgen.TagReferrersParams{Ids: shown, NodeType: step.by, After: t.after})
	}
	for _, id := range found {
		t.add(step.by, id)
	}
	return err
}
