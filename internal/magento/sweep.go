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
		for _, v := range p.shop.Views {
			failures = append(failures, p.comparePrices(ctx, v, ids, p.parents(v)))
		}
	}
	// Orders reserve stock without touching the index that the survey reads.
	if p.shop.MSI {
		for website, views := range p.shop.websites() {
			_, err := p.compareStock(ctx, website, views, ids)
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// lookAgain marks each edited product until it has been read after the second of
// its updated_at, which another save may share. It returns those whose price may be yet to settle.
func (p *poll) lookAgain(ctx context.Context) ([]int, error) {
	edits, err := loadAll[recentEdit](ctx, p.state, prefixRecent)
	var unsettled []int
	for name, edit := range edits {
		age := p.now.Sub(edit.At).Abs()
		if !edit.Reread {
			p.products = append(p.products, edit.Products...)
			edit.Reread = age > stampGrain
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

// parents returns each product's configurables and, for one that the view does not show alone, its bundles and groups.
func (p *poll) parents(v view) map[int][]int {
	invisibleIDs := map[string]int{}
	for id, r := range p.records {
		if r.Views[v.Code].Visibility == invisible {
			invisibleIDs[foldSKU(r.SKU)] = id
		}
	}
	parents := map[int][]int{}
	for id, r := range p.records {
		for _, child := range r.Children {
			parents[child] = append(parents[child], id)
		}
		for _, sku := range r.Parts {
			if part, found := invisibleIDs[sku]; found {
				parents[part] = append(parents[part], id)
			}
		}
	}
	return parents
}

func (p *poll) comparePrices(ctx context.Context, v view, ids []int, parents map[int][]int) error {
	// through holds the SKUs by which GraphQL may reach each product.
	through := map[int][]string{}
	visibility := map[string]integer{}
	for _, id := range ids {
		if _, shown := p.records[id].Views[v.Code]; !shown {
			continue
		}
		for _, way := range append([]int{id}, parents[id]...) {
			r := p.records[way]
			through[id] = append(through[id], r.SKU)
			visibility[r.SKU] = r.Views[v.Code].Visibility
		}
	}
	answer, err := p.client.readQuotes(ctx, v, visibility)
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
