// Package app assembles a server from its configuration, and starts and stops it.
// What it is made of is listed in wiring.go.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/follow"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/pause"
)

// Reads, writes and /ready have a pool each, so that none can starve another.
const (
	servingConnections = 12
	workingConnections = 20
	probingConnections = 2
)

// App is one instance of the server.
type App struct {
	cfg      *config.Config
	log      *slog.Logger
	database *Database
	// serving is for reads; working is for jobs, webhooks and imports; probing is for /ready.
	serving *pgxpool.Pool
	working *pgxpool.Pool
	probing *pgxpool.Pool
	server  *udlhttp.Server

	sources []jobs.Source
	engine  *jobs.Engine
	catalog *catalog.Catalog
	// follower is nil without remote.url.
	follower *follow.Follower

	starters []func(context.Context) error
	services []service
	closers  []func()
}

// service is a background loop. It outlasts database outages, and returns once ctx has ended and it has drained.
type service struct {
	name string
	run  func(ctx context.Context) error
}

// Open migrates the database, builds every part and stores the configured sources. Nothing runs until Serve or Work.
func Open(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	a, err := build(ctx, cfg, log)
	if err != nil {
		return nil, err
	}
	for _, step := range a.starters {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	return a, nil
}

func build(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	database, err := OpenDatabase(ctx, cfg, log)
	if err != nil {
		return nil, err
	}
	a := &App{cfg: cfg, log: log, database: database}
	if err := a.assemble(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) assemble(ctx context.Context) (err error) {
	if err := a.database.Migrate(ctx); err != nil {
		return err
	}
	if a.serving, err = a.database.Pool(ctx, "udl reads", servingConnections); err != nil {
		return err
	}
	a.onClose(a.serving.Close)
	if a.working, err = a.database.Pool(ctx, "udl jobs", workingConnections); err != nil {
		return err
	}
	a.onClose(a.working.Close)
	if a.probing, err = a.database.Pool(ctx, "udl ready", probingConnections); err != nil {
		return err
	}
	a.onClose(a.probing.Close)
	return a.wire()
}

// onStart adds a step that writes the configuration to the database, once every part is built.
func (a *App) onStart(step func(context.Context) error) { a.starters = append(a.starters, step) }

// background adds a loop that runs for as long as the server does. An error from it stops the server.
func (a *App) background(name string, run func(ctx context.Context) error) {
	a.services = append(a.services, service{name: name, run: run})
}

// onClose adds a step to Close. Steps run last first, so the pools are still open.
func (a *App) onClose(step func()) { a.closers = append(a.closers, step) }

// Server lets a command add routes before Serve.
func (a *App) Server() *udlhttp.Server { return a.server }

// Serve answers requests and does the background work until ctx ends, then drains both.
func (a *App) Serve(ctx context.Context, listeners *Listeners) error {
	group, ctx := errgroup.WithContext(ctx)
	if err := a.engine.PauseOthers(ctx); err != nil && ctx.Err() == nil {
		a.log.Warn("a step of the start failed; trying again", "error", err)
		group.Go(func() error {
			a.pauseOthersLater(ctx)
			return nil
		})
	}
	group.Go(func() error { return a.server.Serve(ctx, listeners.public, listeners.admin) })
	group.Go(func() error { return a.Work(ctx) })
	return group.Wait()
}

// pauseOthersLater outlasts a database outage that began after Open.
func (a *App) pauseOthersLater(ctx context.Context) {
	for pause.For(ctx, time.Second) == nil {
		if a.engine.PauseOthers(ctx) == nil {
			return
		}
	}
}

// Work does the background work alone until ctx ends.
func (a *App) Work(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range a.services {
		group.Go(func() error {
			err := s.run(ctx)
			if err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
				return nil
			}
			return fmt.Errorf("%s: %w", s.name, err)
		})
	}
	return group.Wait()
}

// Close releases the database. Call it after Serve or Work has returned.
func (a *App) Close() error {
	for _, step := range slices.Backward(a.closers) {
		step()
	}
	return a.database.Close()
}
