package magento

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// A quiet poll compares a twentieth of the prices, within these bounds.
	pollsPerPriceRound = 20
	leastPricesPerPoll = 100
	// haste multiplies that while a round is owed.
	haste = 10
	// specialsPerPoll is the sample by which a poll learns that a day's special prices have started or ended.
	specialsPerPoll = 10
)

// sweepPrices compares a sample. Rules start and end at a store's midnight and change many
// prices at once, so it hurries through all after a midnight, an outage or a price that changed unannounced.
func (p *poll) sweepPrices(ctx context.Context, place *sweep, count int, recent []int) error {
	if days := p.shop.days(p.now); !slices.Equal(days, place.Days) {
		place.Days, place.Owed = days, count
	}
	hurrying := place.Owed > 0
	wanted := min(max(count/pollsPerPriceRound, leastPricesPerPoll), maxCompared)
	due, err := p.nextInTurn(ctx, &place.PriceSlot, max(wanted, min(place.Owed, wanted*haste)))
	if err != nil {
		return err
	}
	specials, err := p.specialsAtMidnight(ctx)
	if err != nil {
		return err
	}
	var sample []int
	for _, i := range rand.Perm(len(specials))[:min(len(specials), specialsPerPoll)] {
		sample = append(sample, specials[i])
	}

	ids := distinct(slices.Concat(due, recent, sample))
	choice := viewChoice{turn: place.ViewTurn, everywhere: setOf(recent)}
	if hurrying || place.Troubled {
		choice.everywhere = setOf(ids)
	}
	changed, trouble, err := p.comparePrices(ctx, ids, choice)
	if err != nil {
		return err
	}
	place.ViewTurn, place.Troubled = place.ViewTurn+1, trouble != nil
	p.state.reportPrices(trouble)
	explained := setOf(slices.Concat(p.products, recent))
	unannounced := func(id int) bool { return changed[id] && !explained[id] }
	if slices.ContainsFunc(sample, unannounced) {
		p.products = append(p.products, specials...)
	}
	place.Owed = max(place.Owed-len(due), 0)
	if trouble != nil && !isDetour(trouble) || !hurrying && slices.ContainsFunc(due, unannounced) {
		place.Owed = count
	}
	p.products = append(p.products, sortedIDs(changed)...)
	return nil
}

// specialsAtMidnight returns the products whose special price may be starting or ending.
// That happens at midnight in the admin's time zone, which no API reveals.
func (p *poll) specialsAtMidnight(ctx context.Context) ([]int, error) {
	var days []string
	for day := p.now.Add(earliestMidnight).Truncate(24 * time.Hour); p.now.Sub(day) < latestMidnight+time.Hour; day = day.AddDate(0, 0, -1) {
		days = append(days, day.Format(time.DateOnly))
	}
	lists, err := loadNamed[[]int](ctx, p.state, prefixSpecials, days)
	return distinct(slices.Concat(slices.Collect(maps.Values(lists))...)), err
}

// viewChoice spares the shop the quotes of all but one view of each website. Magento keeps prices and rules by website,
// so any view shows a product's change. A view's own settings, such as showing tax, change all of its prices,
// so any sample shows those once the view has its turn.
type viewChoice struct {
	turn int
	// everywhere holds the products to ask for in every view.
	everywhere map[int]bool
}

// of returns the products to ask for in v, which is one of a website's views.
func (c viewChoice) of(records map[int]record, v view, views []view) map[int]record {
	chosen := map[int]record{}
	for id, r := range records {
		if c.everywhere[id] || c.inTurn(r, views).Code == v.Code {
			chosen[id] = r
		}
	}
	return chosen
}

// inTurn passes over a view that has no quote for the product, if another has one.
func (c viewChoice) inTurn(r record, views []view) view {
	for i := range views {
		if v := views[(c.turn+i)%len(views)]; r.Views[v.Code].Quote != "" {
			return v
		}
	}
	return views[c.turn%len(views)]
}

// comparePrices returns the products whose quote differs in a chosen view, and any fault of the whole shop.
func (p *poll) comparePrices(ctx context.Context, ids []int, choice viewChoice) (changed map[int]bool, trouble, err error) {
	records, err := loadByID[record](ctx, p.state, prefixProduct, ids)
	if err != nil {
		return nil, nil, err
	}
	holders, err := loadHolders(ctx, p.state, records)
	if err != nil {
		return nil, nil, err
	}
	changed = map[int]bool{}
	websites := p.shop.websites()
	for _, v := range p.shop.Views {
		chosen := choice.of(records, v, websites[v.WebsiteCode])
		// A product that the view lacks is asked for too, since adding one to a website leaves no trace on it.
		asked := map[string]placing{}
		parents := map[int][]string{}
		for id, r := range chosen {
			asked[r.SKU] = r.placing(id, v)
			for holderID, holder := range holders[id] {
				if slices.Contains(holder.Children, id) || r.Views[v.Code].Visibility == invisible {
					asked[holder.SKU] = holder.placing(holderID, v)
					parents[id] = append(parents[id], holder.SKU)
				}
			}
		}
		needed := setOf(slices.Concat(slices.Collect(maps.Values(parents))...))
		for sku, product := range asked {
			product.skipParts = !needed[sku]
			asked[sku] = product
		}
		answer := p.client.readQuotes(ctx, v, asked)
		trouble = cmp.Or(trouble, answer.trouble)
		for id, r := range chosen {
			if found, doubt := answer.of(r.SKU, parents[id]); doubt == nil && found.fingerprint(r.Composite) != r.Views[v.Code].Quote {
				changed[id] = true
			}
		}
	}
	return changed, trouble, nil
}
