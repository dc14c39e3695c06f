package magento

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/magento/api"
)

const (
	// An exact quantity costs the shop about 16 SQL statements for each website, far more than a price.
	// So a quiet poll compares few of them, and the websites share that number.
	pollsPerStockRound = 125
	leastStockPerPoll  = 16
	// A shop that refuses to list its orders is asked again after this long.
	ordersRetry = time.Hour
)

// sweepStock finds what the survey cannot. With MSI an order reserves stock without touching
// the index. And a level may go back to the last survey's after a look-up saw another.
func (p *poll) sweepStock(ctx context.Context, place *sweep, count int, recent []int) error {
	websites := p.shop.websites()
	wanted := min(max(count/pollsPerStockRound, leastStockPerPoll), maxCompared)
	due, err := p.nextInTurn(ctx, &place.StockSlot, wanted/len(websites))
	if err != nil {
		return err
	}
	var ordersErr error
	if p.shop.MSI {
		var ordered []int
		ordered, ordersErr = p.recentlyOrdered(ctx, place)
		due = append(due, ordered...)
	}
	records, err := loadByID[record](ctx, p.state, prefixProduct, distinct(slices.Concat(due, recent)))
	if err != nil {
		return err
	}
	isDue := setOf(due)
	for website, views := range websites {
		skus := map[int]string{}
		for id, r := range records {
			rough := p.surveys[website][p.shop.stockName(id, r.SKU)]
			if stock := r.stockIn(views); stock != "" && (p.shop.MSI && isDue[id] || rough.of(r.Composite).fingerprint() != stock) {
				skus[id] = r.SKU
			}
		}
		exact, err := p.client.readStock(ctx, p.shop, website, skus)
		if err != nil {
			return err
		}
		for id := range skus {
			if r := records[id]; exact.unreadable[id] != nil || exact.levels[id].of(r.Composite).fingerprint() != r.stockIn(views) {
				p.products = append(p.products, id)
			}
		}
	}
	return ordersErr
}

// recentlyOrdered returns the products in the orders that changed since the last poll, if the integration may see orders.
func (p *poll) recentlyOrdered(ctx context.Context, place *sweep) ([]int, error) {
	if p.now.Sub(place.OrdersRefusedAt).Abs() < ordersRetry {
		return nil, nil
	}
	ids, err := p.client.orderedSince(ctx, p.now.Add(-p.config.Poll-pollOverlap))
	if api.HasStatus(err, http.StatusUnauthorized) {
		place.OrdersRefusedAt = p.now
		return nil, nil
	}
	return ids, err
}

func (r record) stockIn(views []view) (fingerprint string) {
	for _, v := range views {
		if seen, shown := r.Views[v.Code]; shown {
			return seen.Stock
		}
	}
	return ""
}
