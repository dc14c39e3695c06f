// Package follow keeps the local database equal to another UDL's, through its change feed.
package follow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// placeholder is the only profile until the first copy replaces it. It makes every read answer "not ready".
var placeholder = model.Profile{Name: "remote", Type: "remote", Withheld: true}

// Reporter shows how far a load of everything has come.
type Reporter interface {
	Update(subject, phase string, done, total int64)
	Done()
}

// Follower copies one remote. Any number of them may share a database.
type Follower struct {
	pool   *pgxpool.Pool
	remote *remote
	cfg    *config.Config
	logger *slog.Logger
	// reporter is nil until ShowProgress.
	reporter Reporter
}

// New returns a follower of cfg.Remote.URL. Call Register before anything else.
func New(pool *pgxpool.Pool, cfg *config.Config, logger *slog.Logger) *Follower {
	return &Follower{pool: pool, remote: newRemote(cfg.Remote), cfg: cfg, logger: logger}
}

// ShowProgress reports each load of everything. Call it before Run or Sync.
func (f *Follower) ShowProgress(reporter Reporter) { f.reporter = reporter }

// Register claims the database for following. It does not need the remote.
func (f *Follower) Register(ctx context.Context) error {
	return store.Write(ctx, f.pool, func(tx pgx.Tx) error {
		queries := dbgen.New(tx)
		if err := refuseOwnSources(ctx, queries); err != nil {
			return err
		}
		if err := f.refuseForbiddenCopy(ctx, tx); err != nil {
			return fmt.Errorf("the copy in this database cannot be served: %w", err)
		}
		started, err := queries.StartFollowing(ctx)
		if err != nil || started == 0 {
			return err
		}
		data, err := json.Marshal(placeholder)
		if err != nil {
			return err
		}
		row := store.Row{ID: model.ProfileID(placeholder.Name), Type: model.ProfileType, Source: placeholder.Name, Data: data}
		_, err = store.Upsert(ctx, tx, []store.Row{row})
		return err
	})
}

// Release readies a database for sources of its own. It refuses one that holds
// a follower's copy, which no source would keep fresh or could remove.
func Release(ctx context.Context, pool *pgxpool.Pool) error {
	return store.Write(ctx, pool, func(tx pgx.Tx) error {
		queries := dbgen.New(tx)
		state, err := queries.FollowerState(ctx)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if state.LoadedAt != nil || state.Slices > 0 {
			return errors.New("this database holds a follower's copy of another server: give the sources another data_dir or database_url")
		}
		if _, err := store.Delete(ctx, tx, []string{model.ProfileID(placeholder.Name)}); err != nil {
			return err
		}
		return queries.StopFollowing(ctx)
	})
}

// refuseOwnSources protects data that may exist nowhere else from being replaced by the copy.
func refuseOwnSources(ctx context.Context, queries *dbgen.Queries) error {
	names, err := queries.OwnSources(ctx)
	if err != nil || len(names) == 0 {
		return err
	}
	return fmt.Errorf("remote.url is set, but following would replace this database's own sources (%s): "+
		"use another data_dir or database_url, or remove them with `udl forget`", strings.Join(names, ", "))
}

func (f *Follower) refuseForbiddenCopy(ctx context.Context, tx pgx.Tx) error {
	profiles, err := store.Profiles(ctx, tx)
	if err != nil {
		return err
	}
	return f.refuseForbidden(profiles)
}

// refuseForbidden keeps a follower from storing drafts or quantities that it may not serve.
func (f *Follower) refuseForbidden(profiles []model.Profile) error {
	for _, profile := range profiles {
		if err := f.cfg.Allows(profile); err != nil {
			return fmt.Errorf("the remote's %w: drafts need read_token without public, and quantities need remote.stock_quantities: true", err)
		}
	}
	return nil
}
