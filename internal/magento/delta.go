package magento

import (
	"cmp"
	"context"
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
	state *ledger
	shop  layout
	now   time.Time
	// surveys holds all stock, by website and stockName.
	surveys map[string]map[string]level

	products   []int
	categories []int
}

// Delta finds edits by updated_at, and by comparison the changes of stock and
// price that leave it alone.
func (s *Source) Delta(ctx context.Context, mirror source.Mirror) (source.Changes, error) {
	state := newLedger(mirror)
	marks, err := s.poll(ctx, state)
	if err != nil {
		return source.Changes{}, err
	}
	return state.finish(ctx, source.Changes{Marks: marks})
}

func (s *Source) poll(ctx context.Context, state *ledger) ([]source.Hint, error) {
	p := &poll{Source: s.through(layout{}), state: state}
	stored, storedErr := load[layout](ctx, state, stateLayout)
	identity, err := load[string](ctx, state, stateIdentity)
	if err := cmp.Or(storedErr, err); err != nil || stored.Config == "" {
		return nil, err
	}
	if stored.Export && stored.Config == s.layoutConfig() {
		return p.pollExport(ctx)
	}
	if p.shop, err = s.readLayout(ctx); err != nil {
		return nil, err
	}
	if !stored.equal(p.shop) {
		return []source.Hint{{Key: shopKey(partStores)}}, nil
	}
	p.now = s.client.ShopTime()

	// A survey or sweep that fails must not hold up the edits.
	err = p.surveyStock(ctx)
	// Until the shop's first sync has ended, only the survey has something to compare with.
	if identity == s.config.BaseURL {
		if err := p.findEdits(ctx); err != nil {
			return nil, err
		}
		err = cmp.Or(err, p.sweep(ctx))
	}
	if state.resolve(subjectPoll); err != nil {
		state.report(subjectPoll, "stock or prices may be out of date: "+err.Error())
	}
	return append(sweepHints(kindCategory, p.categories), sweepHints(kindProduct, distinct(p.products))...), nil
}

func (p *poll) findEdits(ctx context.Context) error {
	from, err := load[watermarks](ctx, p.state, stateWatermarks)
	if err != nil {
		return err
	}
	// After the shop's clock was ahead, a watermark may lie beyond the edits made since.
	if max(from.Products, from.Categories) > p.now.Format(sqlTime) {
		earlier := p.now.Add(-p.config.Poll - pollOverlap).Format(sqlTime)
		from = watermarks{Products: min(from.Products, earlier), Categories: min(from.Categories, earlier)}
	}
	products, _, err := p.client.walkProducts(ctx, 0, math.MaxInt, filter{"updated_at", "gteq", from.Products})
	if err != nil {
		return err
	}
	records, err := loadByID[record](ctx, p.state, prefixProduct, rowIDs(products))
	if err != nil {
		return err
	}
	for _, r := range products {
		if known, ok := records[r.ID]; !ok || known.UpdatedAt != r.UpdatedAt {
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
