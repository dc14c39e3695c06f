package magento

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"time"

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
	levelOf, err := c.salableLevels(ctx, website, sortedIDs(skus))
	levels := make(map[int]level, len(skus))
	for id, sku := range skus {
		levels[id] = levelOf[foldSKU(sku)]
	}
	return levels, err
}

// stockName is a product's key in a survey.
func (l layout) stockName(id int, sku string) string {
	if l.MSI {
		return foldSKU(sku)
	}
	return strconv.Itoa(id)
}

// surveyLevels reads all stock at once, by stockName. It is cheap and rough, so it only says where to look.
func (c *client) surveyLevels(ctx context.Context, shop layout, website string) (map[string]level, error) {
	levels := map[string]level{}
	if !shop.MSI {
		items, err := c.legacyStockItems(ctx)
		for id, l := range items {
			levels[shop.stockName(id, "")] = l
		}
		return levels, err
	}
	var items []salableItem
	err := c.Get(ctx, adminScope, "inventory/dump-stock-index-data/website/"+url.PathEscape(website), nil, &items)
	addLevels(levels, items)
	return levels, err
}

// orderedSince reads nothing of an order but the ids of its products.
func (c *client) orderedSince(ctx context.Context, since time.Time) ([]int, error) {
	orders := listing{scope: adminScope, path: "orders", fields: "items[entity_id,items[product_id]],total_count"}
	rows, err := c.allRows(ctx, orders.where(filter{"updated_at", "gteq", since.Format(sqlTime)}))
	var ids []int
	for _, r := range rows {
		var order struct {
			Items []struct {
				Product integer `json:"product_id"`
			} `json:"items"`
		}
		if err := json.Unmarshal(r.body, &order); err != nil {
			return nil, fmt.Errorf("decode order %d: %w", r.ID, err)
		}
		for _, item := range order.Items {
			ids = append(ids, int(item.Product))
		}
	}
	return ids, err
}

type salableItem struct {
	SKU      text                `json:"sku"`
	Quantity decimal.NullDecimal `json:"qty"`
	Salable  text                `json:"is_salable"`
}

func addLevels(levelOf map[string]level, items []salableItem) {
	for _, item := range items {
		// MSI gives 0 for stock that is not managed.
		if item.Salable.IsSet() && item.Quantity.Decimal.IsZero() {
			item.Quantity.Valid = false
		}
		levelOf[foldSKU(item.SKU)] = level{inStock: item.Salable.IsSet(), quantity: item.Quantity}
	}
}

// salableLevels asks for no more than fit a page, since this route's total_count cannot be paged by.
func (c *client) salableLevels(ctx context.Context, website string, ids []int) (map[string]level, error) {
	export := listing{scope: adminScope, path: "inventory/export-stock-salable-qty/website/" + url.PathEscape(website)}
	levelOf := map[string]level{}
	for len(ids) > 0 {
		chunk := ids[:min(len(ids), c.pageCap())]
		items, _, err := fetch[salableItem](ctx, c, export.where(idIn(chunk...)))
		if err != nil {
			return nil, err
		}
		addLevels(levelOf, items)
		// The request may have taught us a lower limit.
		ids = ids[min(len(chunk), c.pageCap()):]
	}
	return levelOf, nil
}
