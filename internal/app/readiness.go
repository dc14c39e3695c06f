package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/store"
)

// servedSources says, for each source that this instance's readers expect, whether it can serve it.
func (a *App) servedSources(ctx context.Context) (map[string]bool, error) {
	profiles, err := store.Profiles(ctx, a.probing)
	if err != nil {
		return nil, err
	}
	views, err := dbgen.New(a.probing).CatalogStoreViews(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the store views: %w", err)
	}
	served := map[string]bool{}
	for _, configured := range a.cfg.Sources {
		if configured.Base().Enabled {
			served[configured.Base().Name] = false
		}
	}
	for _, profile := range a.cfg.Serving(profiles) {
		if !profile.LeftOut {
			served[profile.Name] = profile.Ready
		}
	}
	// A newer instance may have removed a store view that this one's readers ask for.
	for _, pushed := range config.SourcesOf[*config.Catalog](a.cfg.Sources) {
		for _, code := range pushed.StoreViews {
			stored := slices.ContainsFunc(views, func(view dbgen.CatalogStoreViewsRow) bool { return view.Code == code })
			if !stored && pushed.Enabled && len(pushed.Override) == 0 {
				served[pushed.Name] = false
			}
		}
	}
	return served, nil
}

func (a *App) sourcesReady(ctx context.Context) (map[string]bool, error) {
	served, err := a.servedSources(ctx)
	checks := map[string]bool{}
	for name, ready := range served {
		checks["source:"+name] = ready
	}
	return checks, err
}

func (a *App) remoteReady(ctx context.Context) (map[string]bool, error) {
	status, err := follow.ReadStatus(ctx, a.probing)
	return map[string]bool{"remote": status.Ready}, err
}
