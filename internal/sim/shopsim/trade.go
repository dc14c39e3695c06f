package shopsim

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/shopspring/decimal"
)

const (
	// shopWindow is how many of the first products get half of all trade, so
	// that someone watching the first page of a large shop sees it change.
	shopWindow    = 12
	restockAmount = 25
)

// Trade sells, restocks and reprices a listed product at every interval, with
// the usual webhooks, until ctx ends. It then returns nil. It never
// reprices a variant for which keepsPrice is true.
func (s *Shop) Trade(ctx context.Context, every time.Duration, keepsPrice func(variant ID) bool) error {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	t := trader{random: rand.New(rand.NewPCG(rand.Uint64(), 0)), listPrices: map[ID]decimal.Decimal{}, keepsPrice: keepsPrice}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			if err := t.trade(s); err != nil {
				return err
			}
		}
	}
}

type trader struct {
	random *rand.Rand
	// listPrices keeps prices from drifting over a long run.
	listPrices map[ID]decimal.Decimal
	keepsPrice func(variant ID) bool
}

func (t trader) trade(s *Shop) error {
	e := s.beginEdit(nil)
	defer e.end()
	listed := filter(e.catalog.products, func(p *Product) bool { return p.listedOn(AllChannels) })
	if len(listed) == 0 {
		return nil
	}
	if t.random.IntN(2) == 0 {
		listed = listed[:min(len(listed), shopWindow)]
	}
	product := pick(t.random, listed)
	switch variant := pick(t.random, product.Variants); {
	case variant.Untracked || t.random.IntN(2) == 0:
		return e.updateProduct(product.ID, t.reprice)
	case variant.Quantity() > 0:
		return e.sell(variant.ID, 1)
	default:
		warehouse := e.catalog.locations[0].ID
		return e.updateVariant(variant.ID, func(_ *Product, v *Variant) { v.setStock(warehouse, restockAmount) })
	}
}

// reprice marks a product down, or back up to the price it had at first.
func (t trader) reprice(product *Product) {
	share := pick(t.random, []decimal.Decimal{decimal.New(80, -2), decimal.New(90, -2), decimal.New(95, -2)})
	for _, variant := range product.Variants {
		if t.keepsPrice(variant.ID) {
			continue
		}
		if listPrice, markedDown := t.listPrices[variant.ID]; markedDown {
			variant.Price = listPrice.StringFixed(2)
			delete(t.listPrices, variant.ID)
			continue
		}
		t.listPrices[variant.ID] = amount(variant.Price)
		variant.Price = amount(variant.Price).Mul(share).StringFixed(2)
	}
}
