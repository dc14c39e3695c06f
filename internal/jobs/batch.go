package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const (
	// lookupTimeout bounds how long one upstream read can hold the source's lock.
	lookupTimeout = 10 * time.Minute
	// batchJobSpan ends a job that a steady stream would keep alive. The next one carries on.
	batchJobSpan = 5 * time.Minute
)

// runBatches looks up pending keys until none is due. It waits out the
// debounce itself, because River's scheduler is slower than that.
func (e *Engine) runBatches(ctx context.Context, name string) error {
	if !e.pulls(name) {
		return nil
	}
	ctx = e.metered(ctx, name)
	for started := time.Now(); time.Since(started) < batchJobSpan; {
		worked, wait, err := e.runBatch(ctx, e.sources[name])
		if err != nil {
			return err
		}
		if worked {
			wait = 0
		} else if wait == 0 {
			return nil
		}
		// Keys that need no debounce may arrive during a long one.
		if !e.pause(ctx, min(wait, dispatchEvery)) {
			return nil
		}
	}
	e.wakeUps.nudge(batchArgs{subject{name}})
	return nil
}

func (e *Engine) runBatch(ctx context.Context, src *managed) (worked bool, wait time.Duration, err error) {
	var batch []dbgen.DueKeysRow
	var changes source.Changes
	var rearranged bool
	var takenAt time.Time
	err = store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
		batch = nil
		if _, err := src.lock(ctx, tx); err != nil {
			return err
		}
		var err error
		// Committed alone, or webhooks for these keys would wait for the upstream read.
		if rearranged, err = e.rearrangeKeys(ctx, tx, src); err != nil || rearranged {
			return err
		}
		if batch, wait, err = e.nextBatch(ctx, tx, src); err != nil || len(batch) == 0 {
			return err
		}
		if err := causeOf(batch).Set(ctx, tx); err != nil {
			return err
		}
		if isPostponed(batch[0]) {
			return e.resolvePostponed(ctx, tx, src, batch)
		}
		takenAt = time.Now()
		keys := make([]source.Key, len(batch))
		var from origin
		for i, pending := range batch {
			keys[i], from = keyOf(pending), from.including(pending.Cause)
		}
		var result applied
		if changes, result, err = e.lookUp(ctx, tx, src, keys, from); err != nil {
			return err
		}
		return src.settle(ctx, tx, batch, changes, result)
	})
	if err == nil {
		e.observeBatch(ctx, src, batch, changes, time.Since(takenAt))
		if changes.NeedsFull {
			e.wakeUps.nudge(syncArgs{subject{src.info.Name}})
		}
		return rearranged || len(batch) > 0, wait, nil
	}
	if len(batch) == 0 || ctx.Err() != nil {
		return false, 0, err
	}
	// Ending the job leaves a second before the next batch tries an upstream that may be down.
	failed := source.Changes{Failed: map[source.Key]error{}}
	for _, pending := range batch {
		failed.Failed[keyOf(pending)] = err
	}
	settleErr := store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error { return src.settle(ctx, tx, batch, failed, applied{}) })
	return false, 0, errors.Join(err, settleErr)
}

func (e *Engine) observeBatch(ctx context.Context, src *managed, batch []dbgen.DueKeysRow, changes source.Changes, took time.Duration) {
	var seconds []float64
	for _, pending := range batch {
		if pending.Webhook && pending.Rechecks == 0 && changes.Failed[keyOf(pending)] == nil {
			e.config.Observer.WebhookApplied(src.info.Name, time.Duration(pending.WaitedSeconds*float64(time.Second))+took)
			seconds = append(seconds, pending.WaitedSeconds+took.Seconds())
		}
	}
	e.recordTimings(ctx, src, webhookTiming, seconds...)
}

func causeOf(batch []dbgen.DueKeysRow) store.Cause {
	if slices.ContainsFunc(batch, func(pending dbgen.DueKeysRow) bool { return pending.Webhook }) {
		return store.Webhook
	}
	return store.Poll
}

func keyOf(pending dbgen.DueKeysRow) source.Key {
	return source.Key{Kind: pending.Kind, ID: pending.Key}
}

// lookUp reads keys upstream and applies the reply. The caller holds the source's lock.
func (e *Engine) lookUp(ctx context.Context, tx pgx.Tx, src *managed, keys []source.Key, from origin) (source.Changes, applied, error) {
	readCtx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	changes, err := guarded(src, func() (source.Changes, error) {
		return src.puller.Lookup(readCtx, store.NewMirror(tx, src.puller), keys)
	})
	if err != nil {
		return changes, applied{}, err
	}
	result, err := e.apply(ctx, tx, src, changes, from)
	if result.problem != nil {
		// Any of the keys may have led to the rejected message. The retries, in ever smaller batches, clear the rest.
		failed := make(map[source.Key]error, len(keys))
		for _, key := range keys {
			failed[key] = cmp.Or(changes.Failed[key], result.problem)
		}
		changes.Failed = failed
	}
	return changes, result, err
}

// guarded turns a connector's panic on one odd record into a failure that backs off.
func guarded[T any](src *managed, call func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			src.log.Error("the connector panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return call()
}
