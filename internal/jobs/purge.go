package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// purgeRows is how many rows the purge removes in one hold of a lock.
const purgeRows = 1000

func (e *Engine) runPurge(ctx context.Context, _ string) error {
	if err := dbgen.New(e.config.Pool).PurgeHistory(ctx); err != nil {
		return fmt.Errorf("purge the history: %w", err)
	}
	if e.config.DeletionLogTTL == 0 {
		return nil
	}
	err := Purge(ctx, e.config.Pool, e.config.DeletionLogTTL)
	for _, src := range e.sources {
		err = errors.Join(err, e.purgeEntityState(ctx, src))
	}
	return err
}

// Purge forgets the part of the log that is older than ttl, and whatever else nothing needs any more.
// Readers that have not seen that part must start again.
func Purge(ctx context.Context, pool *pgxpool.Pool, ttl time.Duration) error {
	if err := purgeLog(ctx, pool, ttl); err != nil {
		return fmt.Errorf("purge the change log: %w", err)
	}
	if err := purgeVocabulary(ctx, pool); err != nil {
		return fmt.Errorf("purge unused facet values and words: %w", err)
	}
	if err := dbgen.New(pool).PurgeSyncRecords(ctx); err != nil {
		return fmt.Errorf("purge the records of syncs: %w", err)
	}
	return nil
}

func purgeLog(ctx context.Context, pool *pgxpool.Pool, ttl time.Duration) error {
	through, err := dbgen.New(pool).LastExpiredDeletion(ctx, ttl.Seconds())
	for more := through > 0; more && err == nil; {
		err = underNumberingLock(ctx, pool, func(queries *dbgen.Queries) error {
			purged, err := queries.PurgeDeletions(ctx, dbgen.PurgeDeletionsParams{Through: through, RowLimit: purgeRows})
			more = purged == purgeRows
			return err
		})
	}
	if err != nil {
		return err
	}
	return dbgen.New(pool).PurgeOldCommits(ctx, ttl.Seconds())
}

func purgeVocabulary(ctx context.Context, pool *pgxpool.Pool) error {
	if err := purgeUnused(ctx, pool, (*dbgen.Queries).UnusedFacetValues, (*dbgen.Queries).PurgeFacetValues); err != nil {
		return err
	}
	return purgeUnused(ctx, pool, (*dbgen.Queries).UnusedSearchWords, (*dbgen.Queries).PurgeSearchWords)
}

func purgeUnused[T any](ctx context.Context, pool *pgxpool.Pool,
	find func(*dbgen.Queries, context.Context) ([]T, error), remove func(*dbgen.Queries, context.Context, []T) error,
) error {
	unused, err := find(dbgen.New(pool), ctx)
	if err != nil {
		return err
	}
	// Each costs a search of an index, and so several times a plain row.
	for some := range slices.Chunk(unused, purgeRows/5) {
		if err := underNumberingLock(ctx, pool, func(queries *dbgen.Queries) error { return remove(queries, ctx, some) }); err != nil {
			return err
		}
	}
	return nil
}

func underNumberingLock(ctx context.Context, pool *pgxpool.Pool, write func(*dbgen.Queries) error) error {
	return store.Write(ctx, pool, func(tx pgx.Tx) error {
		queries := dbgen.New(tx)
		if err := queries.LockNumbering(ctx); err != nil {
			return err
		}
		return write(queries)
	})
}

// purgeEntityState leaves a paused or disabled source alone, whose nodes may only be set aside.
func (e *Engine) purgeEntityState(ctx context.Context, src *managed) (err error) {
	for more := src.info.EntityStatePrefix != ""; more && err == nil; {
		err = store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
			if _, err := src.lock(ctx, tx); err != nil {
				return err
			}
			purged, err := dbgen.New(tx).PurgeEntityState(ctx, dbgen.PurgeEntityStateParams{
				Source: src.info.Name, Prefix: src.info.EntityStatePrefix, TtlSeconds: e.config.DeletionLogTTL.Seconds(), RowLimit: purgeRows,
			})
			more = purged == purgeRows
			return err
		})
	}
	if err != nil && !errors.Is(err, ErrSuperseded) {
		return fmt.Errorf("purge the saved state of %s: %w", src.info.Name, err)
	}
	return nil
}
