package follow

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// Result describes one catch-up.
type Result struct {
	// Loaded is set when everything was fetched, and not only the changes.
	Loaded bool
	// Fetched counts the entries downloaded, and Changed the rows that they altered.
	Fetched int64
	Changed int64
}

// Sync brings the copy up to date, a small difference in one transaction and a large one in slices.
// It first writes the slices that an earlier call left. With full it loads everything.
func (f *Follower) Sync(ctx context.Context, full bool) (total Result, err error) {
	if f.reporter != nil {
		defer f.reporter.Done()
	}
	for downloaded, queued := false, false; err == nil && (queued || !downloaded); {
		var run catchUp
		err = store.Write(ctx, f.pool, func(tx pgx.Tx) error {
			run = catchUp{Follower: f, tx: tx, queries: dbgen.New(tx), forced: full}
			return run.do(ctx, !downloaded)
		})
		downloaded, queued = downloaded || run.cursor != "", run.queued
		total = Result{Loaded: total.Loaded || run.Loaded, Fetched: total.Fetched + run.Fetched, Changed: total.Changed + run.Changed}
	}
	if err == nil && total.Changed > 0 {
		err = store.Write(ctx, f.pool, func(tx pgx.Tx) error { return dbgen.New(tx).AnalyzeChanged(ctx) })
	}
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, dbgen.New(f.pool).SaveFollowerError(ctx, model.CleanText(err.Error())))
	}
	return total, err
}

// catchUp is one transaction of Sync.
type catchUp struct {
	*Follower
	Result
	tx      pgx.Tx
	queries *dbgen.Queries
	forced  bool
	// cursor is set by a download.
	cursor string
	// queued means that slices are left.
	queued bool
}

func (c *catchUp) do(ctx context.Context, mayDownload bool) error {
	if err := c.queries.LockFollower(ctx); err != nil {
		return err
	}
	if err := refuseOwnSources(ctx, c.queries); err != nil {
		return err
	}
	state, err := c.queries.FollowerState(ctx)
	if err != nil {
		return fmt.Errorf("read the follower's position: %w", err)
	}
	if state.Written < state.Slices {
		if err := c.queries.AnalyzeGrown(ctx, growthBetweenSlices); err != nil {
			return fmt.Errorf("renew the statistics: %w", err)
		}
		return c.writeSlice(ctx, state)
	} else if !mayDownload {
		return nil
	}
	c.Loaded = c.forced || state.Edited || state.FeedCursor == ""
	err = c.download(ctx, state)
	if errors.Is(err, feed.ErrResync) && !c.Loaded {
		c.logger.Info("the remote's log does not cover this copy; loading everything again")
		c.Loaded = true
		err = c.download(ctx, state)
	}
	if err != nil {
		return err
	}
	return c.queue(ctx)
}

func (c *catchUp) download(ctx context.Context, state dbgen.FollowerStateRow) error {
	if c.Loaded || state.LastError != "" {
		if err := c.vetRemote(ctx); err != nil {
			return err
		}
	}
	query := url.Values{}
	if !c.Loaded {
		query.Set("cursor", state.FeedCursor)
	}
	return c.remote.fetch(ctx, query, func(d *document) error {
		err := c.stage(ctx, d)
		c.cursor = d.cursor
		return err
	})
}

// vetRemote saves downloading what would be refused, or would replace a whole catalogue by one still being synced.
func (c *catchUp) vetRemote(ctx context.Context) error {
	theirs, err := c.remote.profiles(ctx)
	if err != nil {
		return err
	}
	if err := c.refuseForbidden(theirs); err != nil {
		return err
	}
	if !c.Loaded || c.forced {
		return nil
	}
	ours, err := store.Profiles(ctx, c.tx)
	if err != nil {
		return err
	}
	return refuseUnready(ours, theirs)
}

func refuseUnready(ours, theirs []model.Profile) error {
	ready := map[string]bool{}
	for _, profile := range ours {
		ready[profile.Name] = profile.Ready
	}
	for _, profile := range theirs {
		if ready[profile.Name] && !profile.Ready && !profile.Partial {
			return fmt.Errorf("the remote has not finished its first sync of %s, so the present copy is kept until it has", profile.Name)
		}
	}
	return nil
}

// stage copies the document into a temporary table, which an idle poll does without.
func (c *catchUp) stage(ctx context.Context, d *document) error {
	next, readErr := d.next()
	if errors.Is(readErr, errEnd) && !c.Loaded {
		return nil
	}
	if _, err := c.tx.Exec(ctx, db.FollowerStaging); err != nil {
		return fmt.Errorf("create the staging table: %w", err)
	}
	columns := []string{"id", "type", "source", "scope", "entity", "digest", "node"}
	_, err := c.tx.CopyFrom(ctx, pgx.Identifier{"followed_changes"}, columns, pgx.CopyFromFunc(func() (row []any, _ error) {
		if readErr == nil {
			row = []any{next.ID, next.Type, next.Owner, next.Scope, next.Entity, next.ContentDigest, []byte(next.node)}
			c.count(d.total)
			next, readErr = d.next()
		}
		return row, nil
	}))
	if err != nil {
		return fmt.Errorf("stage the changes: %w", err)
	}
	if !errors.Is(readErr, errEnd) {
		return readErr
	}
	return nil
}

func (c *catchUp) count(total int64) {
	const reportEvery = 100
	if c.Fetched++; c.Fetched%reportEvery == 0 {
		c.report("downloading", max(total, c.Fetched))
	}
}

func (c *catchUp) report(phase string, total int64) {
	if c.Loaded && c.reporter != nil {
		c.reporter.Update(placeholder.Name, phase, c.Fetched, total)
	}
}
