package app

import (
	"context"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/graph/serve"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/instances"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/metrics"
)

// wire builds every part of a server, and gives its loops to background. It writes nothing.
func (a *App) wire() (err error) {
	cfg, measures := a.cfg, metrics.New()
	a.member = instances.NewMember(a.probing, cfg.Settings(), a.log)

	if cfg.Remote.URL != "" {
		a.follower = follow.New(a.working, cfg, a.log)
		a.background("follower", a.follower.Run)
	}

	a.sender = outbound.New(a.working, cfg, a.log)
	a.sender.Observe = measures.Delivered

	if a.sources, err = newSources(cfg); err != nil {
		return err
	}
	a.catalog = catalog.New(a.working)
	work := jobs.Config{
		Pool: a.working, HintPool: a.hinting, PollOnly: a.database.Pooled,
		Logger: a.log, Observer: measures, Sources: a.sources, Catalog: a.catalog,
		Debounce: cfg.Remote.Webhooks.Debounce, MaxWait: cfg.Remote.Webhooks.MaxWait,
	}
	if !a.besideServer {
		work.Outbound, work.DeletionLogTTL = a.sender, cfg.DeletionLogTTL
	}
	a.engine = jobs.New(work)
	a.background("catalogue", func(ctx context.Context) error { return a.catalog.Run(ctx, a.log) })
	a.background("jobs", a.engine.Run)

	graphQL, err := serve.New(a.serving, cfg, a.log)
	if err != nil {
		return err
	}
	a.onClose(graphQL.Close)

	changes := feed.NewLog(a.serving, cfg)
	hub := feed.NewHub(changes, a.log)
	hub.PollOnly = a.database.Pooled
	if cfg.Remote.WebSockets {
		a.background("change feed", func(ctx context.Context) error {
			hub.Run(ctx)
			return nil
		})
	}

	measures.Watch(metrics.State{DB: a.serving, Graph: graphQL, Hub: hub, Outbound: a.sender, Instance: a.member.ID(), Served: a.servedSources})
	a.server = udlhttp.New(cfg, a.log, udlhttp.Parts{
		DB: a.serving, Intake: a.engine, Engine: a.engine, Catalog: a.catalog, Graph: graphQL,
		Hub: hub, Exporter: feed.NewExporter(changes), Outbound: a.sender, Metrics: measures, Instance: a.member.ID(),
	})
	if a.follower != nil {
		a.server.AddReadiness(a.remoteReady)
	}
	a.server.AddReadiness(a.sourcesReady)
	return nil
}
