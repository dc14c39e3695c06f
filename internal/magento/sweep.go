package magento

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"strconv"
	"time"
)

// indexLag is how long after an edit Magento's indexers may still change a price.
const indexLag = 10 * time.Minute

// maxCompared bounds the products that one poll compares for one reason.
const maxCompared = 1000

// sweep is the place of the rolling comparisons, which find what nothing announces.
type sweep struct {
	PriceSlot int      `json:"priceSlot"`
	StockSlot int      `json:"stockSlot"`
	Days      []string `json:"days"`
	// Owed counts the products whose prices have not been compared since many may have changed.
	Owed int `json:"owed"`
	// ViewTurn says which of each website's store views the next quiet poll asks for prices.
	ViewTurn int `json:"viewTurn"`
	// Troubled means that the last poll met a fault of the whole shop, which may be in one view only.
	Troubled bool `json:"troubled,omitempty"`
	// OrdersRefusedAt is when the shop last refused to list its orders.
	OrdersRefusedAt time.Time `json:"ordersRefusedAt,omitzero"`
}

// recentEdit names the products that one look-up found changed.
type recentEdit struct {
	At       time.Time `json:"at"`
	Products []int     `json:"products"`
	Reread   bool      `json:"reread"`
}

func (p *poll) sweep(ctx context.Context) error {
	recent, recentErr := p.lookAgain(ctx)
	place, placeErr := load[sweep](ctx, p.state, stateSweep)
	count, countErr := load[int](ctx, p.state, stateCount)
	if err := cmp.Or(recentErr, placeErr, countErr); err != nil {
		return err
	}
	// Stock goes first: a product that sold out explains a quote that went with it.
	err := errors.Join(p.sweepStock(ctx, &place, count, recent), p.sweepPrices(ctx, &place, count, recent))
	p.state.save(stateSweep, place)
	return err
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
	return unsettled[:min(len(unsettled), maxCompared)], err
}

// Products take their turns by slot, so that a poll loads only those that are due.
const (
	slotBits     = 10
	slots        = 1 << slotBits
	slotsPerLoad = 128
	// Neighbouring ids are usually one family, which one query quotes.
	neighbours = 8
)

// slotName reverses the bits, so that each run of slots is a sample of the whole catalogue.
func slotName(id int) string {
	return strconv.Itoa(int(bits.Reverse16(uint16(id/neighbours)) >> (16 - slotBits)))
}

// nextInTurn takes whole slots from *slot on, until it is nearest to the wanted number of products or has all of them.
func (p *poll) nextInTurn(ctx context.Context, slot *int, wanted int) ([]int, error) {
	var due []int
	for range slots / slotsPerLoad {
		names := make([]string, slotsPerLoad)
		for i := range names {
			names[i] = strconv.Itoa((*slot + i) % slots)
		}
		lists, err := loadNamed[[]int](ctx, p.state, prefixTurns, names)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if len(due) > 0 && 2*len(due)+len(lists[name]) > 2*wanted {
				return due, nil
			}
			due, *slot = append(due, lists[name]...), (*slot+1)%slots
		}
	}
	return due, nil
}
