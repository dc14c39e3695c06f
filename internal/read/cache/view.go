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

// View reads the store as it was at one version. Only Memo may be called from several goroutines.
type View struct {
	cache      *Cache
	at         Moment
	inSnapshot bool
	readsAhead bool
	gaveWay    bool
	raced      atomic.Bool

	// lens is nil when every node is read as it is stored.
	lens     Lens
	lensHash uint64

	db dbgen.DBTX
	// lanes bounds the queries that run at once.
	lanes chan struct{}

	heldNodes   map[string]held[string]
	heldKeys    map[Tag]held[[]string]
	missedNodes []string
	// missedKeys has the values that were missed for each key and type.
	missedKeys  map[Tag][]string
	peekedSlots []uint32
	hits        int64
	// prefetched is stored so that the compiler keeps the reads that produce it.
	prefetched byte

	mu        sync.Mutex
	memoSlots []uint32
	// heldMemos has what this view loaded, so that it loads nothing twice when the cache is off or full.
	heldMemos map[string]any
}

func (v *View) run(read func(*View)) {
	read(v)
	v.cache.hits.Add(v.hits)
}

// Moment returns the version that the view shows.
func (v *View) Moment() Moment { return v.at }

// Footprint covers everything that has been read through the view.
func (v *View) Footprint() Footprint {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.at.footprint(slices.Concat(v.peekedSlots, v.memoSlots))
}

// Memo returns the result of load, kept under key until one of the tags
// changes. The tags must cover all that load reads, and the result must not be
// modified. load also returns roughly how many bytes the result takes.
func Memo[T any](ctx context.Context, v *View, key string, tags []Tag,
	load func(ctx context.Context, db dbgen.DBTX) (result T, size int, err error),
) (T, error) {
	v.mu.Lock()
	result, holds := v.heldMemos[key].(T)
	v.mu.Unlock()
	if holds {
		return result, nil
	}
	tag := Tag{kind: tagMemo, value: key}
	name, hash := tag.name(), v.cache.hash(tag)
	kept := v.get(name, hash)
	if kept == nil || !v.holds(kept, kept.memo.slots) {
		kept = v.getPinned(name, hash)
	}
	if kept != nil {
		if result, ok := kept.memo.value.(T); ok {
			v.cache.hits.Add(1)
			v.depend(kept.memo.slots)
			return result, nil
		}
	}
	v.cache.misses.Add(1)

	var none T
	var size int
	err := v.query(ctx, func(db dbgen.DBTX) (err error) {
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
	v.put(hash, name, len(name), slots, &memo{value: result, slots: slots, size: size})
	v.depend(slots)
	v.hold(key, result)
	return result, nil
}

func (v *View) depend(slots []uint32) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.memoSlots = append(v.memoSlots, slots...)
}

func (v *View) hold(key string, result any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.heldMemos == nil {
		v.heldMemos = make(map[string]any)
	}
	v.heldMemos[key] = result
}

func (v *View) query(ctx context.Context, read func(db dbgen.DBTX) error) error {
	v.lanes <- struct{}{}
	defer func() { <-v.lanes }()
	if v.raced.Load() {
		return ErrRaced
	}
	v.cache.reads.Add(1)
	if v.at.IsPinned() {
		return v.queryPinned(ctx, read)
	}
	return read(v.db)
}

// confirm checks that what was just read from the live database was the same at the view's version. It
// reads the version again, and requires that none of the tags has changed since.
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
