package magento

import (
	"context"
	"slices"
)

// surveyStock compares all stock roughly, and then exactly where it differs.
// Open orders and shop-wide settings make lasting differences, so each that
// proves to be no change is remembered.
func (p *poll) surveyStock(ctx context.Context) error {
	for website, views := range p.shop.websites() {
		skus := p.stocked(views, sortedIDs(p.records))
		rough, err := p.client.surveyLevels(ctx, p.shop, website, skus)
		if err != nil {
			return err
		}
		before, err := load[map[int]string](ctx, p.state, prefixExplained+website)
		if err != nil {
			return err
		}
		explained := map[int]string{}
		var suspects []int
		for _, id := range p.differing(views, skus, rough) {
			explained[id] = rough[id].fingerprint() + " for " + p.records[id].stockIn(views)
			if explained[id] != before[id] {
				suspects = append(suspects, id)
			}
		}
		unexplained, err := p.compareStock(ctx, website, views, suspects)
		if err != nil {
			return err
		}
		for _, id := range unexplained {
			delete(explained, id)
		}
		p.state.save(prefixExplained+website, explained)
	}
	return nil
}

// compareStock marks and returns the products whose stock differs or cannot be read.
func (p *poll) compareStock(ctx context.Context, website string, views []view, ids []int) ([]int, error) {
	skus := p.stocked(views, ids)
	stock, err := p.client.readStock(ctx, p.shop, website, skus)
	if err != nil {
		return nil, err
	}
	changed := append(p.differing(views, skus, stock.levels), sortedIDs(stock.unreadable)...)
	p.products = append(p.products, changed...)
	return changed, nil
}

// stocked returns the SKUs of those products that one of the views shows.
func (p *poll) stocked(views []view, ids []int) map[int]string {
	skus := map[int]string{}
	for _, id := range ids {
		if r := p.records[id]; r.stockIn(views) != "" {
			skus[id] = r.SKU
		}
	}
	return skus
}

func (p *poll) differing(views []view, skus map[int]string, levels map[int]level) []int {
	return slices.DeleteFunc(sortedIDs(skus), func(id int) bool {
		r := p.records[id]
		return levels[id].of(r.Composite).fingerprint() == r.stockIn(views)
	})
}

func (r record) stockIn(views []view) (fingerprint string) {
	for _, v := range views {
		if seen, shown := r.Views[v.Code]; shown {
			return seen.Stock
		}
	}
	return ""
}
