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

// fullStep runs one step of a full sync. A failed step keeps its checkpoint and nothing else.
func (e *Engine) fullStep(ctx context.Context, tx pgx.Tx, src *managed, stored storedSource) (stepResult, error) {
	var step source.Step
	var current *run
	var merged store.Merged
	began := time.Now()
	failure := pgx.BeginFunc(ctx, tx, func(attempt pgx.Tx) (err error) {
		current = &run{Staging: store.NewStaging(store.NewMirror(attempt, src.puller)), engine: e, src: src, stored: stored}
		if step, err = guarded(src, func() (source.Step, error) { return src.puller.Full(ctx, current) }); err != nil {
			return err
		}
		if step.Done {
			if merged, err = current.merge(ctx, attempt); err != nil {
				return err
			}
			for _, key := range merged.Unsettled {
				step.Changes.Marks = append(step.Changes.Marks, source.Hint{Key: key, Sweep: true})
			}
		}
		result, err := e.apply(ctx, attempt, src, step.Changes, origin{})
		current.changes += merged.Changes + result.count
		return err
	})
	if current == nil || ctx.Err() != nil {
		return stepResult{}, failure
	}

	queries := dbgen.New(tx)
	err := queries.SaveStep(ctx, dbgen.SaveStepParams{
		Name: src.info.Name, Run: stored.RunStartedAt, Checkpoint: step.Checkpoint, Changes: current.changes, WaitSeconds: step.Wait.Seconds(),
	})
	switch {
	case err != nil:
		return stepResult{}, fmt.Errorf("save the sync's place: %w", err)
	case failure != nil:
		return e.failSync(ctx, tx, src, SyncFull, failure)
	case !step.Done:
		return stepResult{again: true, wait: step.Wait}, nil
	}

	if err := finishFullSync(ctx, queries, src.info.Name); err != nil {
		return stepResult{}, fmt.Errorf("finish the sync: %w", err)
	}
	finished := func() {
		e.config.Observer.SyncEnded(src.info.Name, SyncFull, true)
		src.log.Info("full sync finished", "changes", current.changes,
			"took", (stored.Now.Sub(*stored.RunStartedAt) + time.Since(began)).Round(time.Millisecond),
			"last_step", time.Since(began).Round(time.Millisecond),
			"numbering_lock", time.Since(merged.LockedAt).Round(time.Millisecond))
		for _, warning := range step.Changes.Warnings {
			src.log.Warn(warning)
		}
	}
	return stepResult{again: true, committed: finished}, src.saveProfile(ctx, tx)
}

func (r *run) merge(ctx context.Context, tx pgx.Tx) (store.Merged, error) {
	r.Progress(ctx, "merging", 0, 0)
	if err := r.Prepare(ctx); err != nil {
		return store.Merged{}, err
	}
	latest, err := r.src.lock(ctx, tx)
	if err != nil {
		return store.Merged{}, err
	}
	if latest.RunStartedAt == nil || !latest.RunStartedAt.Equal(*r.stored.RunStartedAt) {
		return store.Merged{}, ErrSuperseded
	}
	// What was stored under other settings may be hidden now, so doubt cannot keep it.
	return r.Merge(ctx, !latest.Withheld)
}

func finishFullSync(ctx context.Context, queries *dbgen.Queries, name string) error {
	if err := queries.DropCoveredStockKeys(ctx, name); err != nil {
		return err
	}
	if err := queries.FinishFullSync(ctx, name); err != nil {
		return err
	}
	return queries.EndSyncRequests(ctx, name)
}
