package magento

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// pollOverlap is how long after its updated_at a slow save may commit and still be polled.
const pollOverlap = 5 * time.Minute

// stampGrain is the second of an updated_at, and another for our reading of the shop's clock.
const stampGrain = 2 * time.Second

// watermarks are the updated_at values from which the next poll reads.
type watermarks struct {
	Products   string `json:"products"`
	Categories string `json:"categories"`
}

// nextWatermark passes no row that is yet to be seen or may be yet to commit.
func nextWatermark(current, newest string, polledAt time.Time) string {
	if seen, err := time.Parse(sqlTime, newest); err == nil {
		current = max(current, seen.Add(time.Second).Format(sqlTime))
	}
	return max(min(current, polledAt.Add(-pollOverlap).Format(sqlTime)), "1970-01-01 00:00:01")
}

func newest(rows []row) (updatedAt string) {
	for _, r := range rows {
		updatedAt = max(updatedAt, r.UpdatedAt)
	}
	return updatedAt
}

// poll is one search for changes.
type poll struct {
	*Source
	state   *ledger
	shop    layout
	records map[int]record
	now     time.Time

	products   []int
	categories []int
}

// Delta finds edits by updated_at, and by comparison the changes of stock and
// price that leave it alone.
func (s *Source) Delta(ctx context.Context, mirror source.Mirror) (source.Changes, error) {
	p := &poll{Source: s, state: newLedger(mirror)}
	position, err := load[*watermarks](ctx, p.state, stateWatermarks)
	if err != nil || position == nil {
		// Until a full sync has ended there is nothing to compare with.
		return source.Changes{}, err
	}
	stored, err := load[layout](ctx, p.state, stateLayout)
	if err != nil {
		return source.Changes{}, err
	}
	if p.shop, err = s.readLayout(ctx); err != nil {
		return source.Changes{}, err
	}
	if !stored.equal(p.shop) {
		return source.Changes{Marks: []source.Hint{{Key: shopKey(partStores)}}}, nil
	}
	p.now = s.client.ShopTime()
	if p.records, err = allRecords(ctx, p.state); err != nil {
		return source.Changes{}, err
	}
	if err := p.findEdits(ctx, *position); err != nil {
		return source.Changes{}, err
	}

	// A sweep that fails must not hold up the edits.
	p.state.resolve(subjectPoll)
	if err := errors.Join(p.surveyStock(ctx), p.sweep(ctx)); err != nil {
		p.state.report(subjectPoll, "stock or prices may be out of date: "+err.Error())
	}
	marks := append(sweepHints(kindCategory, p.categories), sweepHints(kindProduct, distinct(p.products))...)
	return p.state.finish(ctx, source.Changes{Marks: marks})
}

func (p *poll) findEdits(ctx context.Context, from watermarks) error {
	products, _, err := p.client.walkProducts(ctx, 0, math.MaxInt, filter{"updated_at", "gteq", from.Products})
	if err != nil {
		return err
	}
	for _, r := range products {
		if known, ok := p.records[r.ID]; !ok || known.UpdatedAt != r.UpdatedAt {
			p.products = append(p.products, r.ID)
		}
	}

	known, err := load[categoryTimes](ctx, p.state, stateCategories)
	if err != nil {
		return err
	}
	all := listing{scope: adminScope, path: categoriesPath, fields: headFields}
	categories, err := p.client.allRows(ctx, all.where(filter{"updated_at", "gteq", from.Categories}))
	if err != nil {
		return err
	}
	for _, r := range categories {
		if known[r.ID] != r.UpdatedAt {
			p.categories = append(p.categories, r.ID)
		}
	}
	p.state.save(stateWatermarks, watermarks{
		Products:   nextWatermark(from.Products, newest(products), p.now),
		Categories: nextWatermark(from.Categories, newest(categories), p.now),
	})
	return nil
}
