package shopify

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/source"
)

// compareWithStored holds timestamps, and marks each collection in which a
// product's place may have changed. No webhook or timestamp says so when a
// product starts or stops matching a rule. Most edits mark none.
func (l *lookup) compareWithStored(ctx context.Context) error {
	before, err := l.holdTimestamps(ctx, l.mirror, l.changes.Entities)
	if err != nil {
		return err
	}
	after := map[string][]byte{}
	for _, entity := range l.changes.Entities {
		if entity.Key.Kind == kindProduct && len(entity.Nodes) > 0 {
			after[entity.Key.ID] = entity.Nodes[0].Data
		}
	}
	if len(after) == 0 {
		return nil
	}
	referrers, err := l.mirror.Referrers(ctx, l.nodeIDs(slices.Collect(maps.Keys(after))))
	if err != nil {
		return err
	}

	stale := map[string]bool{}
	// left maps a collection to the products that it names and that are not in it upstream.
	left := map[string][]string{}
	for _, read := range l.products {
		if after[read.ID] == nil {
			continue
		}
		id := l.nodeID(read.ID)
		for _, in := range read.Collections.Nodes {
			joined := !slices.Contains(referrers[id], keyOf(in.ID))
			if l.stores(l.published(in.Published)) && (joined || in.reorderedBy(before[id], after[read.ID])) {
				stale[in.ID] = true
			}
		}
		for _, key := range referrers[id] {
			if key.Kind == kindCollection && !slices.ContainsFunc(read.Collections.Nodes, func(in membership) bool { return in.ID == key.ID }) {
				left[key.ID] = append(left[key.ID], read.ID)
			}
		}
	}
	return l.markCollections(ctx, stale, left)
}

func (l *lookup) markCollections(ctx context.Context, stale map[string]bool, left map[string][]string) error {
	stored, err := l.documents(ctx, slices.Collect(maps.Keys(left)))
	if err != nil {
		return err
	}
	for id, products := range left {
		// A collection can also name a product in a metafield.
		if slices.ContainsFunc(storedRefs(stored[id], "products"), func(member string) bool { return slices.Contains(products, member) }) {
			stale[id] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(stale)) {
		if !l.asked[kindCollection][id] {
			l.changes.Marks = append(l.changes.Marks, source.Hint{Key: keyOf(id)})
		}
	}
	return nil
}

// reorderedBy reports whether a product's edit touches what the collection is
// sorted on. The Storefront API does not say what that is.
func (m membership) reorderedBy(before, after []byte) bool {
	changed := func(path string) bool { return gjson.GetBytes(before, path).Str != gjson.GetBytes(after, path).Str }
	sortedBy := func(prefix string) bool { return m.SortOrder == "" || strings.HasPrefix(m.SortOrder, prefix) }
	return before == nil ||
		sortedBy("ALPHA") && changed("title") ||
		sortedBy("PRICE") && (changed("priceRange.minVariantPrice.amount") || changed("priceRange.maxVariantPrice.amount"))
}
