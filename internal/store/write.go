// Package store writes and reads nodes.
//
// Writers lock in one order: their source, then the numbering lock, then the index lock, then rows.
// The first statement that writes nodes takes the numbering lock and every
// other writer waits for the commit, so do slow work before it.
package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/dbgen"
)

const deadlockDetected = "40P01"

// A transaction stays open across upstream reads, which a host's limits would cut. It waits for a lock
// for as long as it takes, since starting again would repeat those reads. The lock marks it as ours.
const beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '30min'; SET LOCAL jit = off;
SET LOCAL udl.cause = 'reconcile';
SELECT pg_advisory_xact_lock_shared(7695480, %d)`

// Write runs write in a transaction, and again from the start after a deadlock, until ctx ends.
// If this process freezes meanwhile, another ends the transaction.
func Write(ctx context.Context, pool *pgxpool.Pool, write func(tx pgx.Tx) error) error {
	for {
		err := writeOnce(ctx, pool, withImportCause(ctx, write))
		if pgErr, ok := errors.AsType[*pgconn.PgError](err); !ok || pgErr.Code != deadlockDetected || ctx.Err() != nil {
			return err
		}
	}
}

func writeOnce(ctx context.Context, pool *pgxpool.Pool, write func(tx pgx.Tx) error) error {
	token := rand.Int32()
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{BeginQuery: fmt.Sprintf(beginWrite, token)}, func(tx pgx.Tx) error {
		defer keepBeating(ctx, pool, token)()
		return write(tx)
	})
}

// LockSource makes tx the only writer of the named source until it ends.
func LockSource(ctx context.Context, tx pgx.Tx, name string) error {
	if err := dbgen.New(tx).LockSource(ctx, name); err != nil {
		return fmt.Errorf("lock source %s: %w", name, err)
	}
	return nil
}
