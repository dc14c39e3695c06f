package catalog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// ErrBusy means that an import gave up waiting for another writer.
var ErrBusy = errors.New("another writer is holding up the catalogue; send the import again, which is always safe")

// lock makes tx the catalogue's only writer. One lock covers all sources, since any of them may touch any node.
func lock(ctx context.Context, tx pgx.Tx) (*settings, error) {
	q := dbgen.New(tx)
	if err := q.LockCatalog(ctx); err != nil {
		return nil, fmt.Errorf("lock the catalogue: %w", err)
	}
	return loadSettings(ctx, q)
}

// writeInTurn runs a transaction of an import, whose sender is waiting for an answer and can try again.
func (c *Catalog) writeInTurn(ctx context.Context, write func(pgx.Tx) error) error {
	if err := c.awaitTurn(ctx); err != nil {
		return err
	}
	defer c.writers.Release(1)
	err := store.Write(ctx, c.pool, func(tx pgx.Tx) error {
		if err := dbgen.New(tx).LimitCatalogLockWait(ctx, c.patience.Milliseconds()); err != nil {
			return err
		}
		const lockNotAvailable = "55P03"
		err := write(tx)
		if answer, ok := errors.AsType[*pgconn.PgError](err); ok && answer.Code == lockNotAvailable {
			return ErrBusy
		}
		return err
	})
	if err == nil {
		c.commits.Add(1)
	}
	return err
}

// awaitTurn stays in the queue for as long as the queue moves.
func (c *Catalog) awaitTurn(ctx context.Context) error {
	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() {
		for seen := int64(-1); seen != c.commits.Load(); {
			seen = c.commits.Load()
			select {
			case <-waiting.Done():
				return
			case <-time.After(c.patience):
			}
		}
		giveUp(ErrBusy)
	}()
	if c.writers.Acquire(waiting, 1) != nil {
		return context.Cause(waiting)
	}
	return nil
}
