package shopify

import (
	"context"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// A product's prices abroad and its translations cost several times what its outline does. So a sweep that compares
// them ends with the page that takes it past this many stored products, and a shop of this size is swept whole.
const productsPerOverlaySweep = 1000

// comparePricing looks for a change of rates, price lists or currency settings. That can move every price, so
// the sweep starts from the first product. A shop that is too large for one sweep needs a full sync, which spends no points.
func (d *delta) comparePricing(ctx context.Context) error {
	if d.state[statePricing] == d.survey.pricing {
		return nil
	}
	stored, err := d.mirror.Keys(ctx, kindProduct)
	if err == nil && len(stored) > productsPerOverlaySweep {
		return errTooMany
	}
	d.state[stateSweep+kindProduct], d.changes.State[statePricing] = "", d.survey.pricing
	return err
}

// compareExclusions returns the stored products on a page of the listing that are now sold in other countries than the mirror says.
func (d *delta) compareExclusions(ctx context.Context, products []listed) ([]string, error) {
	if !d.shop.Limited || len(d.queries.Abroad) == 0 || len(products) == 0 {
		return nil, nil
	}
	ids := make([]string, len(products))
	for i, each := range products {
		ids[i] = model.OverlayID(d.nodeID(each.ID), model.ShopifyExclusion, "")
	}
	stored, err := d.mirror.Documents(ctx, ids, true)
	var moved []string
	for i, each := range products {
		same := func(code string, listed gjson.Result) bool { return code == listed.Str }
		if !slices.EqualFunc(d.hiddenIn(each.visibility), gjson.GetBytes(stored[ids[i]], "countries").Array(), same) {
			moved = append(moved, each.ID)
		}
	}
	return moved, err
}

// compareProductOverlays takes the outlines of stored products that the sweep found otherwise unchanged.
func (d *delta) compareProductOverlays(ctx context.Context, outlines []productOutline) error {
	for page := range slices.Chunk(outlines, shopql.MaxPage) {
		translations, variants := newTranslator(d.session), map[string][]string{}
		for _, each := range page {
			translations.parts.noteProduct(each.ID, each.OptionParts, each.Media.Nodes, each.metafields, each.Variants.Nodes)
			for i := range each.Variants.Nodes {
				variants[each.ID] = append(variants[each.ID], each.Variants.Nodes[i].ID)
			}
		}
		book, err := d.readPrices(ctx, variants)
		if err != nil {
			return d.warnOf(ctx, "the sweep of prices by country failed, so they may wait for the reconcile", err)
		}
		stored, err := d.storedWithVariants(ctx, d.mirror, slices.Collect(maps.Keys(variants)))
		if err != nil {
			return err
		}
		entities := make([]*source.Entity, len(page))
		for i, each := range page {
			entities[i] = storedEntity(each.ID, stored)
			published := gjson.GetBytes(stored[each.ID], "published").Bool()
			overlays, err := d.countryOverlays(each.ID, published, each.visibility, storedRefs(stored[each.ID], "variants"), book)
			if err != nil {
				d.mark(keyOf(each.ID))
			}
			entities[i].Nodes = append(entities[i].Nodes, overlays...)
		}
		if err := d.compareOverlays(ctx, translations, entities); err != nil {
			return err
		}
	}
	return nil
}

// compareTranslations marks the stored entities, of any kind but products, whose translations have changed.
func (d *delta) compareTranslations(ctx context.Context, translations *translator, gids []string) error {
	if !d.translating() {
		return nil
	}
	for page := range slices.Chunk(gids, shopql.MaxPage) {
		stored, err := d.storedDocuments(ctx, d.mirror, page)
		if err != nil {
			return err
		}
		var entities []*source.Entity
		for gid := range stored {
			entities = append(entities, storedEntity(gid, stored))
		}
		if err := d.compareOverlays(ctx, translations, entities); err != nil {
			return err
		}
	}
	return nil
}

// storedEntity puts an entity together again from the mirror's documents, without its overlays.
func storedEntity(gid string, stored documents) *source.Entity {
	entity := &source.Entity{Key: keyOf(gid)}
	gids := []string{gid}
	if entity.Key.Kind == kindProduct {
		gids = append(gids, storedRefs(stored[gid], "variants")...)
	}
	for _, each := range gids {
		node := source.Node{Data: stored[each]}
		node.Type, node.Key = model.ShopifyNode(each)
		entity.Nodes = append(entity.Nodes, node)
	}
	return entity
}

// compareOverlays translates stored entities as a look-up would, and marks those that then differ from the mirror.
func (d *delta) compareOverlays(ctx context.Context, translations *translator, entities []*source.Entity) error {
	stored, err := d.storedOverlays(ctx, d.mirror, entities)
	if err != nil {
		return err
	}
	for i, entity := range entities {
		if entity.Key.Kind == kindFile {
			stored[i] = slices.Clone(entity.Nodes)
			if entity.Nodes[0].Data, err = sjson.DeleteBytes(entity.Nodes[0].Data, fileTranslations); err != nil {
				return err
			}
		}
	}
	if err := translations.translate(ctx, entities); err != nil {
		return d.warnOf(ctx, "the sweep of translations failed, so they may wait for the reconcile", err)
	}
	for i, entity := range entities {
		now := slices.DeleteFunc(entity.Nodes, func(node source.Node) bool { return !model.IsOverlay(node.Type) && node.Type != model.ShopifyFile })
		if !sameNodes(now, stored[i]) {
			d.mark(entity.Key)
		}
	}
	return nil
}

func sameNodes(first, second []source.Node) bool {
	return len(first) == len(second) && !slices.ContainsFunc(first, func(a source.Node) bool {
		return !slices.ContainsFunc(second, func(b source.Node) bool { return a.ID("") == b.ID("") && equalApartFrom(a.Data, b.Data, "guard") })
	})
}
