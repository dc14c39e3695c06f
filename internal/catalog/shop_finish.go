package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// productOf returns the product that a node is, or translates.
func productOf(id string) (product string, belongs bool) {
	parts, _ := model.SplitID(id)
	if parts.Type == model.ShopifyTranslation {
		id = model.OverlayOwner(id)
		parts, _ = model.SplitID(id)
	}
	return id, parts.Type == model.ShopifyProduct
}

// A finishing lays the overrides over some Shopify products. It is the only step that does, for syncs and imports alike.
type finishing struct {
	*cache
	draft *store.Draft
	gone  set[string]
	// own holds the nodes as the shop has them: those of the draft, and the stored ones that the draft leaves alone.
	own map[string]store.Row
	// overridden holds the nodes that had an override, and nodes those of each product that may need writing.
	overridden set[string]
	nodes      map[string]set[string]

	saved dbgen.SaveOverriddenNodesParams
	freed []string
}

// finishProducts changes the draft to what must be stored for the products, and keeps what it covers. It needs the numbering lock.
func (c *cache) finishProducts(ctx context.Context, draft *store.Draft, products set[string]) error {
	if len(products) == 0 {
		return nil
	}
	f := &finishing{
		cache: c, draft: draft, gone: setOf(draft.Gone...),
		own: map[string]store.Row{}, overridden: set[string]{}, nodes: map[string]set[string]{},
	}
	layers, err := f.load(ctx, products)
	if err != nil {
		return err
	}
	for _, product := range sortedKeys(f.nodes) {
		if err := f.finish(product, layers[product]); err != nil {
			return fmt.Errorf("override %s: %w", product, err)
		}
	}
	draft.Gone = sortedKeys(f.gone)
	if err := execIf(ctx, len(f.freed), c.q.DeleteOverriddenNodes, f.freed); err != nil {
		return fmt.Errorf("end overrides: %w", err)
	}
	if err := execIf(ctx, len(f.saved.Ids), c.q.SaveOverriddenNodes, f.saved); err != nil {
		return fmt.Errorf("keep the shop's own values: %w", err)
	}
	return nil
}

// load returns each product's layers. It reads the translations of only those products that have or had an override.
func (f *finishing) load(ctx context.Context, products set[string]) (map[string][]*layer, error) {
	if err := f.loadOwn(ctx, sortedKeys(products)); err != nil {
		return nil, err
	}
	layers, err := f.layersOver(ctx, f.own)
	if err != nil {
		return nil, err
	}
	for product := range layers {
		f.nodes[product] = setOf(product)
		for _, language := range f.settings.languages[f.own[product].Source] {
			f.nodes[product].add(model.OverlayID(product, model.ShopifyTranslation, language.Code))
		}
	}
	covered, err := f.q.OverriddenNodesOf(ctx, sortedKeys(products))
	if err != nil {
		return nil, fmt.Errorf("find the overridden nodes: %w", err)
	}
	for _, row := range covered {
		if f.nodes[row.Product] == nil {
			f.nodes[row.Product] = setOf(row.Product)
		}
		f.nodes[row.Product].add(row.ID)
		f.overridden.add(row.ID)
	}
	// A new language's translations are written before the profile lists it.
	for id := range f.draft.Rows {
		if product, belongs := productOf(id); belongs && f.nodes[product] != nil {
			f.nodes[product].add(id)
		}
	}
	var translations []string
	for product, ids := range f.nodes {
		translations = append(translations, ids.without(setOf(product))...)
	}
	return layers, f.loadOwn(ctx, translations)
}

func (f *finishing) loadOwn(ctx context.Context, ids []string) error {
	var stored []string
	for _, id := range ids {
		if row, drafted := f.draft.Rows[id]; drafted {
			f.own[id] = row
		} else if !f.gone.has(id) {
			stored = append(stored, id)
		}
	}
	return f.readOwn(ctx, stored, f.own)
}

// readOwn adds the stored nodes among ids to own, as they are beneath any override.
func (c *cache) readOwn(ctx context.Context, ids []string, own map[string]store.Row) error {
	if len(ids) == 0 {
		return nil
	}
	rows, err := c.q.NodesAsTheSourceHasThem(ctx, ids)
	if err != nil {
		return fmt.Errorf("read the products: %w", err)
	}
	for _, row := range rows {
		own[row.ID] = store.Row{ID: row.ID, Type: row.Type, Source: row.Source, Scope: row.Scope, Entity: row.Entity, Data: row.Data}
	}
	return nil
}

// productNames is how overrides find a product of either model.
type productNames struct {
	Handle string   `json:"handle"`
	SKUs   []string `json:"skus"`
	URLKey string   `json:"urlKey"`
	SKU    string   `json:"sku"`
}

