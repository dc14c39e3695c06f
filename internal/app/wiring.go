package app

import (
	"context"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/graph"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/metrics"
)

// wire builds every part of a server, in the order in which they start. It writes nothing: the steps that do are
// given to onStart, and the loops to background.
func (a *App) wire() (err error) {
	cfg, measures := a.cfg, metrics.New()

	// Whether this database follows a remote is settled before anything writes, since a follower may refuse it.
	if cfg.Remote.URL != "" {
		a.follower = follow.New(a.working, cfg, a.log)
		a.onStart(a.follower.Register)
		a.background("follower", a.follower.Run)
	} else if len(cfg.Sources) > 0 {
		a.onStart(func(ctx context.Context) error { return follow.Release(ctx, a.working) })
	}

	// Targets are stored before sources, so that a new target hears of whatever the sources write at start.
	sender := outbound.New(a.working, cfg, a.log)
	sender.Observe = measures.Delivered
	a.onStart(sender.Register)

	if a.sources, err = newSources(cfg); err != nil {
		return err
	}
	a.catalog = catalog.New(a.working)
	a.engine = jobs.New(jobs.Config{
		Pool: a.working, Logger: a.log, Observer: measures,
		Sources: a.sources, Catalog: a.catalog, Outbound: sender,
		Debounce: cfg.Remote.Webhooks.Debounce, MaxWait: cfg.Remote.Webhooks.MaxWait,
		DeletionLogTTL: cfg.DeletionLogTTL,
	})
	// The engine refuses a source whose type has changed, before the catalogue projects anything of it.
	a.onStart(func(ctx context.Context) error { return refuseStoredSources(ctx, a.working, cfg) })
	a.onStart(a.engine.Register)
	a.onStart(func(ctx context.Context) error { return a.catalog.Configure(ctx, cfg) })
	a.onStart(func(ctx context.Context) error { return a.engine.ConfirmQuantitiesGone(ctx, cfg) })
	a.background("jobs", a.engine.Run)

	graphQL, err := graph.New(a.serving, cfg, a.log)
	if err != nil {
		return err
	}

	changes := feed.NewLog(a.serving, cfg)
	hub := feed.NewHub(changes, a.log)
	if cfg.Remote.WebSockets {
		a.background("change feed", func(ctx context.Context) error {
			hub.Run(ctx)
			return nil
		})
	}

	measures.Watch(metrics.State{DB: a.serving, Graph: graphQL, Hub: hub, Outbound: sender})
	a.server = udlhttp.New(cfg, a.log, udlhttp.Parts{
		DB: a.serving, Intake: a.engine, Engine: a.engine, Catalog: a.catalog, Graph: graphQL,
		Hub: hub, Exporter: feed.NewExporter(changes), Outbound: sender, Metrics: measures,
	})
	if a.follower != nil {
		a.server.AddReadiness(a.remoteReady)
	}
	a.server.AddReadiness(a.sourcesReady)
	return nil
}
