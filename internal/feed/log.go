// Package feed reads the change log: nodes and deletions in the order of their
// numbers. A reader that follows its cursor ends equal to nodes, or gets ErrResync.
package feed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// WithheldCode accompanies ErrWithheld on the wire. GraphQL reads use the same code.
const WithheldCode = "SOURCE_NOT_READY"

var (
	// ErrResync means that the log cannot bring a reader up to date from its position.
	ErrResync = errors.New("load everything again")
	// ErrWithheld means that stored nodes may show more than is now allowed, or
	// that a follower has no copy yet. Positions stay valid meanwhile.
	ErrWithheld = errors.New("the feed is withheld until a source has finished its full sync: try again later")

	errPurged  = fmt.Errorf("the deletion log no longer covers this position: %w", ErrResync)
	errForeign = fmt.Errorf("this position is older than the log, belongs to another database, or was undone by a restore: %w", ErrResync)
)

// Straight after a bulk load the statistics are stale, and a plan that sorts
// would read the whole table for every page.
const beginSnapshot = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL enable_sort = off; SET LOCAL jit = off`

// Log is the change log of one database.
type Log struct {
	pool *pgxpool.Pool
	cfg  *config.Config
}

// NewLog returns a reader of the log. It is withheld while any source holds more than cfg allows, even one that
// queries leave out, since a reader whose cursor had passed over that source's nodes would never get them.
func NewLog(pool *pgxpool.Pool, cfg *config.Config) *Log { return &Log{pool: pool, cfg: cfg} }

// Snapshot is the log at one version.
type Snapshot struct {
	Version store.Version
	// Queries see the same version.
	Queries *dbgen.Queries
	horizon int64
}

// View calls read with a snapshot, which holds a connection: never wait for a client inside.
func (l *Log) View(ctx context.Context, read func(*Snapshot) error) error {
	return pgx.BeginTxFunc(ctx, l.pool, pgx.TxOptions{BeginQuery: beginSnapshot}, func(tx pgx.Tx) error {
		queries := dbgen.New(tx)
		state, err := queries.FeedState(ctx)
		if err != nil {
			return fmt.Errorf("read the state of the log: %w", err)
		}
		var profiles []model.Profile
		if err := json.Unmarshal(state.Profiles, &profiles); err != nil {
			return fmt.Errorf("decode the profiles: %w", err)
		}
		if slices.ContainsFunc(l.cfg.Serving(profiles), func(profile model.Profile) bool { return profile.Withheld }) {
			return ErrWithheld
		}
		version := store.Version{Seq: state.Seq, At: state.CommittedAt}
		return read(&Snapshot{Version: version, Queries: queries, horizon: state.Horizon})
	})
}

// Head returns the cursor of a reader that wants only what happens from now on.
func (l *Log) Head(ctx context.Context) (Cursor, error) {
	version, err := store.CurrentVersion(ctx, l.pool)
	return At(version), err
}

// Read checks a cursor and returns up to limit changes after it. No types means all.
func (l *Log) Read(ctx context.Context, from Cursor, types []string, limit int) (page Page, err error) {
	err = l.View(ctx, func(snapshot *Snapshot) error {
		if err := snapshot.Check(ctx, from); err != nil {
			return err
		}
		page, err = snapshot.page(ctx, from, types, limit)
		return err
	})
	return page, err
}

// Beginning returns the cursor of a reader that has nothing.
func (s *Snapshot) Beginning() Cursor { return Cursor{Seen: s.Version, Floor: s.Version.Seq} }

// Check returns ErrResync unless the log holds every change after the cursor.
func (s *Snapshot) Check(ctx context.Context, cursor Cursor) error {
	if cursor.deletionsAfter() < s.horizon {
		return errPurged
	}
	if cursor.Seen.Equal(s.Version) {
		return nil
	}
	known, err := s.Queries.FeedHasCommit(ctx, dbgen.FeedHasCommitParams{Seq: cursor.Seen.Seq, CommittedAt: cursor.Seen.At})
	if err != nil {
		return fmt.Errorf("check a cursor: %w", err)
	}
	if !known {
		return errForeign
	}
	return nil
}
