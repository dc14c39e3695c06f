package app

import (
	"context"

	"github.com/udl-go/udl/internal/store"
)

func (a *App) wireReadiness(context.Context) error {
	a.server.AddReadiness(a.sourcesReady)
	return nil
}

// sourcesReady waits only for syncs that will come, and only for the first: a server
// that a load balancer has dropped gets no webhooks for its other sources either.
func (a *App) sourcesReady(ctx context.Context) (map[string]bool, error) {
	profiles, err := store.Profiles(ctx, a.probing)
	if err != nil {
		return nil, err
	}
	synced := map[string]bool{}
	for _, profile := range profiles {
		synced[profile.Name] = profile.Ready || profile.Withheld
	}
	checks := map[string]bool{}
	for _, configured := range a.cfg.Sources {
		if settings := configured.Base(); settings.Active() {
			checks["source:"+settings.Name] = synced[settings.Name]
		}
	}
	return checks, nil
}
