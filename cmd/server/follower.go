package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/feed/follow"
)

// syncFollower is `udl sync` when remote.url is set.
func (c syncCommand) syncFollower(ctx context.Context, s *session, follower *follow.Follower) error {
	if c.Source != "" {
		return errors.New("a follower copies all of the remote's sources together: run `udl sync` without a source")
	}
	start := time.Now()
	follower.ShowProgress(s.stderr)
	result, err := follower.Sync(ctx, c.Full)
	if err != nil {
		return err
	}
	fetched := "changes"
	if result.Loaded {
		fetched = "nodes"
	}
	fmt.Fprintf(s.stdout, "Synced in %s.\n  remote: %d %s fetched, %d rows changed\n",
		time.Since(start).Round(100*time.Millisecond), result.Fetched, fetched, result.Changed)
	return nil
}

func printFollower(out io.Writer, status follow.Status, now time.Time) {
	fmt.Fprintf(out, "remote: %s\n", status.State)
	if status.LastLoadAt != nil {
		fmt.Fprintf(out, "  sources     %s\n", strings.Join(status.Sources, ", "))
	}
	fmt.Fprintf(out, "  last sync   %s (full: %s)\n", ago(now, status.LastSyncAt), ago(now, status.LastLoadAt))
	if status.LastError != "" {
		fmt.Fprintf(out, "  last error  %s\n", status.LastError)
	}
}
