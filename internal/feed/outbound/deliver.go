package outbound

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/pause"
)

const (
	// duePeriod is how often Due is called. Deliver itself waits out the last part of a delay, so that a call is not up to one period late.
	duePeriod = time.Second
	// lease keeps other instances off a target during a call, without holding a connection.
	lease = callTimeout + 5*time.Second
	// turn is how long Deliver keeps starting work before it lets other jobs run.
	turn       = 10 * time.Second
	firstRetry = time.Second
	// longestRetryAfter bounds the delay that a target may ask for.
	longestRetryAfter = time.Hour
)

// errNotDue means that the target is up to date, or waiting, or in another instance's hands.
var errNotDue = errors.New("nothing is due")

// Deliver makes the calls that a target is owed. A call that fails is no error
// here: it is logged and becomes due again after a back-off.
func (s *Sender) Deliver(ctx context.Context, target string) error {
	for deadline := time.Now().Add(turn); time.Now().Before(deadline); {
		next, err := s.decideFor(ctx, target)
		if err == nil {
			err = s.carryOut(ctx, next, deadline)
		}
		if errors.Is(err, errNotDue) || errors.Is(err, feed.ErrWithheld) {
			return nil
		} else if err != nil {
			return fmt.Errorf("outbound webhook %s: %w", target, err)
		}
	}
	return nil
}

func (s *Sender) decideFor(ctx context.Context, target string) (decision, error) {
	trigger, configured := s.targets[target]
	if !configured {
		return decision{}, errNotDue
	}
	p := decider{trigger: trigger}
	err := s.log.View(ctx, func(snapshot *feed.Snapshot) error {
		rows, err := snapshot.Queries.OutboundTargets(ctx, []string{target})
		if err != nil {
			return err
		}
		p.snapshot, p.head = snapshot, feed.At(snapshot.Version)
		if len(rows) == 0 || !isBehind(rows[0], p.head) || rows[0].NotBefore.After(rows[0].Now) {
			return errNotDue
		}
		p.state, p.waitingSince = rows[0], rows[0].WaitingSince
		return p.decide(ctx)
	})
	return p.decision, err
}

func (s *Sender) carryOut(ctx context.Context, p decision, deadline time.Time) error {
	switch {
	case len(p.calls) > 0:
		if err := s.postpone(ctx, &p, lease); err != nil {
			return err
		}
		return s.makeCalls(ctx, &p, deadline)
	case p.wait > 0:
		return s.wait(ctx, &p)
	default:
		return s.advance(ctx, &p, dbgen.AdvanceOutboundTargetParams{FeedCursor: p.head.String(), BaseSeq: p.head.Seq})
	}
}

func (s *Sender) wait(ctx context.Context, p *decision) error {
	if p.wait > duePeriod {
		if err := s.postpone(ctx, p, p.wait-duePeriod); err != nil {
			return err
		}
		return errNotDue
	}
	if p.state.WaitingSince == nil {
		if err := s.postpone(ctx, p, 0); err != nil {
			return err
		}
	}
	if pause.For(ctx, p.wait) != nil {
		return errNotDue
	}
	return nil
}

// makeCalls holds the lease on entry and has given it up when it returns.
func (s *Sender) makeCalls(ctx context.Context, p *decision, deadline time.Time) error {
	for i, c := range p.calls {
		body, err := json.Marshal(c.payload)
		if err != nil {
			return err
		}
		trigger := s.targets[p.state.Name]
		result := s.post(ctx, trigger, c.id, body)
		last := i == len(p.calls)-1 || trigger.MinInterval > 0 || time.Now().After(deadline)
		if err := s.settle(ctx, p, c, result, last); err != nil || last {
			return err
		}
	}
	return nil
}

// settle records a call's outcome, also during a shutdown. It returns errNotDue after a failure.
func (s *Sender) settle(ctx context.Context, p *decision, c call, result outcome, last bool) error {
	interrupted := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lease-callTimeout)
	defer cancel()
	if _, err := s.record(ctx, p.state.Name, result, false); err != nil {
		return err
	}
	trigger := s.targets[p.state.Name]
	if result.failure == "" {
		move := dbgen.AdvanceOutboundTargetParams{FeedCursor: c.next.String(), BaseSeq: c.base, Called: true, Seconds: trigger.MinInterval.Seconds()}
		if !last {
			move.Seconds = lease.Seconds()
		}
		return s.advance(ctx, p, move)
	}

	var err error
	if interrupted {
		err = s.postpone(ctx, p, trigger.MinInterval)
	} else {
		backoff := retryDelay(p.state.Failures, trigger.MaxBackoff)
		delay := max(backoff, trigger.MinInterval, min(result.retryAfter, longestRetryAfter))
		s.logger.Warn("an outbound webhook failed", "target", p.state.Name, "error", result.failure, "retry_in", delay)
		err = s.queries.FailOutboundTarget(ctx, dbgen.FailOutboundTargetParams{
			Name: p.state.Name, Revision: p.state.Revision, Seconds: delay.Seconds(), LastError: result.failure,
		})
	}
	if err != nil {
		return err
	}
	return errNotDue
}

func retryDelay(earlierFailures int32, longest time.Duration) time.Duration {
	const enoughDoublings = 20
	return min(firstRetry<<min(earlierFailures, enoughDoublings), longest)
}

func (s *Sender) postpone(ctx context.Context, p *decision, delay time.Duration) error {
	return p.wrote(s.queries.PostponeOutboundTarget(ctx, dbgen.PostponeOutboundTargetParams{
		Name: p.state.Name, Revision: p.state.Revision, Seconds: delay.Seconds(), WaitingSince: p.waitingSince,
	}))
}

func (s *Sender) advance(ctx context.Context, p *decision, move dbgen.AdvanceOutboundTargetParams) error {
	move.Name, move.Revision = p.state.Name, p.state.Revision
	p.state.Failures = 0
	return p.wrote(s.queries.AdvanceOutboundTarget(ctx, move))
}

// wrote checks the result of a write to the target's row. The write changes no row if another instance wrote first.
func (p *decision) wrote(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errNotDue
	}
	p.state.Revision++
	return err
}
