package magento

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// lookup is the work on one batch of keys.
type lookup struct {
	*Source
	state   *ledger
	out     *outbox
	changes source.Changes
	// allRecords reads the committed records once, however many keys need them. They must not be modified.
	allRecords func() (map[int]record, error)

	shop            layout
	newLayout       bool
	attributes      dictionary
	attributesFresh bool
}

// request is a batch of keys, sorted by what must be read.
type request struct {
	// products holds the keys that each product answers.
	products   map[int][]source.Key
	categories []int
	parts      map[string]bool
}

// Lookup reads the present state of the keys and returns it as import messages.
func (s *Source) Lookup(ctx context.Context, mirror source.Mirror, keys []source.Key) (source.Changes, error) {
	l := &lookup{Source: s, state: newLedger(mirror), changes: source.Changes{Failed: map[source.Key]error{}}}
	l.allRecords = sync.OnceValues(func() (map[int]record, error) { return allRecords(ctx, l.state) })
	if err := l.loadLayout(ctx, slices.Contains(keys, shopKey(partStores))); err != nil {
		return source.Changes{}, err
	}
	l.Source = s.through(l.shop)
	asked, err := l.sortKeys(ctx, keys)
	if err != nil {
		return source.Changes{}, err
	}
	for _, step := range []func(context.Context, request) error{
		l.stampMessages, l.followChanges, l.loadAttributes, l.lookUpCategories, l.lookUpProducts, l.releaseDeletions,
	} {
		if err := step(ctx, asked); err != nil {
			return source.Changes{}, err
		}
	}
	l.changes.Imports = l.out.imports()
	return l.state.finish(ctx, l.changes)
}

func (l *lookup) sortKeys(ctx context.Context, keys []source.Key) (request, error) {
	asked := request{products: map[int][]source.Key{}, parts: map[string]bool{}}
	for _, key := range keys {
		id, idErr := parseID(key.ID)
		switch {
		case key.Kind == kindShop:
			asked.parts[key.ID] = true
		case key.Kind == kindSKU:
			ids, err := l.idsOfSKU(ctx, key.ID)
			if err != nil {
				return request{}, err
			}
			for _, id := range ids {
				asked.products[id] = append(asked.products[id], key)
			}
		case idErr == nil && key.Kind == kindCategory:
			asked.categories = append(asked.categories, id)
		case idErr == nil && (key.Kind == kindProduct || key.Kind == kindDeleted):
			asked.products[id] = append(asked.products[id], key)
		default:
			l.changes.Failed[key] = fmt.Errorf("%s names nothing in Magento", key)
		}
	}
	return asked, nil
}

// idsOfSKU falls back on the product that had the SKU, which may be deleted or renamed.
func (l *lookup) idsOfSKU(ctx context.Context, sku string) ([]int, error) {
	rows, err := l.client.findSKU(ctx, sku)
	if err != nil || len(rows) > 0 {
		return rowIDs(rows), err
	}
	return load[[]int](ctx, l.state, prefixSKU+foldSKU(sku))
}

// stampMessages orders look-ups by a time of our own, since updated_at misses
// many changes. The saved stamp keeps it rising when an instance's clock is behind.
func (l *lookup) stampMessages(ctx context.Context, _ request) error {
	last, err := load[int64](ctx, l.state, stateStamp)
	if err != nil {
		return err
	}
	stamp := max(last+1, time.Now().UnixMicro())
	l.state.save(stateStamp, stamp)
	l.out = &outbox{
		stamp:    time.UnixMicro(stamp).UTC().Format(time.RFC3339Nano),
		encode:   l.state.encode,
		messages: map[string][]json.RawMessage{},
	}
	return nil
}

func (l *lookup) loadLayout(ctx context.Context, reread bool) (err error) {
	if l.shop, err = load[layout](ctx, l.state, stateLayout); err != nil {
		return err
	}
	if l.shop.Config == l.layoutConfig() && !reread {
		return nil
	}
	stored := l.shop
	if l.shop, err = l.readLayout(ctx); err != nil {
		return err
	}
	l.state.save(stateLayout, l.shop)
	l.changes.StoreViews = l.shop.storeViews()
	// A new view is empty, and anything else in the layout shows in every product.
	l.newLayout = !stored.equal(l.shop)
	l.changes.NeedsFull = l.newLayout && stored.Config != ""
	return nil
}

func (l *lookup) loadAttributes(ctx context.Context, asked request) (err error) {
	if l.attributes, err = load[dictionary](ctx, l.state, stateAttributes); err != nil {
		return err
	}
	if l.attributes == nil || asked.parts[partAttributes] {
		return l.refreshAttributes(ctx)
	}
	return nil
}

func (l *lookup) lookUpCategories(ctx context.Context, asked request) error {
	if len(asked.categories) == 0 && !asked.parts[partCategories] {
		return nil
	}
	if err := l.refreshCategories(ctx); err != nil {
		return err
	}
	moved, err := l.reassigned(ctx, asked.categories)
	l.mark(moved)
	return err
}

func (l *lookup) mark(products []int) {
	l.changes.Marks = append(l.changes.Marks, sweepHints(kindProduct, distinct(products))...)
}
