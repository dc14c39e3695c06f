package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

const (
	// smallShop is the number of stored products up to which each poll sweeps them all.
	smallShop = 1000
	// A full sync costs fewer points than looking up more products than this.
	maxOverlayMarks = 250
)

// comparePricing looks for a change of rates, price lists or currency settings. That can move every price, so
// the sweep starts from the first product. A shop that is too large for one sweep needs a full sync, which spends no points.
func (d *delta) comparePricing(ctx context.Context) error {
	if d.state[statePricing] == d.survey.pricing {
		return nil
	}
	stored, err := d.mirror.Keys(ctx, kindProduct)
	if err == nil && len(stored) > smallShop {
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

// compareExported marks the stored products or collections whose exported prices or translations differ from the mirror's.
func (d *delta) compareExported(ctx context.Context, gids []string, lines map[string][][]byte) error {
	marked := len(d.marks)
	for page := range slices.Chunk(gids, shopql.MaxPage) {
		stored, err := d.storedWithVariants(ctx, d.mirror, page)
		if err != nil {
			return err
		}
		read := newHarvest(d.session)
		var entities []*source.Entity
		for _, gid := range page {
			if stored[gid] == nil || lines[gid] == nil {
				continue
			}
			entity, err := read.withExported(gid, stored, lines[gid])
			if err == nil {
				entities = append(entities, entity)
			} else if !errors.Is(err, errEditedSince) {
				d.mark(keyOf(gid))
			}
		}
		if err := d.compareOverlays(ctx, read.translator, entities); err != nil {
			return err
		}
		if len(d.marks)-marked > maxOverlayMarks {
			return errTooMany
		}
	}
	return nil
}

var errEditedSince = errors.New("the mirror has a later state than the export")

// withExported returns a stored entity with the prices abroad that its lines give, and teaches the translator their texts.
// An error means that the lines do not describe what is stored.
func (h *harvest) withExported(gid string, stored documents, lines [][]byte) (*source.Entity, error) {
	book, err := h.absorb(lines)
	if err != nil {
		return nil, err
	}
	entity, storedAt := storedEntity(gid, stored), gjson.GetBytes(stored[gid], "updatedAt").Time()
	if entity.Key.Kind == kindCollection {
		read, err := assembleCollection(lines)
		if err != nil {
			return nil, err
		}
		if storedAt.After(read.UpdatedAt) {
			return nil, errEditedSince
		}
		h.translator.parts.noteCollection(gid, read.ImagePart, read.metafields)
		return entity, nil
	}
	read, err := assembleProduct(lines)
	if err != nil {
		return nil, err
	}
	if storedAt.After(read.UpdatedAt) {
		return nil, errEditedSince
	}
	if !h.hasStoredPrices(read.Variants.Nodes, stored) {
		return nil, errDisagree
	}
	h.translator.parts.noteProduct(gid, read.OptionParts, read.Media.Nodes, read.metafields, read.Variants.Nodes)
	published := gjson.GetBytes(stored[gid], "published").Bool()
	overlays, err := h.countryOverlays(gid, published, read.visibility, storedRefs(stored[gid], "variants"), book)
	entity.Nodes = append(entity.Nodes, overlays...)
	return entity, err
}

// hasStoredPrices compares the default country's prices of those variants that are stored.
func (s session) hasStoredPrices(variants []variant, stored documents) bool {
	for i := range variants {
		if document := stored[variants[i].ID]; document != nil {
			var old shopdoc.Variant
			now, err := s.variantDocument(&variants[i], nil)
			if err != nil || json.Unmarshal(document, &old) != nil ||
				!reflect.DeepEqual([]any{old.Price, old.CompareAtPrice, old.UnitPrice}, []any{now.Price, now.CompareAtPrice, now.UnitPrice}) {
				return false
			}
		}
	}
	return true
}

// compareTranslations marks the stored entities, of any kind but products and collections, whose translations have changed.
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
