package app

import (
	"context"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/outbound"
)

// wireFeed comes after wireGraph, whose schema serves the subscriptions.
func (a *App) wireFeed(context.Context) error {
	log := feed.NewLog(a.serving, a.cfg.Public)
	a.hub = feed.NewHub(log, a.log)
	a.server.MountSync(feed.NewExporter(log))
	a.server.MountFeedSocket(a.hub)
	a.server.MountSubscriptions(a.graph, a.hub)
	if a.cfg.Remote.WebSockets {
		a.background("change feed", func(ctx context.Context) error {
			a.hub.Run(ctx)
			return nil
		})
	}
	return nil
}

// wireOutbound comes before wireJobs, so a new target hears of whatever the sources write at start.
func (a *App) wireOutbound(context.Context) error {
	a.outbound = outbound.New(a.working, a.cfg, a.log)
	a.jobs.Outbound = a.outbound
	a.onStart(a.outbound.Register)
	a.server.MountOutboundAdmin(a.outbound)
	return nil
}
