package magento

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"strconv"

	"github.com/shopspring/decimal"
)

// level is a product's stock. The zero value is that of one the shop does not stock.
type level struct {
	inStock  bool
	quantity decimal.NullDecimal
}

// of drops the quantity of a composite product, which is zero or null at random.
func (l level) of(composite bool) level {
	if composite {
		l.quantity = decimal.NullDecimal{}
	}
	return l
}

func (l level) fingerprint() string {
	if !l.quantity.Valid {
		return strconv.FormatBool(l.inStock)
	}
	return fmt.Sprint(l.inStock, " ", l.quantity.Decimal)
}

// stockSet is what can be sold of some products on one website.
type stockSet struct {
	levels     map[int]level
	unreadable map[int]error
}

// readStock takes the products' SKUs by id.
func (c *client) readStock(ctx context.Context, shop layout, website string, skus map[int]string) (stockSet, error) {
	set := stockSet{levels: map[int]level{}, unreadable: map[int]error{}}
	err := isolation[int]{
		read: func(ids []int) error {
			batch := make(map[int]string, len(ids))
			for _, id := range ids {
				batch[id] = skus[id]
			}
			levels, err := c.exactLevels(ctx, shop, website, batch)
			if err == nil {
				maps.Copy(set.levels, levels)
			}
			return err
		},
		blames: func(err error) bool {
			if !crashed(err) {
				return false
			}
			_, err = c.exactLevels(ctx, shop, website, map[int]string{0: probeSKU})
			return err == nil
		},
		faults: set.unreadable,
	}.run(sortedIDs(skus), idsPerRequest)
	return set, err
}

func (c *client) exactLevels(ctx context.Context, shop layout, website string, skus map[int]string) (map[int]level, error) {
	if !shop.MSI {
		return c.legacyLevels(ctx, skus)
	}
	bySKU, err := c.salableLevels(ctx, website, sortedIDs(skus))
	return levelsByID(bySKU, skus), err
}

// surveyLevels reads all stock at once. It is cheap and rough, so it only says where to look.
func (c *client) surveyLevels(ctx context.Context, shop layout, website string, skus map[int]string) (map[int]level, error) {
	if !shop.MSI {
		return c.legacyStockItems(ctx)
	}
	var items []salableItem
	err := c.Get(ctx, adminScope, "inventory/dump-stock-index-data/website/"+url.PathEscape(website), nil, &items)
	bySKU := map[string]level{}
	addLevels(bySKU, items)
	return levelsByID(bySKU, skus), err
}

type salableItem struct {
	SKU      text                `json:"sku"`
	Quantity decimal.NullDecimal `json:"qty"`
	Salable  text                `json:"is_salable"`
}

func addLevels(bySKU map[string]level, items []salableItem) {
	for _, item := range items {
		bySKU[foldSKU(item.SKU)] = level{inStock: item.Salable.IsSet(), quantity: item.Quantity}
	}
}

func levelsByID(bySKU map[string]level, skus map[int]string) map[int]level {
	levels := make(map[int]level, len(skus))
	for id, sku := range skus {
		levels[id] = bySKU[foldSKU(sku)]
	}
	return levels
}

// salableLevels asks for no more than fit a page, since this route's total_count cannot be paged by.
func (c *client) salableLevels(ctx context.Context, website string, ids []int) (map[string]level, error) {
	export := listing{scope: adminScope, path: "inventory/export-stock-salable-qty/website/" + url.PathEscape(website)}
	bySKU := map[string]level{}
	for len(ids) > 0 {
		chunk := ids[:min(len(ids), c.pageCap())]
		items, _, err := fetch[salableItem](ctx, c, export.where(idIn(chunk...)))
		if err != nil {
			return nil, err
		}
		addLevels(bySKU, items)
		// The request may have taught us a lower limit.
		ids = ids[min(len(chunk), c.pageCap()):]
	}
	return bySKU, nil
}
