package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/app"
)

// exitDeadline is just inside the 30 s that supervisors allow after SIGTERM.
const exitDeadline = 28 * time.Second

type serveCommand struct {
	Listen string `help:"Listen here instead of at the configured address." placeholder:"ADDR"`
}

func (c serveCommand) Run(ctx context.Context, s *session) error {
	return untilStopped(ctx, s.stderr, func() error { return c.serve(ctx, s) })
}

func (c serveCommand) serve(ctx context.Context, s *session) error {
	cfg, err := s.config()
	if err != nil {
		return err
	}
	if c.Listen != "" {
		if err := cfg.ListenOn(c.Listen); err != nil {
			return fmt.Errorf("--%w", err)
		}
	}
	app.LimitMemory(cfg)
	listeners, err := app.Listen(ctx, cfg)
	if err != nil {
		return err
	}
	defer listeners.Close()
	log := app.NewLogger(cfg.Log, s.stderr)
	instance, err := app.Open(ctx, cfg, log)
	if err != nil {
		return err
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

// untilStopped runs a server until a signal arrives, which is no error even during start-up. Work that outlasts the
// deadline is abandoned. That is safe, because everything acknowledged is already stored.
func untilStopped(ctx context.Context, stderr io.Writer, serve func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- serve() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, context.Cause(ctx)) {
			fmt.Fprintln(stderr, "udl: while stopping:", err)
		}
	case <-time.After(exitDeadline):
		fmt.Fprintln(stderr, "udl: leaving unfinished work to the next start")
	}
	return nil
}
