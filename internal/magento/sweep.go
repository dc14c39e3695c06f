package magento

import (
	"context"
	"errors"
	"slices"
	"time"
)

const (
	// productsPerSweep bounds what one poll asks of a large shop. The next goes on from there.
	productsPerSweep = 1000
	// midnightHaste multiplies it until every product has been seen on the new day.
	midnightHaste = 10
	// indexLag is how long after an edit Magento's indexers may still change a price.
	indexLag = 10 * time.Minute
)

// sweep is the place of the rolling comparison of prices and salable stock.
type sweep struct {
	After int      `json:"after"`
	Days  []string `json:"days"`
	// Owed counts the products that have not been compared since a midnight.
	Owed int `json:"owed"`
}

// recentEdit names the products that one look-up found changed.
type recentEdit struct {
	At       time.Time `json:"at"`
	Products []int     `json:"products"`
	Reread   bool      `json:"reread"`
}

func (p *poll) sweep(ctx context.Context) error {
	recent, err := p.lookAgain(ctx)
	if err != nil {
		return err
	}
	due, err := p.nextInTurn(ctx)
	if err != nil {
		return err
	}
	ids := distinct(append(recent, due...))
	var failures []error
	if p.shop.GraphQL {
		parents := p.parents()
		for _, v := range p.shop.Views {
			failures = append(failures, p.comparePrices(ctx, v, ids, parents))
		}
	}
	// Orders reserve stock without touching the index that the survey reads.
	if p.shop.MSI {
		for website, views := range p.shop.websites() {
			failures = append(failures, p.compareStock(ctx, website, views, ids))
		}
	}
	return errors.Join(failures...)
}

// lookAgain marks each edited product once more, for a second save within the
// same second of updated_at, and returns those whose price may be yet to settle.
func (p *poll) lookAgain(ctx context.Context) ([]int, error) {
	edits, err := loadAll[recentEdit](ctx, p.state, prefixRecent)
	var unsettled []int
	for name, edit := range edits {
		age := p.now.Sub(edit.At).Abs()
		if !edit.Reread && age >= time.Second {
			p.products = append(p.products, edit.Products...)
			edit.Reread = true
			p.state.save(prefixRecent+name, edit)
		}
		if age > indexLag {
			p.state.remove(prefixRecent + name)
		}
		unsettled = append(unsettled, edit.Products...)
	}
	return unsettled[:min(len(unsettled), productsPerSweep)], err
}

// nextInTurn moves the sweep on. A midnight in any store starts and ends special prices and rules.
func (p *poll) nextInTurn(ctx context.Context) ([]int, error) {
	place, err := load[sweep](ctx, p.state, stateSweep)
	if err != nil || len(p.records) == 0 {
		return nil, err
	}
	ids := sortedIDs(p.records)
	if days := p.shop.days(p.now); !slices.Equal(days, place.Days) {
		place.Days, place.Owed = days, len(ids)
		for _, id := range ids {
			if p.records[id].Dated {
				p.products = append(p.products, id)
			}
		}
	}
	count := min(len(ids), max(productsPerSweep, min(place.Owed, productsPerSweep*midnightHaste)))
	start, _ := slices.BinarySearch(ids, place.After+1)
	due := slices.Concat(ids[start:], ids[:start])[:count]
	place.After, place.Owed = due[count-1], max(place.Owed-count, 0)
	p.state.save(stateSweep, place)
	return due, nil
}

func (p *poll) parents() map[int][]int {
	parents := map[int][]int{}
	for id, r := range p.records {
		for _, child := range r.Children {
			parents[child] = append(parents[child], id)
		}
	}
	return parents
}

func (p *poll) comparePrices(ctx context.Context, v view, ids []int, parents map[int][]int) error {
	// through holds the SKUs by which GraphQL reaches each product.
	through := map[int][]string{}
	var skus []string
	for _, id := range ids {
		if _, shown := p.records[id].Views[v.Code]; !shown {
			continue
		}
		for _, way := range append([]int{id}, parents[id]...) {
			if r := p.records[way]; r.Views[v.Code].InCatalog {
				through[id], skus = append(through[id], r.SKU), append(skus, r.SKU)
			}
		}
	}
	answer, err := p.client.readQuotes(ctx, v, skus)
	if err != nil {
		return err
	}
	for id, ways := range through {
		r := p.records[id]
		if found, doubt := answer.of(r.SKU, ways); doubt == nil && found.fingerprint() != r.Views[v.Code].Quote {
			p.products = append(p.products, id)
		}
	}
	return nil
}

// surveyStock compares all stock roughly, and then exactly where it differs.
func (p *poll) surveyStock(ctx context.Context) error {
	for website, views := range p.shop.websites() {
		skus := p.stocked(views, sortedIDs(p.records))
		rough, err := p.client.surveyLevels(ctx, p.shop, website, skus)
		if err != nil {
			return err
		}
		suspects := p.differing(views, skus, rough)
		if !p.shop.MSI {
			// The legacy list leaves out rows without a quantity, and each exact read is a request.
			suspects = slices.DeleteFunc(suspects, func(id int) bool {
				_, listed := rough[id]
				return !listed && p.records[id].Composite
			})
		}
		if err := p.compareStock(ctx, website, views, suspects); err != nil {
			return err
		}
	}
	return nil
}

func (p *poll) compareStock(ctx context.Context, website string, views []view, ids []int) error {
	skus := p.stocked(views, ids)
	stock, err := p.client.readStock(ctx, p.shop, website, skus)
	if err != nil {
		return err
	}
	for id := range stock.unreadable {
		delete(skus, id)
	}
	p.products = append(p.products, p.differing(views, skus, stock.levels)...)
	return nil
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
