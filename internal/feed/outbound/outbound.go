// Package outbound tells build hooks and revalidation endpoints what changed.
//
// Each target has a cursor into the change log that only a 2xx moves. Targets
// are known by a digest of their address, which is a secret.
package outbound

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
)

// Sender delivers to the configured targets. Any number of instances may share a database.
type Sender struct {
	// Observe, if set before the first call, hears how each one ended.
	Observe func(target string, succeeded bool)

	queries *dbgen.Queries
	log     *feed.Log
	logger  *slog.Logger
	client  *http.Client
	// names lists the targets in the order of the config.
	names   []string
	targets map[string]config.Trigger
}

// New returns a sender. Call Register before anything writes nodes.
func New(pool *pgxpool.Pool, cfg *config.Config, logger *slog.Logger) *Sender {
	s := &Sender{
		queries: dbgen.New(pool), log: feed.NewLog(pool, cfg), logger: logger, client: newClient(),
		targets: map[string]config.Trigger{},
	}
	for _, trigger := range cfg.Remote.Webhooks.Trigger {
		name := digest(trigger.URL.Reveal())[:12]
		s.names = append(s.names, name)
		s.targets[name] = trigger
	}
	return s
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:16])
}

// Register starts each new target at the present, or where the failing one that it replaces had got to.
func (s *Sender) Register(ctx context.Context) error {
	head, err := s.log.Head(ctx)
	if err != nil {
		return err
	}
	err = s.queries.AddOutboundTargets(ctx, dbgen.AddOutboundTargetsParams{Names: s.names, FeedCursor: head.String(), BaseSeq: head.Seq})
	if err != nil {
		return fmt.Errorf("register the outbound webhook targets: %w", err)
	}
	return nil
}

// Due returns the targets for which Deliver has something to do.
func (s *Sender) Due(ctx context.Context) (due []string, err error) {
	if len(s.names) == 0 {
		return nil, nil
	}
	known := 0
	err = s.log.View(ctx, func(snapshot *feed.Snapshot) error {
		rows, err := snapshot.Queries.OutboundTargets(ctx, s.names)
		for _, row := range rows {
			if isBehind(row, feed.At(snapshot.Version)) && !row.NotBefore.After(row.Now) {
				due = append(due, row.Name)
			}
		}
		known = len(rows)
		return err
	})
	switch {
	case errors.Is(err, feed.ErrWithheld):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("find the outbound webhooks that are due: %w", err)
	case known < len(s.names):
		// Deleting a target's row is how an operator skips its backlog.
		return due, s.Register(ctx)
	}
	return due, nil
}

func isBehind(row dbgen.OutboundTargetsRow, head feed.Cursor) bool {
	return row.Restored || row.FeedCursor != head.String()
}
