package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/riverqueue/river"

	"github.com/udl-go/udl/internal/dbgen"
)

// The refusals of RequestSync and RequestRefresh.
var (
	ErrUnknownSource = errors.New("unknown source")
	ErrCannotSync    = errors.New("the source cannot sync")
	ErrBadEntity     = errors.New("not an upstream id")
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

// requestOutcome keeps the River job that udl_resync returned open until its sync is done or has failed.
// Any other job ends as its work did.
func (e *Engine) requestOutcome(ctx context.Context, jobID int64, workErr error) error {
	request, err := dbgen.New(e.config.Pool).SyncJob(ctx, jobID)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return workErr
	case request.State == "done":
		return nil
	case request.State == "failed":
		return errors.New(request.Error)
	default:
		return river.JobSnooze(dispatchEvery)
	}
}
