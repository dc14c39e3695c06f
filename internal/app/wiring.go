package app

import (
	"context"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/follow"
	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/metrics"
	"github.com/udl-go/udl/internal/outbound"
)

// parts holds what one step of the wiring builds for a later one.
type parts struct {
	// jobs takes its Catalog and Outbound from steps before wireJobs, which builds the engine.
	jobs    jobs.Config
	engine  *jobs.Engine
	catalog *catalog.Catalog

	metrics  *metrics.Metrics
	graph    *graph.Service
	hub      *feed.Hub
	outbound *outbound.Sender
	// follower is nil without remote.url.
	follower *follow.Follower
}

// wiring lists the steps that build a server, in order. Each lives in a file named wire_*.go.
func (a *App) wiring() []func(context.Context) error {
	return []func(context.Context) error{
		a.wireMetrics,
		a.wireFollower,
		a.wireOutbound,
		a.wireCatalog,
		a.wireJobs,
		a.wireImport,
		a.wireGraph,
		a.wireFeed,
		a.wireReadiness,
		a.wireProfiles,
		a.wireOperations,
	}
}
