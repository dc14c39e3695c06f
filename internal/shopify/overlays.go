package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

// Overlays say how a node differs by country and language. They are nodes of their owner's entity, so that they
// are written and deleted with it, and no reader sees a product without the countries that hide it.

// hasOverlays is false for a mirror of one country and one language.
func (s session) hasOverlays() bool { return s.queries.HasOverlays() }

func overlayNode(ownerGID, overlayType, locale string, document any) source.Node {
	_, key := model.ShopifyNode(ownerGID)
	return source.Node{Type: overlayType, Scope: locale, Key: key, Data: shopdoc.Encode(document)}
}

// guardedTranslation is the private form of a translation whose owner loses texts when something else is hidden,
// as a menu loses the item for a hidden page. It carries the owner, so that Resolve can take the same out of it.
type guardedTranslation struct {
	shopdoc.Translation
	Guard struct {
		Type  string          `json:"type"`
		Owner json.RawMessage `json:"owner"`
	} `json:"guard"`
}

func translationNode(owner source.Node, locale string, translation shopdoc.Translation) source.Node {
	if len(owner.Wants) == 0 || owner.Type != model.ShopifyMenu && owner.Type != model.ShopifySellingPlanGroup {
		return overlayNode(gidPrefix+owner.Key, model.ShopifyTranslation, locale, translation)
	}
	guarded := guardedTranslation{Translation: translation}
	guarded.Guard.Type, guarded.Guard.Owner = owner.Type, owner.Data
	node := overlayNode(gidPrefix+owner.Key, model.ShopifyTranslation, locale, guarded)
	node.Wants = owner.Wants
	return node
}

func (c *Connector) resolveTranslation(raw []byte, stored map[string]source.Presence) ([]byte, error) {
	var guarded guardedTranslation
	if err := json.Unmarshal(raw, &guarded); err != nil {
		return nil, fmt.Errorf("read a stored translation: %w", err)
	}
	owner, err := c.Resolve(guarded.Guard.Type, guarded.Guard.Owner, stored)
	if err != nil {
		return nil, err
	}
	if gjson.GetBytes(owner, "listed").Type == gjson.False {
		return shopdoc.Encode(shopdoc.Translation{}), nil
	}
	return shopdoc.Encode(rebase(guarded.Translation, owner)), nil
}

// possibleOverlays returns, without their documents, the overlays that an entity's nodes can have.
func (s session) possibleOverlays(entity *source.Entity) []source.Node {
	var overlays []source.Node
	for _, node := range entity.Nodes {
		if node.Type == model.ShopifyProduct {
			overlays = append(overlays, source.Node{Type: model.ShopifyPrices, Key: node.Key}, source.Node{Type: model.ShopifyExclusion, Key: node.Key})
		}
		for _, language := range s.shop.Languages {
			if !model.IsOverlay(node.Type) && s.translating() {
				overlays = append(overlays, source.Node{Type: model.ShopifyTranslation, Scope: language.Code, Key: node.Key})
			}
		}
	}
	return overlays
}

// storedOverlays returns the overlays that the mirror has for each of the entities.
func (s session) storedOverlays(ctx context.Context, mirror source.Mirror, entities []*source.Entity) ([][]source.Node, error) {
	overlays := make([][]source.Node, len(entities))
	var ids []string
	for i, entity := range entities {
		overlays[i] = s.possibleOverlays(entity)
		for _, node := range overlays[i] {
			ids = append(ids, node.ID(s.config.Name))
		}
	}
	if len(ids) == 0 {
		return overlays, nil
	}
	stored, err := mirror.Documents(ctx, ids, true)
	for i := range overlays {
		for n := range overlays[i] {
			overlays[i][n].Data = stored[overlays[i][n].ID(s.config.Name)]
		}
		overlays[i] = slices.DeleteFunc(overlays[i], func(node source.Node) bool { return node.Data == nil })
	}
	return overlays, err
}

