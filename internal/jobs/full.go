package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// A longer wait would be taken for the work of a clock that was ahead.
const longestStepWait = 5 * time.Minute

// fullStep runs one step of a full sync: one of the source's, or after its last, one of the merge.
func (e *Engine) fullStep(ctx context.Context, tx pgx.Tx, src *managed, stored storedSource) (stepResult, error) {
	merge, queued, err := store.NewMirror(tx, src.puller).Under(e.config.Catalog).QueuedMerge(ctx)
	switch {
	case err != nil:
		return stepResult{}, err
	case !queued:
		return e.sourceStep(ctx, tx, src, stored)
	case merge.Written < merge.Slices:
		return e.mergeStep(ctx, tx, src, stored, merge)
	default:
		return e.afterSlices(ctx, tx, src, stored, merge)
	}
}

// sourceStep calls the source. A failed step keeps its checkpoint and nothing else.
func (e *Engine) sourceStep(ctx context.Context, tx pgx.Tx, src *managed, stored storedSource) (stepResult, error) {
	var step source.Step
	var current *run
	src.lastStepBegan, src.longestSlice = time.Now(), 0
	failure := pgx.BeginFunc(ctx, tx, func(attempt pgx.Tx) (err error) {
		current = &run{Staging: store.NewStaging(store.NewMirror(attempt, src.puller)), engine: e, src: src, stored: stored}
		if step, err = guarded(src, func() (source.Step, error) { return src.puller.Full(ctx, current) }); err != nil {
			return err
		}
		if step.Done {
			if err := current.queueMerge(ctx, attempt, &step.Changes); err != nil {
				return err
			}
		}
		result, err := e.apply(ctx, attempt, src, step.Changes, origin{})
		current.changes += result.count
		return err
	})
	if current == nil || ctx.Err() != nil {
		return stepResult{}, failure
	}

	err := dbgen.New(tx).SaveStep(ctx, dbgen.SaveStepParams{
		Name: src.info.Name, Run: stored.RunStartedAt, Checkpoint: step.Checkpoint, Changes: current.changes,
		WaitSeconds: min(step.Wait, longestStepWait).Seconds(),
	})
	switch {
	case err != nil:
		return stepResult{}, fmt.Errorf("save the sync's place: %w", err)
	case failure != nil:
		return e.failSync(ctx, tx, src, SyncFull, failure)
	case step.Done:
		for _, warning := range step.Changes.Warnings {
			src.log.Warn(warning)
		}
	}
	return stepResult{again: true, wait: step.Wait}, nil
}

// queueMerge takes from changes what must wait for the merge, and returns with the source's lock held.
func (r *run) queueMerge(ctx context.Context, tx pgx.Tx, changes *source.Changes) error {
	r.Progress(ctx, "comparing", 0, 0)
	// What was stored under other settings may be hidden now, so doubt cannot keep it.
	unstorable, err := r.QueueMerge(ctx, store.MergeOptions{RunStartedAt: *r.stored.RunStartedAt, KeepMissing: !r.stored.Withheld, Coverage: changes.Coverage()})
	if err != nil {
		return err
	}
	changes.Locales, changes.Countries, changes.MissingScopes, changes.API = nil, nil, nil, ""
	changes.Marks = append(changes.Marks, sweeps(unstorable)...)
	return r.src.lockRun(ctx, tx, r.stored)
}

// lockRun takes the source's lock, unless a change of settings has ended the full sync.
func (m *managed) lockRun(ctx context.Context, tx pgx.Tx, stored storedSource) error {
	latest, err := m.lock(ctx, tx)
	if err == nil && (latest.RunStartedAt == nil || !latest.RunStartedAt.Equal(*stored.RunStartedAt)) {
		return ErrSuperseded
	}
	return err
}

func sweeps(keys []source.Key) []source.Hint {
	hints := make([]source.Hint, len(keys))
	for i, key := range keys {
		hints[i] = source.Hint{Key: key, Sweep: true}
	}
	return hints
}
