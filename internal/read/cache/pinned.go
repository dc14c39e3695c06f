package cache

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// A pinned view reads an earlier version from a snapshot that another transaction keeps. It uses a current entry only if the change
// table shows that the entry has not changed since that version. Otherwise it caches the old value under another hash and with no
// generation, so that the old value neither replaces the current entry nor is used by a current view.

// ErrSnapshotGone means that the transaction which kept a pinned view's snapshot has ended.
var ErrSnapshotGone = errors.New("the snapshot is no longer kept")

// snapshotID is checked because SET TRANSACTION takes no parameter.
var snapshotID = regexp.MustCompile(`^[0-9A-F-]+$`)

// Pinned returns the moment of an exported snapshot, which shows the given version.
func (c *Cache) Pinned(ctx context.Context, version store.Version, snapshot string) (Moment, error) {
	if !snapshotID.MatchString(snapshot) {
		return Moment{}, ErrSnapshotGone
	}
	latest := c.latest.Load()
	if latest == nil || latest.Version.Seq < version.Seq {
		now, err := c.Now(ctx)
		if err != nil {
			return Moment{}, err
		}
		latest = &now
	}
	at := Moment{Version: version, snapshot: snapshot}
	reached, err := c.reachBack(ctx, *latest, version)
	if reached {
		at.changes = latest.changes
	}
	return at, err
}

// reachBack extends the change table back to a pinned version, by reading the log if that reaches so
// far. This is needed when the pin is older than the table, as after a start.
func (c *Cache) reachBack(ctx context.Context, latest Moment, version store.Version) (bool, error) {
	table := latest.changes
	if table.since.Load() <= version.Seq {
		return true, nil
	}
	table.reaching.Lock()
	defer table.reaching.Unlock()
	if table.since.Load() > version.Seq && version.Seq > table.outOfReach {
		bridged, err := c.noteChanges(ctx, Moment{Version: version, changes: table}, latest.Version)
		if err != nil {
			return false, fmt.Errorf("read the change log: %w", err)
		}
		if bridged {
			table.since.Store(version.Seq)
		} else {
			table.outOfReach = version.Seq
		}
	}
	return table.since.Load() <= version.Seq, nil
}

// IsPinned reports whether the moment is that of a snapshot.
func (m Moment) IsPinned() bool { return m.snapshot != "" }

func (v *View) pinnedHash(hash uint64) uint64 {
	return hash ^ maphash.Comparable(v.cache.seed, [2]int64{v.at.Version.Seq, v.at.Version.At.UnixMicro()})
}

// getPinned returns an entry that was kept for this view's version alone.
func (v *View) getPinned(name string, hash uint64) *entry {
	if !v.at.IsPinned() {
		return nil
	}
	if kept := v.get(name, v.pinnedHash(hash)); kept != nil && kept.generation == 0 && kept.seq == v.at.Version.Seq {
		return kept
	}
	return nil
}

// queryPinned takes a slot from the limit on memos, so that pinned readers leave connections free for the version check.
func (v *View) queryPinned(ctx context.Context, read func(db dbgen.DBTX) error) error {
	if err := v.cache.memos.Acquire(ctx, 1); err != nil {
		return err
	}
	defer v.cache.memos.Release(1)
	began := false
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT '" + v.at.snapshot + "'"
	err := pgx.BeginTxFunc(ctx, v.cache.pool, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		began = true
		return read(tx)
	})
	// The code for an unknown snapshot differs between versions of Postgres.
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok && !began && slices.Contains([]string{"22023", "42704", "55000"}, refused.Code) {
		return ErrSnapshotGone
	}
	return err
}
