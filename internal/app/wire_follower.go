package app

import (
	"context"

	"github.com/udl-go/udl/internal/follow"
)

// wireFollower comes before any step that writes, since it may refuse the database.
func (a *App) wireFollower(context.Context) error {
	if a.cfg.Remote.URL == "" {
		if len(a.cfg.Sources) > 0 {
			a.onStart(func(ctx context.Context) error { return follow.Release(ctx, a.working) })
		}
		return nil
	}
	a.follower = follow.New(a.working, a.cfg, a.log)
	a.onStart(a.follower.Register)
	a.background("follower", a.follower.Run)
	a.server.AddReadiness(func(ctx context.Context) (map[string]bool, error) {
		status, err := follow.ReadStatus(ctx, a.probing)
		return map[string]bool{"remote": status.Ready}, err
	})
	return nil
}

// Follower returns what copies the remote, if remote.url is set.
func (a *App) Follower() (*follow.Follower, bool) { return a.follower, a.follower != nil }
