package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

func (e *Engine) runPurge(ctx context.Context, _ string) error {
	if e.config.DeletionLogTTL == 0 {
		return nil
	}
	return Purge(ctx, e.config.Pool, e.config.DeletionLogTTL)
}

// Purge forgets deletions older than ttl. Readers that have not seen them must start again.
func Purge(ctx context.Context, pool *pgxpool.Pool, ttl time.Duration) error {
	err := store.Write(ctx, pool, func(tx pgx.Tx) error {
		queries := dbgen.New(tx)
		if err := queries.LockNumbering(ctx); err != nil {
			return err
		}
		_, err := queries.PurgeDeletions(ctx, ttl.Seconds())
		return err
	})
	if err == nil {
		err = dbgen.New(pool).PurgeBehindHorizon(ctx)
	}
	if err != nil {
		return fmt.Errorf("purge the deletion log: %w", err)
	}
	return nil
}
