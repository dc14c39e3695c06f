package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/pause"
)

// The refusals of RequestSync and RequestRefresh.
var (
	ErrUnknownSource = errors.New("unknown source")
	ErrCannotSync    = errors.New("the source cannot sync")
	ErrBadEntity     = errors.New("not an upstream id")
)

const (
	awaitEvery = 100 * time.Millisecond
	// awaitTries is how often a sync or a key may fail before a person who waits is told.
	awaitTries = 3
)

// refusal carries the database's wording under one of the errors above.
type refusal struct {
	kind    error
	message string
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

// RequestSync does what udl_resync does, and returns the job's id.
func RequestSync(ctx context.Context, db dbgen.DBTX, name string, full bool) (int64, error) {
	mode := "delta"
	if full {
		mode = "full"
	}
	id, err := dbgen.New(db).RequestSync(ctx, dbgen.RequestSyncParams{Name: storableText(name), Mode: mode})
	return queued(name, id, err)
}

// RequestRefresh does what udl_refresh does, and returns the job's id.
func RequestRefresh(ctx context.Context, db dbgen.DBTX, name, entity string) (int64, error) {
	id, err := dbgen.New(db).RequestRefresh(ctx, dbgen.RequestRefreshParams{Name: storableText(name), Entity: storableText(entity)})
	return queued(name, id, err)
}

// CheckEntity refuses what a source of this instance could not look up. udl_refresh learns that only in its job.
func (e *Engine) CheckEntity(name, entity string) error {
	if !e.pulls(name) {
		return nil
	}
	if _, err := e.sources[name].puller.ParseKey(strings.TrimSpace(entity)); err != nil {
		return refusal{kind: ErrBadEntity, message: err.Error()}
	}
	return nil
}

func queued(name string, id int64, err error) (int64, error) {
	var pgErr *pgconn.PgError
	switch {
	case err == nil:
		return id, nil
	case errors.As(err, &pgErr) && pgErr.Code == "P0002": // no_data_found
		return 0, refusal{kind: ErrUnknownSource, message: pgErr.Message}
	case errors.As(err, &pgErr) && pgErr.Code == "55000": // object_not_in_prerequisite_state
		return 0, refusal{kind: ErrCannotSync, message: pgErr.Message}
	case errors.As(err, &pgErr) && pgErr.Code == "22023": // invalid_parameter_value
		return 0, refusal{kind: ErrBadEntity, message: pgErr.Message}
	default:
		return 0, fmt.Errorf("request a sync of %s: %w", name, err)
	}
}

// Progress is how far a sync has come. Total is zero where it is not known.
type Progress struct {
	Phase       string
	Done, Total int64
}

// AwaitSync returns when the source's requested sync has finished, on any
// instance, and the keys that it found have been looked up. It gives up when
// either keeps failing. report may be nil.
func AwaitSync(ctx context.Context, db dbgen.DBTX, name string, report func(Progress)) error {
	if report == nil {
		report = func(Progress) {}
	}
	queries := dbgen.New(db)
	finishedAt, err := awaitSteps(ctx, queries, name, report)
	if err != nil {
		return err
	}
	for total := int64(0); ; {
		owed, err := queries.KeysOwed(ctx, dbgen.KeysOwedParams{Source: name, MarkedBy: finishedAt, Tries: awaitTries})
		if err != nil {
			return fmt.Errorf("read the pending keys of %s: %w", name, err)
		}
		if owed.Waiting == 0 && owed.Failing > 0 {
			return fmt.Errorf("source %s: %d entities could not be read: %s", name, owed.Failing, owed.LastError)
		}
		if owed.Waiting == 0 {
			return nil
		}
		total = max(total, owed.Waiting)
		report(Progress{Phase: "looking up changes", Done: total - owed.Waiting, Total: total})
		if err := pause.For(ctx, awaitEvery); err != nil {
			return err
		}
	}
}

func awaitSteps(ctx context.Context, queries *dbgen.Queries, name string, report func(Progress)) (time.Time, error) {
	for earlierFailures := int32(-1); ; {
		row, err := queries.SyncProgress(ctx, name)
		if err != nil {
			return time.Time{}, fmt.Errorf("read the progress of %s: %w", name, err)
		}
		if earlierFailures < 0 {
			earlierFailures = row.Failures
		}
		switch {
		case row.Finished:
			return row.Now, nil
		case row.Paused || !row.Enabled:
			return time.Time{}, refusal{kind: ErrCannotSync, message: "source " + name + " is paused or disabled"}
		case row.Failures >= awaitTries && row.Failures > earlierFailures:
			return time.Time{}, fmt.Errorf("source %s: %s", name, row.LastError)
		}
		report(Progress{Phase: row.Phase, Done: row.ProgressDone, Total: row.ProgressTotal})
		if err := pause.For(ctx, awaitEvery); err != nil {
			return time.Time{}, err
		}
	}
}
