package cache

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

const (
	// Past this many changes, starting empty is cheaper than reading the log.
	maxBridgedChanges = 50_000
	checkTimeout      = 15 * time.Second
)

// Moment is a version of the store whose changes the cache has noted.
type Moment struct {
	Version store.Version
	changes *changeTable
}

func (m Moment) footprint(slots []uint32) Footprint {
	footprint := Footprint{seq: m.Version.Seq, slots: slots}
	if m.changes != nil {
		footprint.generation = m.changes.generation
	}
	return footprint
}

// check is one read of the version, shared by all who asked before it began.
type check struct {
	done   chan struct{}
	moment Moment
	err    error
}

// Now returns a moment that includes every commit finished before the call.
// Callers share the next read of the version, never the one in flight, which
// may have begun before their commit.
func (c *Cache) Now(ctx context.Context) (Moment, error) {
	c.checkMu.Lock()
	if c.next == nil {
		c.next = &check{done: make(chan struct{})}
	}
	mine := c.next
	if !c.checking {
		c.checking = true
		go c.runChecks(context.WithoutCancel(ctx))
	}
	c.checkMu.Unlock()

	select {
	case <-mine.done:
		return mine.moment, mine.err
	case <-ctx.Done():
		return Moment{}, context.Cause(ctx)
	}
}

// runChecks ends as soon as nobody waits.
func (c *Cache) runChecks(ctx context.Context) {
	for {
		// Requests that are ready to run join this read instead of causing another.
		runtime.Gosched()
		c.checkMu.Lock()
		current := c.next
		c.next = nil
		c.checking = current != nil
		c.checkMu.Unlock()
		if current == nil {
			return
		}
		current.moment, current.err = c.advance(ctx)
		close(current.done)
	}
}

func (c *Cache) advance(ctx context.Context) (Moment, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()

	version, err := store.CurrentVersion(ctx, c.pool)
	if err != nil {
		return Moment{}, err
	}
	last := c.latest.Load()
	if last == nil {
		return c.publish(version, newChangeTable(1)), nil
	}
	if last.Version.Equal(version) {
		return *last, nil
	}
	bridged, err := c.noteChanges(ctx, *last, version)
	if err != nil {
		return Moment{}, fmt.Errorf("read the change log: %w", err)
	}
	if bridged {
		return c.publish(version, last.changes), nil
	}
	c.flushes.Add(1)
	if c.entries != nil {
		c.entries.Clear()
	}
	return c.publish(version, newChangeTable(last.changes.generation+1)), nil
}

func newChangeTable(generation uint32) *changeTable {
	return &changeTable{generation: generation, slots: make([]atomic.Int64, slotCount)}
}

func (c *Cache) publish(version store.Version, changes *changeTable) Moment {
	moment := Moment{Version: version, changes: changes}
	c.latest.Store(&moment)
	return moment
}

// noteChanges reports false if the log cannot lead from one version to the
// other: it was purged, the database was restored, or there is too much of it.
func (c *Cache) noteChanges(ctx context.Context, from Moment, to store.Version) (bridged bool, err error) {
	if distance := to.Seq - from.Version.Seq; distance <= 0 || distance > maxBridgedChanges {
		return false, nil
	}
	q := dbgen.New(c.pool)
	changes, err := q.ChangedKeys(ctx, dbgen.ChangedKeysParams{Since: from.Version.Seq, RowLimit: maxBridgedChanges})
	if err != nil || len(changes) == maxBridgedChanges {
		return false, err
	}
	// Asked second, so that a purge between the two reads is noticed.
	bridged, err = q.LogReaches(ctx, dbgen.LogReachesParams{Seq: from.Version.Seq, CommittedAt: from.Version.At})
	if err != nil || !bridged {
		return false, err
	}
	for _, change := range changes {
		c.note(from.changes, change)
	}
	return true, nil
}
