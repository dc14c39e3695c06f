package app

import (
	"context"

	"github.com/udl-go/udl/internal/metrics"
)

// wireMetrics comes first, since other parts report to it.
func (a *App) wireMetrics(context.Context) error {
	a.metrics = metrics.New()
	a.jobs.Observer = a.metrics
	a.server.MountMetrics(a.metrics)
	return nil
}

// wireOperations gives operators their views of all that is built.
func (a *App) wireOperations(context.Context) error {
	a.outbound.Observe = a.metrics.Delivered
	a.metrics.Watch(metrics.State{DB: a.serving, Graph: a.graph, Hub: a.hub, Outbound: a.outbound})
	a.server.MountConsole(a.serving, a.graph)
	return nil
}
