package cache

import (
	"context"
	"runtime"
	"sync"
	"time"
)

const sharedTimeout = 15 * time.Second

// Shared lets the callers that wait together share one run of a read. They share the next run, never the one in
// flight, which may have begun before what they must see was committed. The zero value is ready.
type Shared[T any] struct {
	mu      sync.Mutex
	next    *sharedRun[T]
	running bool
}

type sharedRun[T any] struct {
	done   chan struct{}
	result T
	err    error
}

// Do returns the result of a run of read that began after the call. Every caller must pass the same read.
func (s *Shared[T]) Do(ctx context.Context, read func(context.Context) (T, error)) (result T, err error) {
	s.mu.Lock()
	if s.next == nil {
		s.next = &sharedRun[T]{done: make(chan struct{})}
	}
	mine := s.next
	if !s.running {
		s.running = true
		go s.run(context.WithoutCancel(ctx), read)
	}
	s.mu.Unlock()

	select {
	case <-mine.done:
		return mine.result, mine.err
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
}

// run ends as soon as nobody waits.
func (s *Shared[T]) run(ctx context.Context, read func(context.Context) (T, error)) {
	for {
		// Requests that are ready to run join this read instead of causing another.
		runtime.Gosched()
		s.mu.Lock()
		current := s.next
		s.next, s.running = nil, current != nil
		s.mu.Unlock()
		if current == nil {
			return
		}
		limited, cancel := context.WithTimeout(ctx, sharedTimeout)
		current.result, current.err = read(limited)
		cancel()
		close(current.done)
	}
}
