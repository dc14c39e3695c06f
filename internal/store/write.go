// Package store writes and reads nodes.
//
// Writers lock in one order: their source, then the numbering lock, then rows.
// The first statement that writes nodes takes the numbering lock and every
// other writer waits for the commit, so do slow work before it.
package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/dbgen"
)

const (
	lockNotAvailable = "55P03"
	deadlockDetected = "40P01"
)

// A transaction stays open across upstream reads, which a host's idle limit would cut.
const beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = '10s'; SET LOCAL idle_in_transaction_session_timeout = '30min'; SET LOCAL jit = off`

// Write runs write in a transaction. After a lock time-out or a deadlock it
// runs it again from the start, until ctx ends.
func Write(ctx context.Context, pool *pgxpool.Pool, write func(tx pgx.Tx) error) error {
	for {
		err := pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{BeginQuery: beginWrite}, write)
		if !lostLockRace(err) || ctx.Err() != nil {
			return err
		}
	}
}

// Lock runs take until it gets its lock. Unlike the retry of Write, it keeps
// the work that the transaction has done.
func Lock(ctx context.Context, tx pgx.Tx, take func(q *dbgen.Queries) error) error {
	for {
		err := pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) error { return take(dbgen.New(savepoint)) })
		if !lostLockRace(err) || ctx.Err() != nil {
			return err
		}
	}
}

// LockSource makes tx the only writer of the named source until it ends.
func LockSource(ctx context.Context, tx pgx.Tx, name string) error {
	if err := dbgen.New(tx).LockSource(ctx, name); err != nil {
		return fmt.Errorf("lock source %s: %w", name, err)
	}
	return nil
}

func lostLockRace(err error) bool {
	var pgErr *pgconn.PgError
	return errors.As(err, &pgErr) && (pgErr.Code == lockNotAvailable || pgErr.Code == deadlockDetected)
}
