package cache

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// Past this many changes, starting empty is cheaper than reading the log.
const maxBridgedChanges = 50_000

// Moment is a version of the store whose changes the cache has noted.
type Moment struct {
	Version store.Version
	changes *changeTable
	// snapshot is the exported snapshot of a pinned moment.
	snapshot string
}

func (m Moment) footprint(slots []uint32) Footprint {
	footprint := Footprint{seq: m.Version.Seq, slots: slots}
	if m.changes != nil {
		footprint.generation = m.changes.generation
	}
	return footprint
}

// Now returns a moment that includes every commit finished before the call.
func (c *Cache) Now(ctx context.Context) (Moment, error) { return c.checks.Do(ctx, c.advance) }

func (c *Cache) advance(ctx context.Context) (Moment, error) {
	version, err := store.CurrentVersion(ctx, c.pool)
	if err != nil {
		return Moment{}, err
	}
	last := c.latest.Load()
	if last == nil {
		return c.publish(version, newChangeTable(1, version)), nil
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
	return c.publish(version, newChangeTable(last.changes.generation+1, version)), nil
}

func newChangeTable(generation uint32, since store.Version) *changeTable {
	table := &changeTable{generation: generation, slots: make([]atomic.Int64, slotCount), outOfReach: -1}
	table.since.Store(since.Seq)
	return table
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
	// The log's reach is checked after the changes are read, so that a purge between the two queries is noticed.
	bridged, err = q.LogReaches(ctx, dbgen.LogReachesParams{Seq: from.Version.Seq, CommittedAt: from.Version.At})
	if err != nil || !bridged {
		return false, err
	}
	for _, change := range changes {
		c.note(from.changes, change)
	}
	return true, nil
}
