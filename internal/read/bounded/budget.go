package bounded

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// Small is the most that can be taken from the part of a budget that is kept for small takers.
	Small = 4 << 20
	// stalledAfter is how long Take waits while nobody gives back enough to matter.
	stalledAfter = 3 * time.Second
)

// ErrExhausted means that others hold the budget, and are not giving it back.
var ErrExhausted = errors.New("the memory is taken")

// Budget shares out a number of bytes. Unlike a semaphore it keeps no queue, so a large taker that waits never holds
// up a small one.
type Budget struct {
	total, spare int

	mu   sync.Mutex
	used int
	// freed is closed when a waiting taker should try again, and nil while none waits.
	freed chan struct{}
	// progress is when a large share was last given back.
	progress time.Time
}

// NewBudget returns a budget of total bytes, of which the last spare are only for those who take no more than Small.
func NewBudget(total, spare int) *Budget { return &Budget{total: total, spare: spare} }

// TryTake reports whether the bytes were free.
func (b *Budget) TryTake(bytes int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.take(bytes)
}

func (b *Budget) take(bytes int) bool {
	fits := b.used+bytes <= b.total && (bytes <= Small || b.used+bytes <= b.total-b.spare)
	if fits {
		b.used += bytes
	}
	return fits
}

// Take waits for the bytes for as long as others are finishing.
func (b *Budget) Take(ctx context.Context, bytes int) error {
	for since := time.Now(); ; {
		b.mu.Lock()
		if b.take(bytes) {
			b.mu.Unlock()
			return nil
		}
		if b.freed == nil {
			b.freed = make(chan struct{})
		}
		freed := b.freed
		if b.progress.After(since) {
			since = b.progress
		}
		b.mu.Unlock()

		select {
		case <-freed:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(stalledAfter - time.Since(since)):
			return ErrExhausted
		}
	}
}

// Give returns bytes that were taken.
func (b *Budget) Give(bytes int) {
	if bytes == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used -= bytes; bytes > Small {
		b.progress = time.Now()
	}
	if b.freed != nil {
		close(b.freed)
		b.freed = nil
	}
}