func namesIn(product store.Row) (names productNames) {
	// A document that was edited by hand keeps the names that can still be read.
	_ = json.Unmarshal(product.Data, &names)
	return names
}

func (n productNames) keys() []productKey {
	keys := []productKey{handleKey(n.Handle + n.URLKey), skuKey(n.SKU)}
	for _, sku := range n.SKUs {
		keys = append(keys, skuKey(sku))
	}
	return slices.DeleteFunc(keys, func(key productKey) bool { return strings.Index(string(key), ":") == len(key)-1 })
}

// layersOver returns the layers of each product that has any, the winner first.
func (c *cache) layersOver(ctx context.Context, products map[string]store.Row) (map[string][]*layer, error) {
	keys, all := map[string][]productKey{}, set[productKey]{}
	for id, row := range products {
		keys[id] = namesIn(row).keys()
		all.add(keys[id]...)
	}
	if err := c.loadTargeted(ctx, all); err != nil {
		return nil, err
	}
	if err := c.loadEntries(ctx, all); err != nil {
		return nil, err
	}
	layers := map[string][]*layer{}
	for id, row := range products {
		ranked := slices.DeleteFunc(c.rankedLayers(keys[id], c.targeted, c.entries), func(l *layer) bool {
			from := c.settings.of(l.layerID)
			return !from.Enabled || (from.Target != "" && from.Target != row.Source)
		})
		if len(ranked) > 0 {
			layers[id] = ranked
		}
	}
	return layers, nil
}

// combineForShop returns the values that layers give a Shopify product in one language.
func (c *cache) combineForShop(layers []*layer, language model.Locale) combined {
	m := combined{view: foldLanguage(language.Code)}
	for _, l := range layers {
		switch from := c.settings.of(l.layerID); {
		case from.Target != "" && l.presentIn(m.view):
			m.stack = append(m.stack, c.stack(l, m.view, allViews)...)
		case from.Target == "" && language.Default:
			m.stack = append(m.stack, c.stack(l, localeFor(from.Locales, language.Code, true), allViews)...)
		case from.Target == "":
			// The rest of the entry reaches this language through the primary one, and leaves the shop's translations alone.
			if locale := localeFor(from.Locales, language.Code, false); locale != "" {
				m.stack = append(m.stack, c.stack(l, locale)...)
			}
		}
	}
	m.pickWinners()
	return m
}

// language returns one of a shop's languages, and for no code the primary one. It also reports whether the shop is known to have it.
func (s *settings) language(shop, code string) (model.Locale, bool) {
	for _, language := range s.languages[shop] {
		if foldLanguage(language.Code) == foldLanguage(code) || (code == "" && language.Default) {
			return language, true
		}
	}
	return model.Locale{Code: code, Default: code == ""}, code == ""
}

func (f *finishing) finish(product string, layers []*layer) error {
	base, exists := f.own[product]
	var shown json.RawMessage
	if exists {
		primary, _ := f.settings.language(base.Source, "")
		var err error
		if shown, err = overrideProduct(base.Data, f.combineForShop(layers, primary)); err != nil {
			return err
		}
	}
	f.put(product, base, shown)
	for _, id := range f.nodes[product].without(setOf(product)) {
		parts, _ := model.SplitID(id)
		own, translated := f.own[id]
		if !translated {
			own = store.Row{ID: id, Type: parts.Type, Source: parts.Source, Scope: parts.Scope, Entity: base.Entity}
		}
		translation := json.RawMessage(own.Data)
		if language, mirrored := f.settings.language(base.Source, parts.Scope); exists && (mirrored || translated) {
			var err error
			if translation, err = overrideTranslation(shown, own.Data, f.combineForShop(layers, language)); err != nil {
				return err
			}
		}
		f.put(product, own, translation)
	}
	return nil
}

// put drafts a node as it is to be shown, or its deletion if that is nil. own has no Data if the shop has no such node.
func (f *finishing) put(product string, own store.Row, shown json.RawMessage) {
	id := cmp.Or(own.ID, product)
	switch {
	case !sameJSON(own.Data, shown):
		beneath := own.Data
		if beneath == nil {
			beneath = []byte("null")
		}
		f.saved.Ids, f.saved.Products = append(f.saved.Ids, id), append(f.saved.Products, product)
		f.saved.Documents, f.saved.Shown = append(f.saved.Documents, model.CleanJSON(beneath)), append(f.saved.Shown, model.CleanJSON(shown))
	case f.overridden.has(id):
		f.freed = append(f.freed, id)
	default:
		return
	}
	if own.Data = shown; shown == nil {
		f.gone.add(id)
		return
	}
	delete(f.gone, id)
	f.draft.Rows[id] = own
}