// addOverlays translates what a look-up has read. A product or collection that it has only edited, as for a change
// of stock, keeps the overlays that it has.
func (l *lookup) addOverlays(ctx context.Context) error {
	if !l.hasOverlays() {
		return nil
	}
	var read, edited []*source.Entity
	for i := range l.changes.Entities {
		entity := &l.changes.Entities[i]
		if kind := entity.Key.Kind; (kind == kindProduct || kind == kindCollection) && l.translator.parts.get(entity.Key.ID) == "" {
			edited = append(edited, entity)
		} else {
			read = append(read, entity)
		}
	}
	kept, err := l.storedOverlays(ctx, l.mirror, edited)
	if err != nil {
		return err
	}
	for i, entity := range edited {
		if l.asked[kindPrivate][entity.Key.ID] {
			if kept[i], err = trimTranslations(entity.Nodes, kept[i]); err != nil {
				return err
			}
		}
		entity.Nodes = append(entity.Nodes, kept[i]...)
	}
	return l.translator.translate(ctx, read)
}

// forgetUnpriced drops from stored the products that say nothing of a country that has just been added, so that they are read whole.
// A running full sync skips what a look-up has written, and would declare the country without them.
func (l *lookup) forgetUnpriced(ctx context.Context, products []string, stored documents) error {
	if len(l.queries.Abroad) == 0 || len(products) == 0 {
		return nil
	}
	var ids []string
	for _, gid := range products {
		ids = append(ids, model.OverlayID(l.nodeID(gid), model.ShopifyPrices, ""), model.OverlayID(l.nodeID(gid), model.ShopifyExclusion, ""))
	}
	overlays, err := l.mirror.Documents(ctx, ids, true)
	for i, gid := range products {
		priced, hidden := gjson.GetBytes(overlays[ids[2*i]], "countries"), gjson.GetBytes(overlays[ids[2*i+1]], "countries").Array()
		for _, code := range l.queries.Abroad {
			if !priced.Get(code).Exists() && !slices.ContainsFunc(hidden, func(listed gjson.Result) bool { return listed.Str == code }) {
				delete(stored, gid)
			}
		}
	}
	return err
}

// trimTranslations takes out of translations whatever has left their owners, such as a metafield that is now private.
func trimTranslations(owners, overlays []source.Node) ([]source.Node, error) {
	var trimmed []source.Node
	for _, overlay := range overlays {
		if overlay.Type == model.ShopifyTranslation {
			var translation shopdoc.Translation
			if err := json.Unmarshal(overlay.Data, &translation); err != nil {
				return nil, fmt.Errorf("read the stored translation of %s: %w", overlay.Key, err)
			}
			owner := owners[slices.IndexFunc(owners, func(node source.Node) bool { return node.Key == overlay.Key })]
			if translation = rebase(translation, owner.Data); translation.IsEmpty() {
				continue
			}
			overlay.Data = shopdoc.Encode(translation)
		}
		trimmed = append(trimmed, overlay)
	}
	return trimmed, nil
}

// rebase returns what is left of a translation once it has been applied to a document.
func rebase(translation shopdoc.Translation, document json.RawMessage) shopdoc.Translation {
	byCountry := map[string]json.RawMessage{}
	for _, adapted := range translation.Markets {
		for _, code := range adapted.Countries {
			byCountry[code] = translation.In(code, document)
		}
	}
	return shopdoc.NewTranslation(document, translation.In("", document), byCountry)
}

// absorb takes the prices and translations out of the exported lines of a product or collection.
func (h *harvest) absorb(lines [][]byte) (priceBook, error) {
	book := priceBook{}
	if !h.hasOverlays() {
		return book, nil
	}
	for _, line := range lines {
		if len(h.queries.Abroad) > 0 && gidType(lineID(line)) == "ProductVariant" {
			var read pricedVariant
			if err := read.UnmarshalJSON(line); err != nil {
				return nil, err
			}
			book.add(read)
		} else if h.translating() {
			h.translator.learn(gjson.ParseBytes(line))
		}
	}
	return book, nil
}
