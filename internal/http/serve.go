package http

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// drainTimeout leaves time to close the database within the 30 s that supervisors allow.
const drainTimeout = 15 * time.Second

// Serve answers requests until ctx ends. It then reports "shutting_down" for the configured
// delay, so that load balancers notice, and lets running requests finish. admin may be nil.
func (s *Server) Serve(ctx context.Context, public, admin net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.serveOn(public, s.public) })
	if admin != nil {
		group.Go(func() error { return s.serveOn(admin, s.admin) })
	}
	<-ctx.Done()
	s.shuttingDown.Store(true)
	time.Sleep(s.cfg.ShutdownDelay)
	s.beginClose()
	return group.Wait()
}

func (s *Server) serveOn(listener net.Listener, router http.Handler) error {
	requests, abort := context.WithCancel(context.Background())
	defer abort()
	// Shutdown does not wait for WebSockets, so handlers are counted here too.
	var running sync.WaitGroup
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			running.Add(1)
			defer running.Done()
			router.ServeHTTP(w, r)
		}),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second,
		// Longer than that of common proxies, so they never reuse a connection that we are closing.
		IdleTimeout: 11 * time.Minute,
		ErrorLog:    slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(fmt.Errorf("serve on %s: %w", listener.Addr(), err), server.Close())
	case <-s.closing.Done():
		return s.drain(server, &running)
	}
}

func (s *Server) drain(server *http.Server, running *sync.WaitGroup) error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if server.Shutdown(ctx) == nil {
		finished := make(chan struct{})
		go func() {
			running.Wait()
			close(finished)
		}()
		select {
		case <-finished:
			return nil
		case <-ctx.Done():
		}
	}
	s.log.Warn("cutting off requests that did not finish", "after", drainTimeout)
	return server.Close()
}
