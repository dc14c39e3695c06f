// Package catalog combines what several sources import into one catalogue.
//
// Each source's values are kept apart in layers. The layers that share a SKU,
// path or code form a group, and each group is projected to one node a store
// view, in the import's transaction. A change that reaches more nodes than one
// short transaction can write records the rest as owed, and later steps project them.
//
// Writers lock their source, then the catalogue, then the numbering of nodes.
package catalog

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/udl-go/udl/internal/catalog/message"
)

// A step is one transaction. These limits keep its hold of the numbering lock to a fraction of a second.
const (
	nodesPerStep = 1000
	// A step of larger messages than this ends early.
	bytesPerNode = 4 << 10
)

// ErrForgotten means that the database does not know a source that the config has.
var ErrForgotten = errors.New("it was forgotten; restart the server to add it again")

// Catalog imports and projects. All its data is in the database, and it is safe for concurrent use.
type Catalog struct {
	pool     *pgxpool.Pool
	decoders map[message.Kind]*message.Decoder
	// writers keeps imports that queue for the catalogue's lock from taking every connection, which webhooks need too.
	writers *semaphore.Weighted
	// commits counts the imports' transactions, which shows whether that queue is moving.
	commits atomic.Int64
	// patience is how long an import waits for a lock, or for the queue to move.
	patience time.Duration
}

// New returns the catalogue in that database. Call Configure before importing.
func New(pool *pgxpool.Pool) *Catalog {
	decoders := map[message.Kind]*message.Decoder{}
	for _, kind := range message.Kinds() {
		decoders[kind] = message.NewDecoder(kind)
	}
	return &Catalog{
		pool: pool, decoders: decoders, patience: 10 * time.Second,
		writers: semaphore.NewWeighted(max(1, int64(pool.Config().MaxConns)/4)),
	}
}

func errNotConfigured(sourceName string) error {
	return fmt.Errorf("source %s: %w", sourceName, ErrForgotten)
}
