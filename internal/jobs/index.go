package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// Indexing is a third to a half of a first sync's work in Postgres, and nothing reads the index until the sync ends.
// So each slice leaves its products in a queue, and a second connection indexes them while the next is written.

// indexBeside runs a step while the queue is indexed. What fails stays queued, and the end of the sync reports it.
func (e *Engine) indexBeside(ctx context.Context, src *managed, step func() error) error {
	took := make(chan time.Duration, 1)
	go func() {
		began := time.Now()
		if err := e.indexQueued(ctx, src); err != nil && ctx.Err() == nil {
			src.log.Warn("a slice will be indexed later", "error", err)
		}
		took <- time.Since(began)
	}()
	err := step()
	// Other writers wait for the index lock as they do for a slice.
	src.longestSlice = max(src.longestSlice, <-took)
	return err
}

func (e *Engine) indexQueued(ctx context.Context, src *managed) error {
	if err := store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error { return dbgen.New(tx).IndexQueued(ctx, src.info.Name) }); err != nil {
		return fmt.Errorf("index the products: %w", err)
	}
	return nil
}
