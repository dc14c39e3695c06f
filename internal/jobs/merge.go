package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// A table's statistics are renewed when it has grown by these factors: between two slices, and before the source is served.
const (
	growthWhileMerging = 3
	growthWhenMerged   = 1
)

// The statistics taken between slices only have to plan the next ones, so a small sample will do.
const smallSamples = "SET LOCAL default_statistics_target = 5"

// mergeStep writes one slice. Look-ups and other writers take their turn between two.
func (e *Engine) mergeStep(ctx context.Context, tx pgx.Tx, src *managed, stored storedSource, merge store.Merge) (stepResult, error) {
	queries := dbgen.New(tx)
	if _, err := tx.Exec(ctx, smallSamples); err != nil {
		return stepResult{}, err
	}
	if err := queries.AnalyzeGrown(ctx, growthWhileMerging); err != nil {
		return stepResult{}, fmt.Errorf("renew the statistics: %w", err)
	}
	if err := src.lockRun(ctx, tx, stored); err != nil {
		return stepResult{}, err
	}
	indexLater := merge.Slices > 1 && !stored.isReady()
	if indexLater {
		if err := queries.IndexLater(ctx); err != nil {
			return stepResult{}, err
		}
	}
	began := time.Now()
	failure := pgx.BeginFunc(ctx, tx, func(pgx.Tx) error {
		changed, err := guarded(src, func() (int, error) { return merge.WriteSlice(ctx) })
		if err == nil {
			// An empty slice has not taken it yet, and it comes before any row.
			err = queries.LockNumbering(ctx)
		}
		if err == nil && merge.Written == merge.Slices && !merge.Coverage.IsZero() {
			err = src.saveCoverage(ctx, tx, merge.Coverage)
		}
		if err != nil {
			return err
		}
		return queries.SaveSlice(ctx, dbgen.SaveSliceParams{
			Name: src.info.Name, Changes: int64(changed), Done: int64(merge.Written), Total: int64(merge.Slices),
		})
	})
	src.longestSlice = max(src.longestSlice, time.Since(began))
	switch {
	case failure == nil && merge.Slices > 1:
		return stepResult{again: true, unindexed: indexLater && merge.Written < merge.Slices}, nil
	case failure == nil:
		// A small difference and the end of its sync are one transaction.
		if err := src.markUnsettled(ctx, tx, merge); err != nil {
			return stepResult{}, err
		}
		return e.finishFull(ctx, tx, src, stored, merge)
	}
	// The queue itself may be at fault, so the next attempt repeats the source's last step. It finds less that differs.
	if err := store.NewMirror(tx, src.puller).DropMerge(ctx); err != nil {
		return stepResult{}, errors.Join(failure, err)
	}
	return e.failSync(ctx, tx, src, SyncFull, fmt.Errorf("merge: %w", failure))
}

// afterSlices does the slow part of ending a large merge before it takes a lock.
func (e *Engine) afterSlices(ctx context.Context, tx pgx.Tx, src *managed, stored storedSource, merge store.Merge) (stepResult, error) {
	if err := e.indexQueued(ctx, src); err != nil {
		return e.failSync(ctx, tx, src, SyncFull, err)
	}
	if err := dbgen.New(tx).AnalyzeGrown(ctx, growthWhenMerged); err != nil {
		return stepResult{}, fmt.Errorf("renew the statistics: %w", err)
	}
	// Committed alone, or webhooks for these keys would wait for the locks too.
	if err := store.Write(ctx, e.config.Pool, func(alone pgx.Tx) error { return src.markUnsettled(ctx, alone, merge) }); err != nil {
		return stepResult{}, err
	}
	return e.finishFull(ctx, tx, src, stored, merge)
}

func (m *managed) markUnsettled(ctx context.Context, tx pgx.Tx, merge store.Merge) error {
	unsettled, err := merge.Unsettled(ctx)
	if err != nil {
		return err
	}
	return markPending(ctx, tx, m.info.Name, sweeps(unsettled), origin{})
}

// finishFull ends a full sync whose slices are all written, and makes the source ready.
func (e *Engine) finishFull(ctx context.Context, tx pgx.Tx, src *managed, stored storedSource, merge store.Merge) (stepResult, error) {
	if waiting, err := src.awaitsPostponed(ctx, tx, stored); waiting || err != nil {
		return stepResult{again: true, wait: dispatchEvery}, err
	}
	changes, err := src.closeRun(ctx, tx, stored)
	if err != nil {
		return stepResult{}, fmt.Errorf("finish the sync: %w", err)
	}
	return stepResult{again: true, committed: func() {
		e.config.Observer.SyncEnded(src.info.Name, SyncFull, true)
		took := stored.Now.Sub(*stored.RunStartedAt) + time.Since(stored.readAt)
		e.recordTimings(ctx, src, SyncFull, took.Seconds())
		src.log.Info("full sync finished", "changes", changes, "slices", merge.Slices,
			"took", took.Round(time.Millisecond),
			"last_step", time.Since(cmp.Or(src.lastStepBegan, time.Now())).Round(time.Millisecond),
			"numbering_lock", src.longestSlice.Round(time.Millisecond))
	}}, nil
}

func (m *managed) closeRun(ctx context.Context, tx pgx.Tx, stored storedSource) (changes int64, err error) {
	queries := dbgen.New(tx)
	if err := m.lockRun(ctx, tx, stored); err != nil {
		return 0, err
	}
	if err := store.NewMirror(tx, m.puller).DropMerge(ctx); err != nil {
		return 0, err
	}
	// Taken before the rows that webhooks write too.
	if err := queries.LockNumbering(ctx); err != nil {
		return 0, err
	}
	if err := queries.DropCoveredKeys(ctx, m.info.Name); err != nil {
		return 0, err
	}
	if changes, err = queries.FinishFullSync(ctx, m.info.Name); err != nil {
		return 0, err
	}
	if err := queries.EndSyncRequests(ctx, m.info.Name); err != nil {
		return 0, err
	}
	return changes, m.saveProfile(ctx, tx)
}
