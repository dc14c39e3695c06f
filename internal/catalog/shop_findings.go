package catalog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/store"
)

// checkForShop returns what keeps a message from overriding a product of the source's target.
func (s sourceSettings) checkForShop(m layerMessage) []error {
	if kind := m.layerID.kind(); kind != message.Products {
		return []error{fmt.Errorf("source %s overrides the products of %s, and takes no %s", s.Name, s.Target, kind)}
	}
	faults := []error{s.checkLanguage(m.StoreView)}
	for _, path := range sortedKeys(m.Values) {
		if code, isAttribute := strings.CutPrefix(path, "attributes."); isAttribute && m.Values[path] != nil && s.sets(path) && !config.IsMetafield(code) {
			faults = append(faults, fmt.Errorf("%s: a metafield's code is <namespace>.<key>, such as custom.%s", path, code))
		}
	}
	return faults
}

// checkLanguage accepts any language until the shop's first sync has found its own.
func (s sourceSettings) checkLanguage(code string) error {
	var codes []string
	for _, mirrored := range s.Languages[s.Target] {
		codes = append(codes, mirrored.Code)
	}
	if code == allViews || slices.ContainsFunc(codes, func(mirrored string) bool { return foldLanguage(mirrored) == code }) {
		return nil
	}
	if len(codes) > 0 {
		return fmt.Errorf("storeView: %q is not a language that is mirrored from %s; those are: %s", code, s.Target, strings.Join(codes, ", "))
	}
	if _, err := language.Parse(code); err != nil {
		return fmt.Errorf("storeView: %q is not a language, such as de or pt-BR; leave it out for all languages", code)
	}
	return nil
}

// reviewForShop takes the messages of one source with a target.
func (f *findings) reviewForShop(ctx context.Context, messages []layerMessage) error {
	from := f.settings.of(messages[0].layerID)
	keys := set[productKey]{}
	for _, m := range messages {
		keys.add(f.layers[m.layerID].productKey())
	}
	found, err := f.productsWith(ctx, keys, func(name string) bool { return name == from.Target })
	if err != nil {
		return err
	}
	for _, m := range messages {
		for path, value := range m.Values {
			if value != nil && !from.uses(path) {
				f.outside.add(path)
			}
		}
		_, mirrored := f.settings.language(from.Target, m.StoreView)
		if l := f.layers[m.layerID]; l.presentIn(m.StoreView) && (!mirrored || len(found[l.productKey()]) == 0) {
			f.result.Unmatched++
		}
	}
	clashes, err := f.clashesOver(ctx, from.Name, sortedKeys(allOf(found)))
	for _, clash := range clashes {
		f.clashes[clash.Handle] = clash
	}
	return err
}

// clashesOver finds the products among ids to which several layers of one source give different values for a field.
func (c *cache) clashesOver(ctx context.Context, sourceName string, ids []string) ([]Clash, error) {
	products := map[string]store.Row{}
	if err := c.readOwn(ctx, ids, products); err != nil {
		return nil, err
	}
	layers, err := c.layersOver(ctx, products)
	if err != nil {
		return nil, err
	}
	var clashes []Clash
	for _, id := range sortedKeys(layers) {
		rivals := slices.DeleteFunc(layers[id], func(l *layer) bool { return l.layerID.source() != sourceName })
		clash := clashAmong(rivals, c.settings.sources[sourceName])
		names := namesIn(products[id])
		clash.Handle, clash.SKU = names.Handle, cmp.Or(names.SKU, names.URLKey)
		// A product of the catalogue has a node in each store view.
		if len(clash.Fields) > 0 && !slices.ContainsFunc(clashes, clash.sameProduct) {
			clashes = append(clashes, clash)
		}
	}
	return clashes, nil
}

// clashAmong takes ranked layers. Those that agree, such as a sheet's rows for each variant, do not clash.
func clashAmong(layers []*layer, from sourceSettings) (clash Clash) {
	type place struct{ view, path string }
	winners, fields := map[place]int{}, set[string]{}
	best := len(layers)
	for i, l := range layers {
		lost := false
		for view, s := range l.Sheets {
			for path, field := range s.Fields {
				if field.Value == nil || !from.sets(path) {
					continue
				}
				if winner, taken := winners[place{view, path}]; !taken {
					winners[place{view, path}] = i
				} else if !bytes.Equal(layers[winner].Sheets[view].Fields[path].Value, field.Value) {
					fields.add(path)
					lost, best = true, min(best, winner)
				}
			}
		}
		if lost {
			clash.Winner = layers[best].layerID.id()
			appendSome(&clash.Losers, []string{l.layerID.id()}, maxNamed)
		}
	}
	clash.Fields = sortedKeys(fields)
	return clash
}
