package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/udl-go/udl/internal/app"
)

type serveCommand struct {
	Listen string `help:"Listen here instead of at the configured address." placeholder:"ADDR"`
}

func (c serveCommand) Run(ctx context.Context, s *session) error {
	cfg, err := s.config()
	if err != nil {
		return err
	}
	if c.Listen != "" {
		if err := cfg.ListenOn(c.Listen); err != nil {
			return fmt.Errorf("--%w", err)
		}
	}
	listeners, err := app.Listen(ctx, cfg)
	if err != nil {
		return err
	}
	defer listeners.Close()
	log := app.NewLogger(cfg.Log, s.stderr)
	instance, err := app.Open(ctx, cfg, log)
	if err != nil {
		return unlessStopped(ctx, err)
	}

	log.Info("listening", "url", listeners.URL(), "graphql", listeners.URL()+"/graphql", "version", buildVersion())
	ctx, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	if follower, follows := instance.Follower(); follows && s.stderr.Terminal() {
		follower.ShowProgress(s.stderr)
	} else if s.stderr.Terminal() {
		// The engine logs what fails and tries again, so only the bar is wanted here.
		watcher.Go(func() { _ = instance.AwaitSync(ctx, instance.Pulling(), s.stderr) })
	}
	err = instance.Serve(ctx, listeners)
	stop()
	watcher.Wait()
	defer log.Info("stopped")
	return errors.Join(err, instance.Close())
}

// unlessStopped forgives the failure that a signal causes in a server that is still starting.
func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
