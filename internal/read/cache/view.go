package cache

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/udl-go/udl/internal/dbgen"
)

// ErrRaced means that a later commit changed what the view was about to read.
// Give up the attempt: Read starts another.
var ErrRaced = errors.New("the store changed during the read")

// View reads the store as it was at one version. It is safe for concurrent use.
type View struct {
	cache      *Cache
	at         Moment
	inSnapshot bool
	readsAhead bool
	raced      atomic.Bool

	db dbgen.DBTX
	// lanes bounds the queries that run at once.
	lanes chan struct{}

	slotsMu sync.Mutex
	slots   []uint32
}

// Moment returns the version that the view shows.
func (v *View) Moment() Moment { return v.at }

// Footprint covers everything that has been read through the view.
func (v *View) Footprint() Footprint {
	v.slotsMu.Lock()
	defer v.slotsMu.Unlock()
	return v.at.footprint(slices.Clone(v.slots))
}

// Memo returns the result of load, kept under key until one of the tags
// changes. The tags must cover all that load reads, and the result must not be
// modified. load also returns roughly how many bytes the result takes.
func Memo[T any](ctx context.Context, v *View, key string, tags []Tag,
	load func(ctx context.Context, db dbgen.DBTX) (result T, size int, err error),
) (T, error) {
	name := Tag{kind: tagMemo, value: key}
	if kept, found := v.get(name); found {
		if result, ok := kept.value.(T); ok {
			v.cache.hits.Add(1)
			v.depend(kept.footprint.slots)
			return result, nil
		}
	}
	v.cache.misses.Add(1)

	var result, none T
	var size int
	err := v.query(func(db dbgen.DBTX) (err error) {
		if !v.inSnapshot {
			if err := v.cache.memos.Acquire(ctx, 1); err != nil {
				return err
			}
			defer v.cache.memos.Release(1)
		}
		result, size, err = load(ctx, db)
		return err
	})
	if err != nil {
		return none, err
	}
	slots := make([]uint32, len(tags))
	for i, tag := range tags {
		slots[i] = v.cache.slot(tag)
	}
	if err := v.confirm(ctx, slots); err != nil {
		return none, err
	}
	v.put(name, result, size, slots)
	v.depend(slots)
	return result, nil
}

func (v *View) get(key Tag) (*entry, bool) {
	if v.cache.entries == nil {
		return nil, false
	}
	kept, found := v.cache.entries.Get(key)
	return kept, found && kept.footprint.Holds(v.at)
}

func (v *View) put(key Tag, value any, size int, slots []uint32) {
	if v.cache.entries != nil && v.at.changes != nil {
		kept := &entry{value: value, footprint: v.at.footprint(slots)}
		v.cache.entries.Set(key, kept, entryOverhead+len(key.value)+size+kept.footprint.Size())
	}
}

func (v *View) depend(slots []uint32) {
	v.slotsMu.Lock()
	v.slots = append(v.slots, slots...)
	v.slotsMu.Unlock()
}

func (v *View) query(read func(db dbgen.DBTX) error) error {
	v.lanes <- struct{}{}
	defer func() { <-v.lanes }()
	if v.raced.Load() {
		return ErrRaced
	}
	v.cache.reads.Add(1)
	return read(v.db)
}

// confirm proves that what was just read from the live database was the same
// at the view's version: a version read afterwards shows no change to its tags.
func (v *View) confirm(ctx context.Context, slots []uint32) error {
	if v.inSnapshot {
		return nil
	}
	now, err := v.cache.Now(ctx)
	if err != nil {
		return err
	}
	if !v.at.footprint(slots).Holds(now) {
		return v.race()
	}
	return nil
}

func (v *View) race() error {
	v.raced.Store(true)
	return ErrRaced
}
