package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const (
	deltaTimeout = 30 * time.Minute
	// A shorter wait between steps is spent inside the job. A longer one is left to the dispatcher.
	longestInlineWait = time.Second
)

// stepResult says how a sync goes on after one transaction.
type stepResult struct {
	again bool
	wait  time.Duration
	// unindexed means that the step may have left products for indexBeside.
	unindexed bool
	// committed, if set, runs after the commit.
	committed func()
	// failure is why the sync failed. The transaction records that, and so must commit.
	failure error
}

// runSync does the due sync of a source, one transaction a step.
func (e *Engine) runSync(ctx context.Context, name string) error {
	if !e.pulls(name) {
		return nil
	}
	ctx = e.metered(ctx, name)
	var result stepResult
	step := func() error {
		result = stepResult{}
		return store.Write(ctx, e.config.Pool, func(tx pgx.Tx) (err error) {
			result, err = e.syncStep(ctx, tx, e.sources[name])
			return err
		})
	}
	for {
		var err error
		if result.unindexed {
			err = e.indexBeside(ctx, e.sources[name], step)
		} else {
			err = step()
		}
		if err != nil || !result.again {
			return errors.Join(err, result.failure)
		}
		if result.committed != nil {
			result.committed()
		}
		e.wakeUps.nudge(batchArgs{subject{name}})
		if result.wait > longestInlineWait || !e.pause(ctx, result.wait) {
			return nil
		}
	}
}

func (e *Engine) syncStep(ctx context.Context, tx pgx.Tx, src *managed) (stepResult, error) {
	queries := dbgen.New(tx)
	if locked, err := queries.TryLockSync(ctx, src.info.Name); err != nil || !locked {
		return stepResult{}, err
	}
	due, err := queries.DueSyncs(ctx)
	position := slices.IndexFunc(due, func(row dbgen.DueSyncsRow) bool { return row.Name == src.info.Name })
	if err != nil || position < 0 {
		return stepResult{}, err
	}
	stored, err := src.current(ctx, tx)
	if err != nil {
		return stepResult{}, err
	}

	switch {
	case stored.RunStartedAt != nil:
		return e.fullStep(ctx, tx, src, stored)
	case due[position].NeedsFull:
		// Under the lock, every look-up either ended before the run or knows of it.
		if _, err := src.lock(ctx, tx); err != nil {
			return stepResult{}, err
		}
		src.log.Info("full sync started")
		if err := queries.BeginFullSync(ctx, src.info.Name); err != nil {
			return stepResult{}, err
		}
		return stepResult{again: true}, queries.StartSyncRequests(ctx, dbgen.StartSyncRequestsParams{Source: src.info.Name, IsFull: true})
	default:
		began := time.Now()
		finish := dbgen.FinishDeltaParams{Name: src.info.Name, StartedAt: &stored.Now, MetRequest: due[position].RequestedAt}
		if err := pgx.BeginFunc(ctx, tx, func(attempt pgx.Tx) error { return e.delta(ctx, attempt, src, finish) }); err != nil {
			return e.failSync(ctx, tx, src, SyncDelta, err)
		}
		return stepResult{again: true, committed: func() {
			e.config.Observer.SyncEnded(src.info.Name, SyncDelta, true)
			e.recordTimings(ctx, src, SyncDelta, time.Since(began).Seconds())
		}}, nil
	}
}

// delta commits the source's new position together with the keys that it covers.
func (e *Engine) delta(ctx context.Context, tx pgx.Tx, src *managed, finish dbgen.FinishDeltaParams) error {
	readCtx, cancel := context.WithTimeout(ctx, deltaTimeout)
	defer cancel()
	// Outside the transaction, so that sync_jobs shows them as running.
	if err := dbgen.New(e.config.Pool).StartSyncRequests(readCtx, dbgen.StartSyncRequestsParams{Source: src.info.Name}); err != nil {
		return err
	}
	changes, err := guarded(src, func() (source.Changes, error) { return src.puller.Delta(readCtx, store.NewMirror(tx, src.puller)) })
	if err != nil {
		return err
	}
	if _, err := e.apply(ctx, tx, src, changes, origin{}); err != nil {
		return err
	}
	queries := dbgen.New(tx)
	if err := queries.FinishDelta(ctx, finish); err != nil || changes.NeedsFull {
		return err
	}
	return queries.EndSyncRequests(ctx, src.info.Name)
}

// failSync records why a sync failed and backs it off.
func (e *Engine) failSync(ctx context.Context, tx pgx.Tx, src *managed, kind string, cause error) (stepResult, error) {
	if ctx.Err() != nil || errors.Is(cause, ErrSuperseded) {
		return stepResult{}, cause
	}
	e.config.Observer.SyncEnded(src.info.Name, kind, false)
	src.log.Warn(kind+" sync failed; it will be retried", "error", cause)
	queries, reason := dbgen.New(tx), storableText(cause.Error())
	err := queries.FailSync(ctx, dbgen.FailSyncParams{Name: src.info.Name, Error: reason})
	if err == nil {
		err = queries.FailSyncRequests(ctx, dbgen.FailSyncRequestsParams{Source: src.info.Name, Error: reason})
	}
	if err != nil {
		return stepResult{}, fmt.Errorf("record a failed sync: %w", err)
	}
	return stepResult{failure: errors.New(reason)}, nil
}
