// Package catalog combines what several sources import into one catalogue.
//
// Each source's values are kept apart in layers. The layers that share a SKU,
// path or code form a group, and each group is projected to one node a store
// view, in the import's transaction.
//
// Writers lock their source, then the catalogue, then the numbering of nodes.
package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// batchSize is how many messages share a transaction, and how many nodes a statement.
const chunkSize = 1000

// ErrForgotten means that the database does not know a source that the config has.
var ErrForgotten = errors.New("it was forgotten; restart the server to add it again")

// Catalog imports and projects. It keeps no state of its own and is safe for concurrent use.
type Catalog struct {
	pool     *pgxpool.Pool
	decoders map[message.Kind]*message.Decoder
	// writers keeps imports that queue for the catalogue's lock from taking every connection, which webhooks need too.
	writers *semaphore.Weighted
}

// New returns the catalogue in that database. Call Configure before importing.
func New(pool *pgxpool.Pool) *Catalog {
	decoders := map[message.Kind]*message.Decoder{}
	for _, kind := range message.Kinds() {
		decoders[kind] = message.NewDecoder(kind)
	}
	return &Catalog{pool: pool, decoders: decoders, writers: semaphore.NewWeighted(max(1, int64(pool.Config().MaxConns)/4))}
}

// lock makes tx the catalogue's only writer. One lock covers all sources, since any of them may touch any node.
func lock(ctx context.Context, tx pgx.Tx) (*settings, error) {
	if err := store.Lock(ctx, tx, func(q *dbgen.Queries) error { return q.LockCatalog(ctx) }); err != nil {
		return nil, fmt.Errorf("lock the catalogue: %w", err)
	}
	return loadSettings(ctx, dbgen.New(tx))
}

func errNotConfigured(sourceName string) error {
	return fmt.Errorf("source %s: %w", sourceName, ErrForgotten)
}
