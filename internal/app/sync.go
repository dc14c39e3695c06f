package app

import (
	"context"
	"errors"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
)

// Pulling names the sources that sync from an upstream and are neither paused nor disabled.
func (a *App) Pulling() []string {
	var names []string
	for _, configured := range a.sources {
		if _, pulls := configured.Source.(source.Puller); pulls && !configured.Paused && !configured.Disabled {
			names = append(names, configured.Source.Info().Name)
		}
	}
	return names
}

// RequestSync queues a sync of each named source.
func (a *App) RequestSync(ctx context.Context, names []string, full bool) error {
	for _, name := range names {
		if _, err := jobs.RequestSync(ctx, a.serving, name, full); err != nil {
			return err
		}
	}
	return nil
}

// Reporter shows how far the work on a source has come.
type Reporter interface {
	Update(subject, phase string, done, total int64)
	Done()
}

// AwaitSync waits for each named source's queued sync, which any instance may run. One that fails does not hide the others.
func (a *App) AwaitSync(ctx context.Context, names []string, reporter Reporter) error {
	defer reporter.Done()
	var failed error
	for _, name := range names {
		err := jobs.AwaitSync(ctx, a.serving, name, func(p jobs.Progress) { reporter.Update(name, p.Phase, p.Done, p.Total) })
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		failed = errors.Join(failed, err)
	}
	// A sync that reached many of the catalogue's nodes has left some for later steps.
	return errors.Join(failed, a.catalog.Settle(ctx))
}

// Import does what POST /import/{source}/{kind} does, without its limit on size.
func (a *App) Import(ctx context.Context, file catalog.File) (catalog.Result, error) {
	sender, err := catalog.Sender(a.cfg, file.Source)
	if err != nil {
		return catalog.Result{}, err
	}
	file.Columns = sender.Columns
	return a.catalog.ImportFile(ctx, file)
}

// Follower returns what copies the remote, if remote.url is set.
func (a *App) Follower() (*follow.Follower, bool) { return a.follower, a.follower != nil }
