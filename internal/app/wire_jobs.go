package app

import (
	"context"

	"github.com/udl-go/udl/internal/jobs"
)

// wireJobs builds the engine from the sources and from what earlier steps put in a.jobs.
func (a *App) wireJobs(context.Context) error {
	a.jobs.Pool, a.jobs.Logger = a.working, a.log
	a.jobs.Debounce, a.jobs.MaxWait = a.cfg.Remote.Webhooks.Debounce, a.cfg.Remote.Webhooks.MaxWait
	a.jobs.DeletionLogTTL, a.jobs.NoReadToken = a.cfg.DeletionLogTTL, a.cfg.Public || a.cfg.ReadToken == ""
	for _, configured := range a.cfg.Sources {
		built, err := NewSource(a.cfg, configured)
		if err != nil {
			return err
		}
		settings := configured.Base()
		a.jobs.Sources = append(a.jobs.Sources, jobs.Source{Source: built, Paused: settings.Paused, Disabled: !settings.Enabled})
	}

	a.engine = jobs.New(a.jobs)
	a.onStart(a.engine.Register)
	a.background("jobs", a.engine.Run)
	a.server.MountWebhooks(a.engine)
	a.server.MountSyncAdmin(a.working, a.engine)
	return nil
}
