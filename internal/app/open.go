package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/instances"
	"github.com/udl-go/udl/internal/store"
)

// Open prepares a server: it migrates the database, builds every part and stores the configuration,
// which supersedes that of any server already running. Nothing else runs until Serve.
func Open(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	return open(ctx, cfg, log, (*App).startAsServer)
}

// OpenForCommand prepares one sync or import. While a server runs, it refuses settings that differ from the server's.
func OpenForCommand(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	return open(ctx, cfg, log, (*App).startAsCommand)
}

func open(ctx context.Context, cfg *config.Config, log *slog.Logger, start func(*App, context.Context) error) (*App, error) {
	database, err := OpenDatabase(ctx, cfg, log)
	if err != nil {
		return nil, err
	}
	a := &App{cfg: cfg, log: log, database: database}
	if err = a.connect(ctx); err == nil {
		err = start(a, ctx)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) startAsServer(ctx context.Context) error {
	if err := a.claimDatabase(ctx); err != nil {
		return err
	}
	if err := a.member.Join(ctx); err != nil {
		return err
	}
	a.onClose(a.member.Leave)
	write := func(ctx context.Context) error {
		if err := a.storeHistoryTTL(ctx); err != nil {
			return err
		}
		if err := a.storeConfig(ctx); err != nil {
			return err
		}
		return a.engine.PauseOthers(ctx)
	}
	a.background("settings", func(ctx context.Context) error {
		a.member.Watch(ctx, write)
		return nil
	})
	return instances.Store(ctx, a.working, a.cfg.Settings(), write)
}

func (a *App) startAsCommand(ctx context.Context) error {
	if err := a.agreeWithServer(ctx, a.cfg.Settings().Under("sources.", "public", "remote.url")); err != nil {
		return err
	}
	if a.besideServer {
		if err := a.wire(); err != nil {
			return err
		}
		// The settings equal the running server's, so storing them changes nothing, except that a forgotten source is registered again.
		return a.storeSources(ctx)
	}
	if err := a.claimDatabase(ctx); err != nil {
		return err
	}
	// A command's file may omit history_ttl. Storing the default then would purge history that a stopped server keeps for longer.
	if a.cfg.HistoryTTL != config.Default().HistoryTTL {
		if err := a.storeHistoryTTL(ctx); err != nil {
			return err
		}
	}
	return instances.Store(ctx, a.working, a.cfg.Settings(), a.storeConfig)
}

func (a *App) storeHistoryTTL(ctx context.Context) error {
	if err := dbgen.New(a.working).SetHistoryTTL(ctx, a.cfg.HistoryTTL.Seconds()); err != nil {
		return fmt.Errorf("store history_ttl: %w", err)
	}
	return nil
}

// agreeWithServer finds out whether a server is running, and refuses settings that the newest one does not share.
func (a *App) agreeWithServer(ctx context.Context, settings config.Settings) error {
	running, err := instances.Running(ctx, a.working)
	if err != nil || len(running) == 0 {
		return err
	}
	a.besideServer = true
	if keys := settings.Unlike(running[0].Settings); len(keys) > 0 {
		return fmt.Errorf("the server running on %s has other settings, which only a server may change: %s; "+
			"use its config file, or stop it first (one that was killed counts for another %s)", running[0].Host, strings.Join(keys, ", "), instances.Lease)
	}
	return nil
}

// claimDatabase builds every part, and refuses a database that does not suit the configuration before anything else writes.
func (a *App) claimDatabase(ctx context.Context) error {
	if err := a.wire(); err != nil {
		return err
	}
	if a.follower != nil {
		return a.follower.Register(ctx)
	}
	if len(a.cfg.Sources) > 0 {
		if err := follow.Release(ctx, a.working); err != nil {
			return err
		}
	}
	return refuseStoredSources(ctx, a.working, a.cfg)
}

// storeConfig stores the targets first, so that a new target hears of whatever the sources write at start.
func (a *App) storeConfig(ctx context.Context) error {
	if err := a.sender.Register(ctx); err != nil {
		return err
	}
	return a.storeSources(ctx)
}

// storeSources stores the engine's sources before the catalogue's. The engine refuses a source whose type
// has changed, and must do so before the catalogue projects any of its values.
func (a *App) storeSources(ctx context.Context) error {
	if err := a.engine.Register(ctx); err != nil {
		return err
	}
	if err := a.catalog.Configure(ctx, a.cfg); err != nil {
		return err
	}
	return a.engine.ConfirmQuantitiesGone(ctx, a.cfg)
}

// Forget removes a source's data. It stores nothing else of the configuration, which may be what clashes with that data.
func Forget(ctx context.Context, cfg *config.Config, log *slog.Logger, name string) error {
	a, err := open(ctx, cfg, log, func(a *App, ctx context.Context) error {
		if err := a.agreeWithServer(ctx, cfg.Settings().Under("sources."+name+".")); err != nil {
			return err
		}
		return a.wire()
	})
	if err != nil {
		return err
	}
	return errors.Join(a.forget(ctx, name), a.Close())
}

// forget purges the history again at the end, since the catalogue withdraws a source's values in several steps.
func (a *App) forget(ctx context.Context, name string) error {
	queries := dbgen.New(a.working)
	stored, err := queries.GetSource(ctx, name)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return fmt.Errorf("read source %s: %w", name, err)
	}
	if stored.Type == config.TypeCatalog {
		// Withdrawing the source's values writes history rows that hold those values. They are recorded as
		// an import by this source, so that the final purge deletes them too.
		ctx = store.Import(ctx, name)
	}
	if err := a.engine.Forget(ctx, name); err != nil {
		return err
	}
	if err := a.catalog.Settle(ctx); err != nil {
		return err
	}
	if err := queries.ForgetHistory(ctx, dbgen.ForgetHistoryParams{Source: name, SourceType: stored.Type}); err != nil {
		return fmt.Errorf("delete the history of %s: %w", name, err)
	}
	return nil
}
