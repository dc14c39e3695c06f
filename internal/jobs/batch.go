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
	// While sweep keys wait for the upstream's budget, new webhook keys are looked for this often.
	budgetCheck = 200 * time.Millisecond
)

// recheckAfter gives the waits before a webhook's key is read again, since reads can lag the webhook.
func recheckAfter() []time.Duration {
	return []time.Duration{2 * time.Second, 10 * time.Second, time.Minute}
}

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
	var parsed bool
	var takenAt time.Time
	err = store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
		batch = nil
		if _, err := src.lock(ctx, tx); err != nil {
			return err
		}
		var err error
		// Committed alone, or webhooks for these keys would wait for the upstream read.
		if parsed, err = src.parseTypedKeys(ctx, tx); err != nil || parsed {
			return err
		}
		if batch, wait, err = e.nextBatch(ctx, tx, src); err != nil || len(batch) == 0 {
			return err
		}
		takenAt = time.Now()
		keys := make([]source.Key, len(batch))
		for i, pending := range batch {
			keys[i] = keyOf(pending)
		}
		var result applied
		if changes, result, err = e.lookUp(ctx, tx, src, keys); err != nil {
			return err
		}
		return src.settle(ctx, tx, batch, changes, result)
	})
	if err == nil {
		e.observeBatch(src, batch, changes, time.Since(takenAt))
		if changes.NeedsFull {
			e.wakeUps.nudge(syncArgs{subject{src.info.Name}})
		}
		return parsed || len(batch) > 0, wait, nil
	}
	if len(batch) == 0 || ctx.Err() != nil {
		return false, 0, err
	}
	// Ending the job leaves a second before the next batch tries an upstream that may be down.
	failed := source.Changes{Failed: map[source.Key]error{}}
	for _, pending := range batch {
		failed.Failed[keyOf(pending)] = err
	}
	return false, 0, store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error { return src.settle(ctx, tx, batch, failed, applied{}) })
}

func (e *Engine) observeBatch(src *managed, batch []dbgen.DueKeysRow, changes source.Changes, took time.Duration) {
	for _, pending := range batch {
		if pending.Webhook && pending.Rechecks == 0 && changes.Failed[keyOf(pending)] == nil {
			e.config.Observer.WebhookApplied(src.info.Name, time.Duration(pending.WaitedSeconds*float64(time.Second))+took)
		}
	}
}

func keyOf(pending dbgen.DueKeysRow) source.Key {
	return source.Key{Kind: pending.Kind, ID: pending.Key}
}

// nextBatch returns due keys of one rank, or else how long to wait for some. Keys
// that have failed go in smaller batches each time, so that one bad key ends up alone.
func (e *Engine) nextBatch(ctx context.Context, tx pgx.Tx, src *managed) ([]dbgen.DueKeysRow, time.Duration, error) {
	queries := dbgen.New(tx)
	seconds, err := queries.DebounceLeft(ctx, dbgen.DebounceLeftParams{
		Source: src.info.Name, DebounceSeconds: e.config.Debounce.Seconds(), MaxWaitSeconds: e.config.MaxWait.Seconds(),
	})
	if err != nil {
		return nil, 0, fmt.Errorf("read the debounce: %w", err)
	}
	debounceLeft := time.Duration(seconds * float64(time.Second))
	due, err := queries.DueKeys(ctx, dbgen.DueKeysParams{
		Source: src.info.Name, Debounced: debounceLeft == 0, BatchSize: int32(src.info.BatchSize),
	})
	if err != nil {
		return nil, 0, fmt.Errorf("read pending keys: %w", err)
	}
	if len(due) == 0 {
		return nil, debounceLeft, nil
	}
	first := due[0]
	if paced, ok := src.puller.(source.Paced); ok && first.Sweep && paced.SpareIn() > 0 {
		return nil, min(budgetCheck, cmp.Or(debounceLeft, budgetCheck)), nil
	}
	due = slices.DeleteFunc(due, func(key dbgen.DueKeysRow) bool {
		return key.Kind == "" || key.Sweep != first.Sweep || key.Failures != first.Failures
	})
	size := max(1, src.info.BatchSize>>(2*first.Failures))
	return due[:min(size, len(due))], debounceLeft, nil
}

// lookUp reads keys upstream and applies the reply. The caller holds the source's lock.
func (e *Engine) lookUp(ctx context.Context, tx pgx.Tx, src *managed, keys []source.Key) (source.Changes, applied, error) {
	readCtx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	changes, err := guarded(src, func() (source.Changes, error) {
		return src.puller.Lookup(readCtx, store.NewMirror(tx, src.puller), keys)
	})
	if err != nil {
		return changes, applied{}, err
	}
	result, err := e.apply(ctx, tx, src, changes)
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

// settle clears the keys that are done, and schedules the rest.
func (m *managed) settle(ctx context.Context, tx pgx.Tx, batch []dbgen.DueKeysRow, changes source.Changes, result applied) error {
	updatedAt := make(map[source.Key]time.Time, len(changes.Entities))
	for _, entity := range changes.Entities {
		updatedAt[entity.Key] = entity.UpdatedAt
	}
	params := dbgen.SettleKeysParams{Source: m.info.Name}
	var failures []error
	for _, pending := range batch {
		key := keyOf(pending)
		problem := ""
		if err := changes.Failed[key]; err != nil {
			problem = storableText(err.Error())
			failures = append(failures, err)
		}
		if alias, ok := changes.Aliases[key]; ok {
			key = alias
		}
		params.Kinds = append(params.Kinds, pending.Kind)
		params.Keys = append(params.Keys, pending.Key)
		params.Marks = append(params.Marks, pending.Mark)
		params.Errors = append(params.Errors, problem)
		params.RecheckSeconds = append(params.RecheckSeconds, recheckIn(pending, result.entities[key], updatedAt[key]).Seconds())
	}
	if len(failures) > 0 {
		m.log.Warn("look-up failed; it will be retried", "keys", len(failures), "error", failures[0])
	}
	if err := dbgen.New(tx).SettleKeys(ctx, params); err != nil {
		return fmt.Errorf("settle pending keys: %w", err)
	}
	return nil
}

// recheckIn returns zero if the read can be trusted to include the hinted change.
func recheckIn(pending dbgen.DueKeysRow, changed bool, updatedAt time.Time) time.Duration {
	waits := recheckAfter()
	older := pending.HintedAt != nil && !updatedAt.IsZero() && updatedAt.Before(pending.HintedAt.Truncate(time.Second))
	lagged := older || pending.Webhook && !changed
	if !lagged || int(pending.Rechecks) >= len(waits) {
		return 0
	}
	return waits[pending.Rechecks]
}

// parseTypedKeys turns what operators gave udl_refresh into keys.
func (m *managed) parseTypedKeys(ctx context.Context, tx pgx.Tx) (found bool, err error) {
	typed, err := dbgen.New(tx).TakeTypedKeys(ctx, m.info.Name)
	if err != nil {
		return false, fmt.Errorf("read requested refreshes: %w", err)
	}
	var hints []source.Hint
	var problems error
	for _, text := range typed {
		if key, err := m.puller.ParseKey(text); err != nil {
			problems = errors.Join(problems, fmt.Errorf("udl_refresh: %w", err))
		} else {
			hints = append(hints, source.Hint{Key: key})
		}
	}
	if problems != nil {
		if err := m.report(ctx, tx, problems); err != nil {
			return false, err
		}
	}
	return len(typed) > 0, markPending(ctx, tx, m.info.Name, hints, false)
}
