package app

import (
	"context"
	"io"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
)

// wireCatalog builds the catalogue, which the engine feeds from pulling sources.
func (a *App) wireCatalog(context.Context) error {
	a.catalog = catalog.New(a.working)
	a.jobs.Catalog = a.catalog
	return nil
}

// wireImport follows wireJobs, which refuses a source whose type has changed before anything is projected.
func (a *App) wireImport(context.Context) error {
	a.onStart(func(ctx context.Context) error { return a.catalog.Configure(ctx, a.cfg) })
	a.server.MountImport(a.catalog)
	return nil
}

// Import does what POST /import/{source}/{kind} does, without its limit on size.
func (a *App) Import(ctx context.Context, sourceName string, kind message.Kind, body io.Reader) (catalog.Result, error) {
	if err := catalog.CheckSender(a.cfg, sourceName); err != nil {
		return catalog.Result{}, err
	}
	return a.catalog.Import(ctx, sourceName, kind, body)
}
