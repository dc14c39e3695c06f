package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
)

// loadEntries makes a layer of each Contentful entry that has one of the keys. These layers are never stored: they are
// made from the mirrored nodes whenever a product is written, so they hold only what is published and cannot fall behind.
func (c *cache) loadEntries(ctx context.Context, keys set[productKey]) error {
	missing := uncached(keys, c.entries)
	if len(missing) == 0 {
		return nil
	}
	for _, key := range missing {
		c.entries[productKey(key)] = nil
	}
	for _, space := range c.settings.lenders {
		if err := c.loadEntriesOf(ctx, space, missing); err != nil {
			return fmt.Errorf("read the entries of %s: %w", space.Name, err)
		}
	}
	return nil
}

func (c *cache) loadEntriesOf(ctx context.Context, space sourceSettings, keys []string) error {
	query := dbgen.LinkedEntriesParams{Source: space.Name}
	for contentType, link := range space.Links {
		for _, key := range keys {
			if strings.HasPrefix(key, link.To+":") {
				query.Keys = append(query.Keys, contentType+":"+key)
			}
		}
	}
	rows, err := c.q.LinkedEntries(ctx, query)
	if err != nil || len(rows) == 0 {
		return err
	}
	entries, named := make([]contentdoc.Entry, len(rows)), set[string]{}
	for i, row := range rows {
		decoder := json.NewDecoder(bytes.NewReader(row.Data))
		decoder.UseNumber()
		if err := decoder.Decode(&entries[i]); err != nil {
			return err
		}
		for _, name := range space.Links[entries[i].ContentType].Override {
			named.add(contentdoc.LinkTargets(entries[i].Data[name], space.Name, entries[i].Locale)...)
		}
	}
	targets, err := c.readLinkTargets(ctx, named)
	if err != nil {
		return err
	}

	layers := map[string]*layer{}
	for i, entry := range entries {
		if layers[entry.ContentfulID] == nil {
			layers[entry.ContentfulID] = newLayer(newLayerID(space.Name, message.Products, entry.ContentfulID))
		}
		l := layers[entry.ContentfulID]
		l.addEntry(space, entry, targets)
		_, key, _ := strings.Cut(rows[i].Key, ":")
		if linked := c.entries[productKey(key)]; !slices.Contains(linked, l) {
			c.entries[productKey(key)] = append(linked, l)
		}
	}
	return nil
}

// addEntry gives the layer a sheet for the entry's locale. Words that the locale has only by falling back to another
// language are left out, or a missing translation in Contentful would replace the shop's own with a foreign one.
// What is not prose also goes on the shared sheet, from the default locale.
func (l *layer) addEntry(space sourceSettings, entry contentdoc.Entry, targets linkTargets) {
	if updated, err := time.Parse(time.RFC3339, entry.UpdatedAt); err == nil {
		l.published = stamp(updated.UnixNano() + 1)
	}
	values := entryValues{space: space.Name, locale: entry.Locale, targets: targets}
	for path, name := range space.Links[entry.ContentType].Override {
		value := register{At: l.published, Value: values.convert(path, entry.Data[name])}
		if origin, inherited := entry.Inherited[name]; !inherited || baseLanguage(origin) == baseLanguage(entry.Locale) {
			l.sheet(entry.Locale).Fields[path] = value
		}
		if !isProse(path) && entry.Locale == defaultLocale(space.Locales) {
			l.sheet(allViews).Fields[path] = value
		}
	}
}

func isProse(path string) bool {
	return path != "images" && path != "tags" && !strings.HasPrefix(path, "attributes.")
}

// loadEntriesOfGroups reads the entries for every SKU and urlKey that the groups' loaded layers have.
func (c *cache) loadEntriesOfGroups(ctx context.Context, groups map[identity]group) error {
	if len(c.settings.lenders) == 0 {
		return nil
	}
	keys := set[productKey]{}
	for id, g := range groups {
		if id.kind() != message.Products {
			continue
		}
		if sku, keyed := id.key(); keyed {
			keys.add(skuKey(sku))
		}
		for _, m := range g {
			keys.add(handleKey(textOf(c.layers[m.layerID].value(id.view(), "urlKey"))))
		}
	}
	return c.loadEntries(ctx, keys)
}

// entriesOver returns the sheets of the loaded entries that override a product of the catalogue.
func (c *cache) entriesOver(m combined, g group) []stacked {
	if len(c.settings.lenders) == 0 || len(g) == 0 || g[0].layerID.kind() != message.Products {
		return nil
	}
	keys := []productKey{handleKey(textOf(m.fields["urlKey"].Value))}
	if sku, keyed := g[0].identity.key(); keyed {
		keys = append(keys, skuKey(sku))
	}
	view := c.settings.views[m.view]
	var stack []stacked
	for _, l := range c.rankedLayers(keys, c.entries) {
		stack = append(stack, c.stack(l, localeForView(c.settings.of(l.layerID).Locales, view), allViews)...)
	}
	return stack
}

// localeForView goes by the code of a view that has no locale, since one such as "de" often is one.
func localeForView(locales []model.Locale, view model.StoreView) string {
	if view.Locale == "" {
		return localeFor(locales, view.Code, true)
	}
	return localeFor(locales, view.Locale, view.Code == "default")
}
