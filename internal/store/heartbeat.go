package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/pause"
)

// beatEvery leaves room for several beats to fail within the 15 seconds after which a writer counts as silent.
const beatEvery = 2 * time.Second

// keepBeating shows, until stop, that the transaction that holds token belongs to a process that is running.
// The transaction's own connection cannot show it, since it is idle for as long as an upstream takes to answer.
func keepBeating(ctx context.Context, pool *pgxpool.Pool, token int32) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for pause.For(ctx, beatEvery) == nil {
			// Every connection of the pool may be waiting for this very transaction.
			if beat(ctx, pool, token) != nil {
				beatApart(ctx, pool.Config().ConnConfig, token)
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// beat also ends silent writers, since a command that waits for one may be the only process that is running.
func beat(ctx context.Context, db dbgen.DBTX, token int32) error {
	ctx, cancel := context.WithTimeout(ctx, beatEvery)
	defer cancel()
	queries := dbgen.New(db)
	if err := queries.BeatWriter(ctx, token); err != nil {
		return err
	}
	_, err := queries.EndSilentWriters(ctx)
	return err
}

// beatApart reports no failure. The next beat tries again, and a writer that is ended learns it from its own connection.
func beatApart(ctx context.Context, settings *pgx.ConnConfig, token int32) {
	ctx, cancel := context.WithTimeout(ctx, 2*beatEvery)
	defer cancel()
	if conn, err := pgx.ConnectConfig(ctx, settings); err == nil {
		_ = beat(ctx, conn, token)
		_ = conn.Close(ctx)
	}
}
