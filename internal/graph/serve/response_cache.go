package serve

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/cache"
)

// responseCache keeps each answer for as long as nothing that it read has changed.
type responseCache struct {
	answers *bounded.Cache[question, *answer] // nil when the cache is off
	// largest is the size up to which an answer is kept or shared.
	largest int

	mu      sync.Mutex
	flights map[flightKey]*flight

	hits, misses atomic.Int64
}

// flightKey includes the moment, so that nobody waits for an answer that is older than they are.
type flightKey struct {
	question
	at cache.Moment
}

type flight struct {
	done chan struct{}
	// answer is nil if the execution failed or its client left.
	answer *answer
	// tooLarge tells those who waited to execute for themselves, at the same time.
	tooLarge bool
}

func newResponseCache(maxBytes int64) *responseCache {
	c := &responseCache{flights: make(map[flightKey]*flight), largest: int(maxBytes / 2)}
	if maxBytes > 0 {
		c.answers = bounded.New[question, *answer](maxBytes)
	}
	return c
}

// get returns the answer at a moment, and the version that it shows. Release the answer once it is sent.
func (c *responseCache) get(ctx context.Context, q question, at cache.Moment, execute func() (*answer, error)) (*answer, int64, error) {
	for c.answers != nil {
		if kept, found := c.answers.Get(q); found && kept.footprint.Holds(at) {
			c.hits.Add(1)
			return kept, at.Version.Seq, nil
		}
		// An earlier version's answer must not take the place of the current one.
		if at.IsPinned() {
			break
		}
		key := flightKey{q, at}
		shared, leads := c.join(key)
		if leads {
			return c.lead(key, shared, execute)
		}
		select {
		case <-shared.done:
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		}
		if shared.tooLarge {
			break
		}
		if shared.answer != nil {
			c.hits.Add(1)
			return shared.answer, shared.answer.version, nil
		}
	}
	return c.miss(execute)
}

func (c *responseCache) miss(execute func() (*answer, error)) (*answer, int64, error) {
	c.misses.Add(1)
	a, err := execute()
	if err != nil {
		return nil, 0, err
	}
	return a, a.version, nil
}

func (c *responseCache) join(key flightKey) (shared *flight, leads bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if running, found := c.flights[key]; found {
		return running, false
	}
	c.flights[key] = &flight{done: make(chan struct{})}
	return c.flights[key], true
}

func (c *responseCache) lead(key flightKey, f *flight, execute func() (*answer, error)) (*answer, int64, error) {
	defer func() {
		c.mu.Lock()
		delete(c.flights, key)
		c.mu.Unlock()
		close(f.done)
	}()
	a, version, err := c.miss(execute)
	if f.tooLarge = err == nil && a.size() > c.largest; err != nil || f.tooLarge {
		return a, version, err
	}
	if a.share(); a.etag != "" {
		const overhead = 400
		// The compressed copy is made later, and is seldom over a quarter.
		size := len(a.body) + len(a.body)/4 + a.footprint.Size() + len(key.operation) + len(key.variables) + overhead
		c.answers.Set(key.question, a, size)
	}
	f.answer = a
	return a, version, nil
}
