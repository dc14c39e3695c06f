package feed

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// pollInterval bounds the delay where no NOTIFY arrives, as behind a transaction pooler.
	pollInterval = 250 * time.Millisecond
	hubPage      = 500
	// A subscriber that is further behind than this reads the log itself.
	recentBytes   = 16 << 20
	recentBatches = 1024
	// maxReplays bounds the connections that such subscribers take from the pool.
	maxReplays = 2
)

// Hub reads each change once and shares it among this process's subscribers.
// They take from it at their own pace, so a slow one delays nobody.
type Hub struct {
	// PollOnly, if set before Run, is for a pooler, which would leave LISTEN on a connection that other clients use.
	PollOnly bool

	log         *Log
	logger      *slog.Logger
	wake        chan struct{}
	replays     *semaphore.Weighted
	subscribers atomic.Int64
	state       atomic.Pointer[hubState]
}

// hubState is never modified once it is published.
type hubState struct {
	// head is how far the hub has read. It means nothing unless reading is set.
	head     Cursor
	reading  bool
	withheld bool
	// epoch grows whenever the hub starts afresh. Subscribers then check their cursors again.
	epoch  int
	recent []recentPage
	// superseded is closed when the next state is published.
	superseded chan struct{}
}

// recentPage is a page that starts after number from.
type recentPage struct {
	Page
	from  int64
	bytes int
}

// NewHub returns a hub that works once Run is called.
func NewHub(log *Log, logger *slog.Logger) *Hub {
	hub := &Hub{
		log: log, logger: logger, wake: make(chan struct{}, 1),
		replays: semaphore.NewWeighted(maxReplays),
	}
	hub.state.Store(&hubState{superseded: make(chan struct{})})
	return hub
}

// Subscribers counts the open subscriptions: /ws clients and GraphQL subscriptions.
func (h *Hub) Subscribers() int { return int(h.subscribers.Load()) }

// Run follows the log until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	var listener sync.WaitGroup
	defer listener.Wait()
	if !h.PollOnly {
		listener.Go(func() { h.listen(ctx) })
	}

	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	failing := false
	for {
		notified := false
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
		case <-h.wake:
			notified = true
		}
		err := h.step(ctx, notified)
		if err != nil && !failing && ctx.Err() == nil {
			h.logger.Warn("cannot read the change log; retrying", "error", err)
		}
		failing = err != nil
	}
}

func (h *Hub) nudge() {
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

func (h *Hub) step(ctx context.Context, notified bool) error {
	// A connection that died silently must not stall every subscriber for good.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	state := *h.state.Load()
	if h.subscribers.Load() == 0 {
		if state.reading {
			h.publish(hubState{epoch: state.epoch})
		}
		return nil
	}
	if !state.reading || !notified {
		head, err := h.log.Head(ctx)
		if err != nil {
			return err
		}
		if !state.reading {
			state = hubState{head: head, reading: true, epoch: state.epoch + 1}
			h.publish(state)
		} else if head.Seq == state.head.Seq && head.Seen.Equal(state.head.Seen) {
			return nil
		}
	}
	return h.read(ctx, state)
}

func (h *Hub) read(ctx context.Context, state hubState) error {
	page, err := h.log.Read(ctx, state.head, nil, hubPage)
	switch {
	case errors.Is(err, ErrResync):
		h.publish(hubState{epoch: state.epoch})
		h.nudge()
	case errors.Is(err, ErrWithheld):
		if !state.withheld {
			state.withheld, state.recent = true, nil
			h.publish(state)
		}
	case err != nil:
		return err
	case page.Next.Seq != state.head.Seq || state.withheld:
		state.recent = remember(state.recent, state.head.Seq, page)
		state.head, state.withheld = page.Next, false
		h.publish(state)
		if page.More {
			h.nudge()
		}
	}
	return nil
}

func (h *Hub) publish(next hubState) {
	next.superseded = make(chan struct{})
	close(h.state.Swap(&next).superseded)
}

// remember returns a new list, so that what it drops can be freed. The newest page is always kept.
func remember(recent []recentPage, from int64, page Page) []recentPage {
	newest := recentPage{Page: page, from: from}
	for _, change := range page.Changes {
		newest.bytes += len(change.NodeID) + len(change.Node)
	}
	first, total := len(recent), newest.bytes
	for first > 0 && len(recent)-first < recentBatches && total+recent[first-1].bytes <= recentBytes {
		first--
		total += recent[first].bytes
	}
	return slices.Concat(recent[first:], []recentPage{newest})
}
