package shopify

import (
	"context"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

func stockKey(itemID string) source.Key { return source.Key{Kind: kindStock, ID: itemID} }

func stockHint(itemID string) source.Hint { return source.Hint{Key: stockKey(itemID), Stock: true} }

// lookUpStock reads inventory items alone and writes their stock into the stored
// products, so its cost does not depend on how many variants a product has.
func (l *lookup) lookUpStock(ctx context.Context) error {
	how := reading{byID: l.queries.StockByID(), perRead: itemsPerRead, search: l.queries.Stock(), perSearch: itemsPerSearch}
	read, err := readMany[stockItem](ctx, l.session, how, l.ids(kindStock))
	if err == nil {
		err = completeAll(read, func(item *stockItem) error {
			return item.InventoryLevels.complete(ctx, l.session, l.queries.ItemLevels, item.ID)
		})
	}
	if err != nil {
		return err
	}
	for id, failure := range read.failed {
		l.changes.Failed[stockKey(id)] = failure
	}
	byProduct := map[string][]variant{}
	for id, item := range read.found {
		for _, each := range item.Variants.Nodes {
			each.InventoryItem = item.inventoryItem
			byProduct[each.Product.ID] = append(byProduct[each.Product.ID], each)
			l.changes.Aliases[stockKey(id)] = keyOf(each.Product.ID)
		}
	}
	ids := slices.Sorted(maps.Keys(byProduct))
	stored, err := l.storedWithVariants(ctx, l.mirror, ids)
	if err != nil {
		return err
	}
	if err := l.forgetUnpriced(ctx, ids, stored); err != nil {
		return err
	}
	for _, id := range ids {
		if err := l.restock(decodeProduct(stored, id), byProduct[id]); err != nil {
			return err
		}
	}
	return nil
}

// restock takes variants of one product. Where more than their stock differs from the mirror, it has the product read whole.
func (l *lookup) restock(stored *storedProduct, variants []variant) error {
	upstream := variants[0].Product
	if !l.stores(l.productPublished(upstream.visibility)) {
		l.add(absent(upstream.ID))
		return nil
	}
	if stored == nil {
		l.ask(keyOf(upstream.ID))
		return nil
	}
	for i := range variants {
		read := &variants[i]
		at := slices.IndexFunc(stored.variants, func(v shopdoc.Variant) bool { return v.ShopifyID == read.ID })
		if (at >= 0) != l.stores(read.Published) {
			l.ask(keyOf(upstream.ID))
			return nil
		}
		if at >= 0 {
			l.setStock(&stored.variants[at], read)
		}
		if err := l.locationsOf(read.InventoryItem); err != nil {
			return err
		}
	}
	stored.AvailableForSale = slices.ContainsFunc(stored.variants, func(v shopdoc.Variant) bool { return v.AvailableForSale })
	// holdTimestamps takes this back if only quantities have changed.
	stored.UpdatedAt = timestamp(upstream.UpdatedAt)
	entity, err := l.encodeProduct(&stored.Product, stored.variants)
	entity.UpdatedAt = upstream.UpdatedAt
	return l.addUnlessFailed(entity, err)
}
