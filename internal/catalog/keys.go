package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// A productKey is how an override that joins no group names its products: sku:<value> or handle:<value>.
type productKey string

// owedKeyMark tells an owed key from an owed entity, and sorts before them all.
const owedKeyMark = "="

func skuKey(sku string) productKey { return productKey("sku:" + sku) }

func handleKey(handle string) productKey { return productKey("handle:" + handle) }

// productKey returns the layer's SKU, or else its handle, or else nothing. The values for all languages come first.
func (l *layer) productKey() productKey {
	for _, view := range sortedKeys(l.Sheets) {
		if sku := textOf(l.Sheets[view].Fields["sku"].Value); sku != "" {
			return skuKey(sku)
		}
		if handle := textOf(l.Sheets[view].Fields["urlKey"].Value); handle != "" {
			return handleKey(handle)
		}
	}
	return ""
}

// textOf is empty for anything but a JSON string.
func textOf(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text)
	return text
}

// rekey stores which product each loaded layer of a source with a target meets, and notes the one that it met before too.
func (p *projection) rekey(ctx context.Context, entities set[layerID]) error {
	var targeted, deleted []string
	var saved dbgen.SaveOverrideKeysParams
	for _, e := range sortedKeys(entities) {
		if p.settings.of(e).Target == "" || e.kind() != message.Products {
			continue
		}
		targeted = append(targeted, string(e))
		if l := p.layers[e]; l.present() {
			saved.Entities, saved.Keys = append(saved.Entities, string(e)), append(saved.Keys, string(l.productKey()))
		} else {
			deleted = append(deleted, string(e))
		}
	}
	if len(targeted) == 0 {
		return nil
	}
	former, err := p.q.OverrideKeysOf(ctx, targeted)
	if err != nil {
		return fmt.Errorf("read what the overrides meet: %w", err)
	}
	for _, row := range former {
		p.shopKeys.add(productKey(row.Key))
	}
	p.shopKeys.add(convert[productKey](saved.Keys)...)
	if err := execIf(ctx, len(deleted), p.q.DeleteOverrideKeys, deleted); err != nil {
		return fmt.Errorf("delete what the overrides met: %w", err)
	}
	if err := execIf(ctx, len(saved.Entities), p.q.SaveOverrideKeys, saved); err != nil {
		return fmt.Errorf("save what the overrides meet: %w", err)
	}
	return nil
}

// loadTargeted reads the layers of the sources with a target that have the keys. It counts the layers that are only in memory too.
func (c *cache) loadTargeted(ctx context.Context, keys set[productKey]) error {
	missing := setOf(convert[productKey](uncached(keys, c.targeted))...)
	if len(missing) == 0 {
		return nil
	}
	entities, err := c.q.OverridesWithKeys(ctx, convert[string](sortedKeys(missing)))
	if err != nil {
		return fmt.Errorf("find the overrides: %w", err)
	}
	if err := c.loadLayers(ctx, setOf(convert[layerID](entities)...)); err != nil {
		return err
	}
	for key := range missing {
		c.targeted[key] = nil
	}
	for e, l := range c.layers {
		if c.settings.of(e).Target == "" || e.kind() != message.Products {
			continue
		}
		if key := l.productKey(); missing.has(key) {
			c.targeted[key] = append(c.targeted[key], l)
		}
	}
	return nil
}

// rankedLayers returns the loaded layers that have any of the keys, the winner first.
// Within a source that is the entry that was published last, or else the greater id.
func (c *cache) rankedLayers(keys []productKey, indexes ...map[productKey][]*layer) []*layer {
	var layers []*layer
	for _, index := range indexes {
		for _, key := range keys {
			layers = append(layers, index[key]...)
		}
	}
	slices.SortFunc(layers, func(a, b *layer) int {
		return cmp.Or(c.settings.compareSources(a.layerID, b.layerID), cmp.Compare(b.published, a.published), c.settings.compareLayers(a.layerID, b.layerID))
	})
	return slices.CompactFunc(layers, func(a, b *layer) bool { return a.layerID == b.layerID })
}

// stack returns those of the named sheets that the layer has.
func (c *cache) stack(l *layer, names ...string) []stacked {
	var stack []stacked
	for _, name := range slices.Compact(names) {
		if l.Sheets[name] != nil {
			stack = append(stack, stacked{sheet: l.Sheets[name], from: l.layerID, name: name, source: c.settings.of(l.layerID)})
		}
	}
	return stack
}

// takeOwedKeys takes the keys at the front of the queue for this step.
func (p *projection) takeOwedKeys(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, owedKeyMark) })
	for _, name := range names {
		p.linkKeys.add(productKey(strings.TrimPrefix(name, owedKeyMark)))
	}
	if err := p.q.DeleteCatalogOwed(ctx, names); err != nil {
		return fmt.Errorf("take the owed overrides: %w", err)
	}
	return nil
}

// productsWith returns the ids of the nodes that have one of the keys, of the sources that wanted accepts.
func (c *cache) productsWith(ctx context.Context, keys set[productKey], wanted func(sourceName string) bool) (map[productKey][]string, error) {
	rows, err := c.q.ProductsWithKeys(ctx, convert[string](sortedKeys(keys)))
	if err != nil {
		return nil, fmt.Errorf("find the products to override: %w", err)
	}
	found := map[productKey][]string{}
	for _, row := range rows {
		if wanted(row.Source) {
			found[productKey(row.Key)] = append(found[productKey(row.Key)], row.ID)
		}
	}
	return found, nil
}

func allOf(found map[productKey][]string) set[string] {
	ids := set[string]{}
	for _, some := range found {
		ids.add(some...)
	}
	return ids
}

// regroupLinked treats the catalogue's products with linkKeys as changed, which reaches those that show them as variants too.
func (p *projection) regroupLinked(ctx context.Context) error {
	if len(p.linkKeys) == 0 || len(p.settings.lenders) == 0 || len(p.settings.views) == 0 {
		return nil
	}
	found, err := p.productsWith(ctx, p.linkKeys, func(name string) bool { return name == catalogdoc.Source })
	if err != nil {
		return err
	}
	entities, err := p.q.CatalogEntitiesOfNodes(ctx, sortedKeys(allOf(found)))
	if err != nil {
		return fmt.Errorf("find the sources of the linked products: %w", err)
	}
	return p.regroupEntities(ctx, setOf(convert[layerID](entities)...))
}
