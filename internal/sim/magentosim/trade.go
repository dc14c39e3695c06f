package magentosim

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// Trade edits the shop at each interval until ctx ends. By turns it saves a new
// price and announces that, or sells an item, which Magento does silently.
// Every other price change is the first product's, so that there is one to watch.
func (s *Shop) Trade(ctx context.Context, interval time.Duration, to Subscriber) error {
	goods := slices.DeleteFunc(s.Products(), func(p Product) bool { return p.isComposite() })
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for turn := 0; len(goods) > 0; turn++ {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		product := goods[rand.IntN(len(goods))]
		if turn%4 == 0 {
			product = goods[0]
		}
		if turn%2 == 1 {
			s.Tweak(product.ID, func(p *Product) {
				if p.Stock.Quantity--; p.Stock.Quantity < 0 {
					p.Stock = product.Stock
				}
			})
			continue
		}
		s.Save(product.ID, func(p *Product) { p.Price = product.Price + float64(1+turn%7) })
		if err := s.AnnounceSave(ctx, to, product.ID); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}
