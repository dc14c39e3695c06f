package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/pause"
)

const (
	awaitEvery = 100 * time.Millisecond
	// awaitTries is how often a sync may fail before a person who waits is told.
	awaitTries = 3
)

// Progress is how far a sync has come. Total is zero where it is not known.
type Progress struct {
	Phase       string
	Done, Total int64
}

// AwaitSync returns when the source's requested sync has finished, on any instance, with all that
// follows from it: the keys that it found, the keys that their look-ups marked, and a full sync
// that one of them asked for. It gives up when any of these keeps failing. report may be nil.
func AwaitSync(ctx context.Context, db dbgen.DBTX, name string, report func(Progress)) error {
	if report == nil {
		report = func(Progress) {}
	}
	waiter := syncWaiter{queries: dbgen.New(db), name: name, report: report}
	for {
		before, err := waiter.awaitSteps(ctx)
		if err != nil {
			return err
		}
		if err := waiter.awaitKeys(ctx); err != nil {
			return err
		}
		after, err := waiter.progress(ctx)
		if err != nil || !after.FullOwed && after.FullSyncedAt.Equal(*before.FullSyncedAt) {
			return err
		}
	}
}

type syncWaiter struct {
	queries *dbgen.Queries
	name    string
	report  func(Progress)
}

func (w syncWaiter) progress(ctx context.Context) (dbgen.SyncProgressRow, error) {
	row, err := w.queries.SyncProgress(ctx, w.name)
	if err != nil {
		return row, fmt.Errorf("read the progress of %s: %w", w.name, err)
	}
	return row, nil
}

func (w syncWaiter) stopped() error {
	return refusal{kind: ErrCannotSync, message: "source " + w.name + " is paused or disabled"}
}

// awaitSteps returns the source's row once no sync is owed or running.
func (w syncWaiter) awaitSteps(ctx context.Context) (dbgen.SyncProgressRow, error) {
	for earlierFailures := int32(-1); ; {
		row, err := w.progress(ctx)
		if earlierFailures < 0 {
			earlierFailures = row.Failures
		}
		switch {
		case err != nil || !row.FullOwed && !row.DeltaOwed:
			return row, err
		case row.Paused || !row.Enabled:
			return row, w.stopped()
		case row.Failures >= awaitTries && row.Failures > earlierFailures:
			return row, fmt.Errorf("source %s: %s", w.name, row.LastError)
		}
		w.report(Progress{Phase: row.Phase, Done: row.ProgressDone, Total: row.ProgressTotal})
		if err := pause.For(ctx, awaitEvery); err != nil {
			return row, err
		}
	}
}

// awaitKeys waits for the keys that are pending now and for those that they lead to, but not for later webhooks.
func (w syncWaiter) awaitKeys(ctx context.Context) error {
	through, err := w.queries.NextMark(ctx)
	if err != nil {
		return fmt.Errorf("read the pending keys of %s: %w", w.name, err)
	}
	for total := int64(0); ; {
		owed, err := w.queries.KeysOwed(ctx, dbgen.KeysOwedParams{Source: w.name, Through: through})
		switch {
		case err != nil:
			return fmt.Errorf("read the pending keys of %s: %w", w.name, err)
		case owed.Waiting == 0 && owed.Failing > 0:
			return fmt.Errorf("source %s: %d entities could not be read: %s", w.name, owed.Failing, owed.LastError)
		case owed.Waiting == 0:
			return nil
		case owed.Stopped:
			return w.stopped()
		}
		total = max(total, owed.Waiting)
		w.report(Progress{Phase: "looking up changes", Done: total - owed.Waiting, Total: total})
		if err := pause.For(ctx, awaitEvery); err != nil {
			return err
		}
	}
}
