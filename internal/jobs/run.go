package jobs

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const progressEvery = 200 * time.Millisecond

// run implements source.Run for one step.
type run struct {
	*store.Staging
	engine  *Engine
	src     *managed
	stored  storedSource
	changes int64

	mu         sync.Mutex
	phase      string
	reportedAt time.Time
}

func (r *run) Installation() string { return strings.ReplaceAll(r.stored.Installation, "-", "") }

func (r *run) ID() string { return strconv.FormatInt(r.stored.RunStartedAt.UnixMicro(), 36) }

func (r *run) Checkpoint() json.RawMessage { return r.stored.Checkpoint }

// Progress writes outside the step's transaction, or nobody would see it.
func (r *run) Progress(ctx context.Context, phase string, done, total int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if phase == r.phase && time.Since(r.reportedAt) < progressEvery {
		return
	}
	r.phase, r.reportedAt = phase, time.Now()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	err := dbgen.New(r.engine.config.Pool).SetProgress(ctx, dbgen.SetProgressParams{
		Name: r.src.info.Name, Run: r.stored.RunStartedAt, Phase: phase, Done: done, Total: total,
	})
	if err != nil {
		r.src.log.Debug("cannot save progress", "error", err)
	}
}

func (r *run) Refresh(ctx context.Context, keys []source.Key) error {
	for batch := range slices.Chunk(keys, r.src.info.BatchSize) {
		var result applied
		err := store.Write(ctx, r.engine.config.Pool, func(tx pgx.Tx) error {
			if _, err := r.src.lock(ctx, tx); err != nil {
				return err
			}
			changes, written, err := r.engine.lookUp(ctx, tx, r.src, batch, origin{})
			if err != nil {
				return err
			}
			result = written
			return markPending(ctx, tx, r.src.info.Name, sweeps(slices.Collect(maps.Keys(changes.Failed))), origin{})
		})
		if err != nil {
			return err
		}
		r.changes += result.count
		// A first sync must not end with products that are not written yet.
		if result.imported {
			if err := r.engine.config.Catalog.Settle(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
