package outbound

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
)

const (
	// landingRecheck is how often a waiting call checks whether a batch or a sync is still being written.
	landingRecheck = 250 * time.Millisecond
	// singlesAtOnce is how many calls of an unbatched target are prepared from one snapshot.
	singlesAtOnce = 100
)

// decision is what to do for a target now: make calls, or wait, or else skip to head.
type decision struct {
	state        dbgen.OutboundTargetsRow
	head         feed.Cursor
	calls        []call
	wait         time.Duration
	waitingSince *time.Time
}

// call is one request, with the position that the target has reached if it answers 2xx.
type call struct {
	id      string
	payload Payload
	next    feed.Cursor
	base    int64
}

// loggedChange is a row of the backlog query's JSON.
type loggedChange struct {
	ID, Type, Source, Event string
	Number                  int64
}

// decider works within one snapshot.
type decider struct {
	decision
	snapshot *feed.Snapshot
	trigger  config.Trigger
}

func (p *decider) decide(ctx context.Context) error {
	// No call goes out during a first sync. A build that began now would find the source not
	// ready, and the end of the sync might cause no further call.
	if landing, err := p.snapshot.Queries.FirstSyncIsLanding(ctx); err != nil {
		return fmt.Errorf("look for a first sync: %w", err)
	} else if landing {
		return errNotDue
	}
	cursor, err := feed.ParseCursor(p.state.FeedCursor)
	if err == nil {
		err = p.snapshot.Check(ctx, cursor)
	}
	if p.state.Restored || errors.Is(err, feed.ErrResync) || errors.Is(err, feed.ErrBadCursor) {
		p.coverUnknownChanges()
		return nil
	} else if err != nil {
		return err
	}

	backlog, err := p.snapshot.Queries.OutboundBacklog(ctx, dbgen.OutboundBacklogParams{
		After: cursor.Seq, BaseSeq: p.state.BaseSeq, RowLimit: maxEntries,
		Events: p.trigger.Events, Types: p.trigger.Types, QuantityChanges: p.trigger.QuantityChanges,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return fmt.Errorf("read the changes: %w", err)
	}
	var changes []loggedChange
	if err := json.Unmarshal(backlog.Changes, &changes); err != nil {
		return fmt.Errorf("decode the changes: %w", err)
	}
	piledUp := p.state.Failures > 0 && len(changes) > 1
	if !p.trigger.Batch && !piledUp {
		return p.callForEach(ctx, changes, backlog.LastNumber)
	}
	return p.callOnce(ctx, backlog, changes)
}

func (p *decider) coverUnknownChanges() {
	payload := newPayload(batchEvent, p.head.Seen.At, p.head)
	payload.coverEverything()
	p.calls = []call{{id: webhookID(p.state.Name, p.state.FeedCursor, p.head), payload: payload, next: p.head, base: p.head.Seq}}
}

// webhookID names a range of the log for one target.
func webhookID(target string, bounds ...any) string { return "msg_" + digest(target, bounds) }

func (p *decider) callOnce(ctx context.Context, backlog dbgen.OutboundBacklogRow, changes []loggedChange) error {
	first, err := p.commitTime(ctx, backlog.FirstNumber)
	if err != nil {
		return err
	}
	last, err := p.commitTime(ctx, backlog.LastNumber)
	if err != nil {
		return err
	}
	// Commit times never go back, so after Postgres's clock was set ahead and corrected they lie
	// in the future. The wait then starts when we first saw the change.
	if first.After(p.state.Now) {
		first = p.state.Now
	}
	p.waitingSince = cmp.Or(p.waitingSince, &first)
	quietSince := last
	if last.After(p.state.Now) {
		quietSince = *p.waitingSince
	}
	if p.wait, err = p.timeToWait(ctx, quietSince); err != nil || p.wait > 0 {
		return err
	}

	payload := newPayload(batchEvent, last, p.head)
	payload.Summary = Summary{Plugins: backlog.Sources, Created: backlog.Created, Updated: backlog.Updated, Deleted: backlog.Deleted}
	payload.Truncated = backlog.Created+backlog.Updated+backlog.Deleted > maxEntries
	if err := p.describe(ctx, &payload, changes); err != nil {
		return err
	}
	id := webhookID(p.state.Name, p.state.FeedCursor, backlog.LastNumber, last.UnixMicro())
	p.calls = []call{{id: id, payload: payload, next: p.head, base: p.head.Seq}}
	return nil
}

// timeToWait delays a first attempt until changes have paused for the debounce and no
// batch or sync is being written, but never beyond max_wait.
func (p *decider) timeToWait(ctx context.Context, lastChange time.Time) (time.Duration, error) {
	left := p.waitingSince.Add(p.trigger.MaxWait).Sub(p.state.Now)
	if left <= 0 || p.state.Failures > 0 {
		return 0, nil
	}
	if untilQuiet := lastChange.Add(p.trigger.Debounce).Sub(p.state.Now); untilQuiet > 0 {
		return min(untilQuiet, left), nil
	}
	landing, err := p.snapshot.Queries.OutboundLanding(ctx)
	if err != nil || !landing {
		return 0, err
	}
	return min(landingRecheck, left), nil
}

func (p *decider) callForEach(ctx context.Context, changes []loggedChange, lastNumber int64) error {
	for _, change := range changes[:min(len(changes), singlesAtOnce)] {
		at, err := p.commitTime(ctx, change.Number)
		if err != nil {
			return err
		}
		next, base := feed.Cursor{Seq: change.Number, Seen: p.head.Seen}, p.state.BaseSeq
		if change.Number == lastNumber {
			next, base = p.head, p.head.Seq
		}
		payload := newPayload(change.Event, at, next)
		payload.Summary = summaryOf(change)
		if err := p.describe(ctx, &payload, []loggedChange{change}); err != nil {
			return err
		}
		id := webhookID(p.state.Name, change.Number, at.UnixMicro())
		p.calls = append(p.calls, call{id: id, payload: payload, next: next, base: base})
	}
	return nil
}

func (p *decider) describe(ctx context.Context, payload *Payload, changes []loggedChange) error {
	for _, change := range changes {
		payload.Changes = append(payload.Changes, Change{Event: change.Event, NodeID: change.ID, NodeType: change.Type})
	}
	if payload.Truncated {
		payload.coverEverything()
		return nil
	}
	return payload.tag(ctx, p.snapshot.Queries, p.state.BaseSeq)
}

func (p *decider) commitTime(ctx context.Context, number int64) (time.Time, error) {
	at, err := p.snapshot.Queries.CommitTimeOfChange(ctx, number)
	if err != nil {
		return time.Time{}, fmt.Errorf("find the time of change %d: %w", number, err)
	}
	return at, nil
}
