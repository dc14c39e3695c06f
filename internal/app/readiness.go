package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed/follow"
)

// sourcesReady waits only for syncs that will come, and only for the first: a server
// that a load balancer has dropped gets no webhooks for its other sources either.
func (a *App) sourcesReady(ctx context.Context) (map[string]bool, error) {
	synced, err := dbgen.New(a.probing).SyncedSources(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the state of the sources: %w", err)
	}
	checks := map[string]bool{}
	for _, configured := range a.cfg.Sources {
		if settings := configured.Base(); settings.Active() {
			checks["source:"+settings.Name] = slices.Contains(synced, settings.Name)
		}
	}
	return checks, nil
}

func (a *App) remoteReady(ctx context.Context) (map[string]bool, error) {
	status, err := follow.ReadStatus(ctx, a.probing)
	return map[string]bool{"remote": status.Ready}, err
}
