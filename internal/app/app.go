// Package app assembles a server from its configuration, and starts and stops it.
// What it is made of is listed in wiring.go, and how it starts in open.go.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/feed/outbound"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/instances"
	"github.com/udl-go/udl/internal/jobs"
)

// Reads, writes, webhooks and /ready have a pool each, so that none can starve another.
const (
	servingConnections = 12
	workingConnections = 20
	hintingConnections = 4
	probingConnections = 2
)

// App is one instance of the server.
type App struct {
	cfg      *config.Config
	log      *slog.Logger
	database *Database
	// serving is for reads; working is for jobs, pushes and imports; hinting is for the webhooks that only mark keys;
	// probing is for /ready.
	serving *pgxpool.Pool
	working *pgxpool.Pool
	hinting *pgxpool.Pool
	probing *pgxpool.Pool
	server  *udlhttp.Server

	sources []jobs.Source
	engine  *jobs.Engine
	catalog *catalog.Catalog
	sender  *outbound.Sender
	member  *instances.Member
	// besideServer is set when a command runs while a server does. The command then leaves outbound calls
	// and purges to the server, because the server's configuration decides them.
	besideServer bool
	// follower is nil without remote.url.
	follower *follow.Follower

	services []service
	closers  []func()
}

// service is a background loop. It outlasts database outages, and returns once ctx has ended and it has drained.
type service struct {
	name string
	run  func(ctx context.Context) error
}

// connect migrates the database and opens the pools.
func (a *App) connect(ctx context.Context) (err error) {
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
	if a.hinting, err = a.database.Pool(ctx, "udl webhooks", hintingConnections); err != nil {
		return err
	}
	a.onClose(a.hinting.Close)
	if a.probing, err = a.database.Pool(ctx, "udl ready", probingConnections); err != nil {
		return err
	}
	a.onClose(a.probing.Close)
	return nil
}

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
	group.Go(func() error { return a.server.Serve(ctx, listeners.public, listeners.admin) })
	group.Go(func() error { return a.Work(ctx) })
	return group.Wait()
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
