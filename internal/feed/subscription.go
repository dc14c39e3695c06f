package feed

import (
	"context"
	"errors"
	"slices"
	"sort"
	"time"
)

const (
	// replayPage is all that a subscriber behind the hub holds in memory.
	replayPage = 100
	// retryDelay spaces a subscriber's own reads after one has failed.
	retryDelay = time.Second
)

// Subscription is one reader's way through the log. It is not safe for concurrent use.
type Subscription struct {
	hub    *Hub
	cursor Cursor
	types  []string
	// base is the number at which the reader was last up to date.
	base int64
	// epoch is the hub's epoch at the time when the cursor was last checked against the log.
	epoch int
	// behind is set until a read has reached the end of the log.
	behind bool
	// refused is set once ErrWithheld has been returned, and cleared by the next read that succeeds.
	refused bool
	// idle wakes a reader that found nothing to take.
	idle <-chan struct{}
}

// Delivery is a page for one subscriber.
type Delivery struct {
	Page
	// Base is the argument for Change.Event and Change.Frame.
	Base int64
}

// Subscribe follows the log from a cursor, which the first Next checks. No types means all.
func (h *Hub) Subscribe(from Cursor, types []string) *Subscription {
	h.subscribers.Add(1)
	h.nudge()
	s := &Subscription{hub: h}
	s.Reset(from, types)
	return s
}

// Head returns the cursor from which a subscription gets only what happens from now on.
func (h *Hub) Head(ctx context.Context) (Cursor, error) { return h.log.Head(ctx) }

// Reset moves the subscription to another cursor and other types.
func (s *Subscription) Reset(from Cursor, types []string) {
	*s = Subscription{hub: s.hub, cursor: from, types: types, base: from.Seq, behind: true}
}

// Close ends the subscription. Call it once.
func (s *Subscription) Close() { s.hub.subscribers.Add(-1) }

// Cursor is past everything that Next has returned.
func (s *Subscription) Cursor() Cursor { return s.cursor }

// Ready is closed when Next is worth calling.
func (s *Subscription) Ready() <-chan struct{} {
	if s.idle != nil {
		return s.idle
	}
	now := make(chan struct{})
	close(now)
	return now
}

// Next returns what follows the cursor without waiting for a change, so perhaps
// nothing. It returns ErrResync until the next Reset, and ErrWithheld once for
// each time that the feed is withheld. Trouble with the database only delays it.
func (s *Subscription) Next(ctx context.Context) (Delivery, error) {
	state := s.hub.state.Load()
	s.idle = nil
	if !s.behind && !s.refused && !state.withheld && state.reading && state.epoch == s.epoch {
		if s.cursor.Seq >= state.head.Seq {
			s.idle = state.superseded
			return s.take(Page{Next: s.cursor}), nil
		}
		if page, ok := state.pageAfter(s.cursor, s.types); ok {
			if page.Next.Seq == state.head.Seq {
				s.idle = state.superseded
			}
			return s.take(page), nil
		}
	}
	return s.replay(ctx, state)
}

func (s *Subscription) replay(ctx context.Context, state *hubState) (Delivery, error) {
	if err := s.hub.replays.Acquire(ctx, 1); err != nil {
		return Delivery{}, err
	}
	page, err := s.hub.log.Read(ctx, s.cursor, s.types, replayPage)
	s.hub.replays.Release(1)

	switch {
	case err == nil:
		s.epoch, s.behind, s.refused = state.epoch, page.More, false
		if !page.More {
			s.idle = state.superseded
		}
		return s.take(page), nil
	case errors.Is(err, ErrResync) || ctx.Err() != nil:
		return Delivery{}, err
	case errors.Is(err, ErrWithheld):
		s.idle = state.superseded
		if !s.refused {
			s.refused = true
			return Delivery{}, err
		}
	default:
		s.hub.logger.Debug("a subscriber cannot read the change log; retrying", "error", err)
		retry := make(chan struct{})
		time.AfterFunc(retryDelay, func() { close(retry) })
		s.idle = retry
	}
	return s.take(Page{Next: s.cursor, More: true}), nil
}

func (s *Subscription) take(page Page) Delivery {
	taken := Delivery{Page: page, Base: s.base}
	s.cursor = page.Next
	if !page.More {
		s.base = page.Next.Seq
	}
	return taken
}

// pageAfter serves a cursor that is behind the head from memory, if it can.
func (state *hubState) pageAfter(cursor Cursor, types []string) (Page, bool) {
	at := sort.Search(len(state.recent), func(i int) bool { return state.recent[i].Next.Seq > cursor.Seq })
	if at == len(state.recent) || state.recent[at].from > cursor.Seq {
		return Page{}, false
	}
	page := state.recent[at].Page
	unwanted := func(change *Change) bool {
		return change.Cursor.Seq <= cursor.Seq || (len(types) > 0 && !slices.Contains(types, change.NodeType))
	}
	if slices.ContainsFunc(page.Changes, unwanted) {
		page.Changes = slices.DeleteFunc(slices.Clone(page.Changes), unwanted)
	}
	return page, true
}
