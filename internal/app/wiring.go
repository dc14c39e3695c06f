package app

import (
	"context"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/jobs"
)

// parts holds what one step of the wiring builds for a later one.
type parts struct {
	// jobs takes its Catalog and Outbound from steps before wireJobs, which builds the engine.
	jobs    jobs.Config
	engine  *jobs.Engine
	catalog *catalog.Catalog
}

// wiring lists the steps that build a server, in order. Each lives in a file named wire_*.go.
func (a *App) wiring() []func(context.Context) error {
	return []func(context.Context) error{
		a.wireCatalog,
		a.wireJobs,
		a.wireImport,
		a.wireReadiness,
	}
}
