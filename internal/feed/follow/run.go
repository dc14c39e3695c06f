package follow

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
)

const (
	// pollInterval applies without a WebSocket, and connectedPoll with one.
	pollInterval  = 2 * time.Second
	connectedPoll = time.Minute
	longestRetry  = 30 * time.Second
)

// Run follows the remote until ctx ends, through outages on either side. It
// fails only when a follower with no copy yet meets a remote that holds what it may not serve.
func (f *Follower) Run(ctx context.Context) error {
	defer f.remote.client.CloseIdleConnections()
	var listener sync.WaitGroup
	defer listener.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	bell := newDoorbell(f.remote, f.logger)
	listener.Go(func() { bell.listen(ctx) })

	retries := newBackOff()
	for lastFailure := ""; ctx.Err() == nil; {
		result, err := f.Sync(ctx, false)
		switch {
		case err == nil:
			f.logSuccess(result, lastFailure != "")
			lastFailure = ""
			retries.Reset()
			f.awaitChange(ctx, bell)
		case errors.Is(err, config.ErrForbidden) && f.lacksCopy(ctx):
			return fmt.Errorf("follow the remote: %w", err)
		case ctx.Err() == nil:
			if err.Error() != lastFailure {
				lastFailure = err.Error()
				f.logger.Warn("cannot catch up with the remote; retrying", "error", err)
			}
			select {
			case <-ctx.Done():
			case <-bell.reconnected:
			case <-time.After(retries.NextBackOff()):
			}
		}
	}
	return nil
}

func newBackOff() *backoff.ExponentialBackOff {
	delays := backoff.NewExponentialBackOff()
	delays.MaxInterval = longestRetry
	return delays
}

func (f *Follower) logSuccess(result Result, recovered bool) {
	switch {
	case result.Loaded:
		f.logger.Info("copied the remote", "nodes", result.Fetched, "changed", result.Changed)
	case recovered:
		f.logger.Info("caught up with the remote", "changes", result.Fetched)
	case result.Fetched > 0:
		f.logger.Debug("caught up with the remote", "changes", result.Fetched)
	}
}

func (f *Follower) lacksCopy(ctx context.Context) bool {
	state, err := dbgen.New(f.pool).FollowerState(ctx)
	return err == nil && state.LoadedAt == nil
}

// awaitChange returns when the remote may have changed, or the copy was edited here.
func (f *Follower) awaitChange(ctx context.Context, bell *doorbell) {
	for since := time.Now(); time.Since(since) < connectedPoll; {
		select {
		case <-ctx.Done():
			return
		case <-bell.rung:
			return
		case <-time.After(pollInterval):
		}
		if !bell.connected.Load() {
			return
		}
		if state, err := dbgen.New(f.pool).FollowerState(ctx); err != nil || state.Edited || state.FeedCursor == "" {
			return
		}
	}
}
