// Package cache keeps packed nodes and query results in memory, and never
// lets a reader see a stale or half-applied state.
//
// A request first calls Now, which reads the store's version and notes what has
// changed since the last one. It then reads through a View of that version. A
// request that finds a later commit in its way runs again inside one database
// snapshot, so every answer is the store as it was at a single version.
package cache

import (
	"context"
	"fmt"
	"hash/maphash"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/store"
)

// Cache is safe for concurrent use.
type Cache struct {
	pool     *pgxpool.Pool
	pack     Packer
	seed     maphash.Seed
	maxBytes int64
	entries  *bounded.Table[entry] // nil when the cache is off

	// memos and snapshots bound the reads that may hold a connection for long. Their limits leave part
	// of the pool free for the version check, which every request waits for.
	memos     *semaphore.Weighted
	snapshots *semaphore.Weighted
	// bulk lets one large load run at a time, so that the next finds its work done.
	bulk  *semaphore.Weighted
	ahead readAhead

	latest atomic.Pointer[Moment]
	checks Shared[Moment]

	hits, misses, reads, retries, flushes atomic.Int64
}

// New returns a cache of at most maxBytes. With zero it keeps nothing and still tracks changes.
func New(pool *pgxpool.Pool, maxBytes int64, pack Packer) *Cache {
	return &Cache{
		entries:   newTable(maxBytes),
		pool:      pool,
		pack:      pack,
		maxBytes:  maxBytes,
		seed:      maphash.MakeSeed(),
		memos:     semaphore.NewWeighted(max(1, int64(pool.Config().MaxConns)/2)),
		snapshots: semaphore.NewWeighted(max(1, int64(pool.Config().MaxConns)/3)),
		bulk:      semaphore.NewWeighted(1),
	}
}

// Read runs read on a view of the given moment. If a later commit got in its
// way, it runs it once more on a newer view, so read must start afresh each time.
func (c *Cache) Read(ctx context.Context, at Moment, read func(*View)) error {
	// Two queries at once let a search count its facets while it reads its page. More would let one request drain the pool.
	const lanes = 2
	view := &View{cache: c, at: at, db: c.pool, lanes: make(chan struct{}, lanes), inSnapshot: at.IsPinned()}
	view.run(read)
	if !view.raced.Load() {
		return nil
	}
	c.retries.Add(1)
	return c.readSnapshot(ctx, read)
}

func (c *Cache) readSnapshot(ctx context.Context, read func(*View)) error {
	if err := c.snapshots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.snapshots.Release(1)

	before := c.latest.Load()
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err := pgx.BeginTxFunc(ctx, c.pool, options, func(tx pgx.Tx) error {
		version, err := store.CurrentVersion(ctx, tx)
		if err != nil {
			return err
		}
		after, err := c.Now(ctx)
		if err != nil {
			return err
		}
		at := Moment{Version: version}
		// If the cache was flushed meanwhile, we cannot tell which entries are right for this snapshot. The view then bypasses the cache.
		if after.changes == before.changes {
			at.changes = after.changes
		}
		(&View{cache: c, at: at, db: tx, lanes: make(chan struct{}, 1), inSnapshot: true}).run(read)
		return nil
	})
	if err != nil {
		return fmt.Errorf("read a snapshot: %w", err)
	}
	return nil
}

// Stats counts events since the start.
type Stats struct {
	// Hits and Misses count nodes and query results.
	Hits, Misses int64
	// Reads counts trips to the database, the version check aside.
	Reads int64
	// Retries counts requests that ran again because of a concurrent commit.
	Retries int64
	// Flushes counts the times that everything was dropped.
	Flushes int64
	// Bytes estimates what is kept now.
	Bytes int64
}

// Stats returns the counters.
func (c *Cache) Stats() Stats {
	stats := Stats{
		Hits:    c.hits.Load(),
		Misses:  c.misses.Load(),
		Reads:   c.reads.Load(),
		Retries: c.retries.Load(),
		Flushes: c.flushes.Load(),
	}
	if c.entries != nil {
		stats.Bytes = c.entries.Bytes()
	}
	return stats
}
