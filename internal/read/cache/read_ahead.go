package cache

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/pause"
)

const (
	// readAheadAfter is how many trips for one kind of entry suggest that the rest will be wanted too.
	readAheadAfter   = 40
	readAheadTimeout = 2 * time.Minute
	keyChunk         = 10_000
	// aheadChunk is the nodes of one trip. While one chunk is being packed, Postgres reads another.
	aheadChunk, aheadWorkers = 250, 2
	// givingWay is how long a request that misses the cache waits, once, while a read-ahead is running. Without the wait, single
	// loads would take most of the CPU from the read-ahead, which loads the same nodes more cheaply.
	givingWay = 24 * time.Millisecond
	// entryOverhead is about what an entry takes besides its text.
	entryOverhead = 80
	keySize       = 200
)

// readAhead speeds up a site build, which asks for every page once. Loading thousands of entries together costs far less than a trip
// for each. So after enough misses of one kind, the rest are loaded in the background, if they all fit.
type readAhead struct {
	mu         sync.Mutex
	generation uint32
	trips      map[entryClass]int

	// turn lets one read-ahead run at a time, so that each sees how much room the previous one has left.
	turn    sync.Mutex
	running atomic.Int32
}

// entryClass is all the entries of one kind for a type of node.
type entryClass struct {
	kind     tagKind
	nodeType string
	// subject is the type of the nodes that have the ids or keys. For references it is the targets'.
	subject string
	// lens is the name of the one that the nodes are read through, if any.
	lens string
}

func classOf(kind tagKind, nodeType, value string) entryClass {
	class := entryClass{kind: kind, nodeType: nodeType, subject: nodeType}
	if kind == tagRef {
		parts, _ := model.SplitID(value)
		class.subject = parts.Type
	}
	return class
}

// countTrip notes a trip to the database for entries of about this size, and starts reading ahead once per flush.
func (v *View) countTrip(ctx context.Context, class entryClass, size int) {
	c, ahead := v.cache, &v.cache.ahead
	if c.entries == nil || v.at.changes == nil {
		return
	}
	ahead.mu.Lock()
	defer ahead.mu.Unlock()
	if v.at.changes.generation > ahead.generation {
		ahead.generation, ahead.trips = v.at.changes.generation, make(map[entryClass]int)
	}
	if ahead.trips[class]++; ahead.trips[class] != readAheadAfter {
		return
	}
	var lens Lens
	if class.lens != "" {
		lens = v.lens
	}
	ahead.running.Add(1)
	go func() {
		defer ahead.running.Add(-1)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readAheadTimeout)
		defer cancel()
		// Requests load what is left themselves, and report whatever went wrong here.
		_ = c.loadClass(ctx, class, lens, size)
	}()
}

func (v *View) giveWay(ctx context.Context) error {
	if v.readsAhead || v.gaveWay || v.cache.ahead.running.Load() == 0 {
		return nil
	}
	v.gaveWay = true
	return pause.For(ctx, givingWay)
}

func (c *Cache) loadClass(ctx context.Context, class entryClass, lens Lens, size int) error {
	c.ahead.turn.Lock()
	defer c.ahead.turn.Unlock()

	room := c.maxBytes*9/10 - c.entries.Bytes()
	most := room / int64(size+entryOverhead)
	if most <= 0 {
		return nil
	}
	rows, err := dbgen.New(c.pool).KeysOfType(ctx, dbgen.KeysOfTypeParams{NodeType: class.subject, RowLimit: int32(min(most, 1<<30))})
	if err != nil || int64(len(rows)) == most {
		return err
	}
	chunkSize := keyChunk
	if class.kind == tagNode {
		chunkSize = aheadChunk
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(aheadWorkers)
	for chunk := range slices.Chunk(class.values(rows), chunkSize) {
		group.Go(func() error { return c.loadAhead(ctx, class, lens, chunk) })
	}
	return group.Wait()
}

func (class entryClass) values(rows []dbgen.KeysOfTypeRow) []string {
	values := make([]string, 0, len(rows))
	for _, row := range rows {
		value := &row.ID
		switch class.kind {
		case tagHandle:
			value = row.Handle
		case tagSKU:
			value = row.Sku
		}
		if value != nil {
			values = append(values, *value)
		}
	}
	return values
}

func (c *Cache) loadAhead(ctx context.Context, class entryClass, lens Lens, values []string) error {
	at, err := c.Now(ctx)
	if err != nil {
		return err
	}
	var failure error
	err = c.Read(ctx, at, func(v *View) {
		v.readsAhead = true
		v.Use(lens)
		if class.kind == tagNode {
			_, failure = v.Nodes(ctx, values)
		} else {
			_, failure = v.Find(ctx, class.nodeType, Key(class.kind), values)
		}
	})
	return errors.Join(err, failure)
}
