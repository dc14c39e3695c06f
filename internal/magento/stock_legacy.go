package magento

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/shopspring/decimal"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/magento/api"
)

type stockItem struct {
	ProductID     integer             `json:"product_id"`
	Quantity      decimal.NullDecimal `json:"qty"`
	InStock       text                `json:"is_in_stock"`
	Managed       text                `json:"manage_stock"`
	ManagedByShop text                `json:"use_config_manage_stock"`
}

func (i stockItem) level() level {
	if i.Managed == "0" && !i.ManagedByShop.IsSet() {
		return level{inStock: true}
	}
	return level{inStock: i.InStock.IsSet(), quantity: i.Quantity}
}

// legacyLevels takes a request for each SKU. A slash in a path breaks the
// signature or the web server, so those SKUs come from the list of all stock.
func (c *client) legacyLevels(ctx context.Context, skus map[int]string) (map[int]level, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	everything := sync.OnceValues(func() (map[int]level, error) { return c.legacyStockItems(ctx) })
	ids := sortedIDs(skus)
	found := make([]level, len(ids))
	for i, id := range ids {
		group.Go(func() (err error) {
			if !strings.ContainsAny(skus[id], `/\`) && strings.Trim(skus[id], ".") != "" {
				found[i], err = c.legacyLevel(ctx, skus[id])
				return err
			}
			all, err := everything()
			found[i] = all[id]
			return err
		})
	}
	err := group.Wait()
	levels := make(map[int]level, len(ids))
	for i, id := range ids {
		levels[id] = found[i]
	}
	return levels, err
}

func (c *client) legacyLevel(ctx context.Context, sku string) (level, error) {
	var status struct {
		InStock  text                `json:"stock_status"`
		Quantity decimal.NullDecimal `json:"qty"`
		Item     section[*stockItem] `json:"stock_item"`
	}
	err := c.Get(ctx, adminScope, "stockStatuses/"+api.PercentEncode(sku), nil, &status)
	switch {
	case api.RouteMissing(err):
		return level{}, nil
	case err != nil:
		return level{}, err
	case status.InStock == "":
		return level{}, errors.New("read stockStatuses: the reply has no stock_status")
	case status.Item.fields != nil:
		// The status rounds the quantity and has one for unmanaged stock too.
		status.Quantity = status.Item.fields.level().quantity
	}
	return level{inStock: status.InStock.IsSet(), quantity: status.Quantity}, nil
}

// legacyStockItems lists all stock through the low stock report, with a threshold that nothing reaches.
func (c *client) legacyStockItems(ctx context.Context) (map[int]level, error) {
	const path, size = "stockItems/lowStock/", 5000
	levels := map[int]level{}
	for number := 1; ; number++ {
		query := url.Values{"scopeId": {"0"}, "qty": {"999999999"}, "pageSize": {strconv.Itoa(size)}, "currentPage": {strconv.Itoa(number)}}
		var reply page[stockItem]
		if err := c.Get(ctx, adminScope, path, query, &reply); err != nil {
			return nil, err
		}
		if reply.Total == nil {
			return nil, fmt.Errorf("read %s: %w", path, errNoTotal)
		}
		before := len(levels)
		for _, item := range reply.Items {
			levels[int(item.ProductID)] = item.level()
		}
		if len(levels) == before || len(levels) >= int(*reply.Total) {
			return levels, nil
		}
	}
}
