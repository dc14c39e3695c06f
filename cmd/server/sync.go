package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/app"
)

type syncCommand struct {
	Source string `arg:"" optional:"" help:"The source to sync. Without it, all that have an upstream."`
	Full   bool   `help:"Compare everything, not only what changed."`
}

func (c syncCommand) Run(ctx context.Context, s *session) error {
	return s.withApp(ctx, func(instance *app.App) error {
		if follower, follows := instance.Follower(); follows {
			return c.syncFollower(ctx, s, follower)
		}
		names := instance.Pulling()
		if c.Source != "" {
			names = []string{c.Source}
		}
		if len(names) == 0 {
			return errors.New("nothing to sync: no configured source has an upstream and is neither paused nor disabled")
		}
		start := time.Now()
		if err := instance.RequestSync(ctx, names, c.Full); err != nil {
			return err
		}
		if err := workUntilSynced(ctx, instance, names, s.stderr); err != nil {
			return err
		}
		summaries, err := instance.Summaries(ctx, names)
		if err != nil {
			return err
		}
		fmt.Fprintf(s.stdout, "Synced in %s.\n%s", time.Since(start).Round(100*time.Millisecond), summaries)
		return nil
	})
}

// workUntilSynced does the jobs itself, beside any running server: whichever is first takes each one.
func workUntilSynced(ctx context.Context, instance *app.App, names []string, reporter app.Reporter) error {
	ctx, synced := context.WithCancel(ctx)
	defer synced()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return instance.Work(ctx) })
	group.Go(func() error {
		defer synced()
		return instance.AwaitSync(ctx, names, reporter)
	})
	return group.Wait()
}
