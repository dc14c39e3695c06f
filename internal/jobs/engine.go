// Package jobs schedules and runs the work that keeps the mirror fresh: full
// and delta syncs, batches of look-ups, outbound deliveries and the purge.
//
// What is owed is recorded in our own tables. River jobs only wake a worker,
// and advisory locks keep two workers from doing the same thing.
package jobs

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const (
	defaultBatchSize = 50
	// One push writes while the next waits at the lock, where status can see it.
	pushesAtOnce = 2
)

// Config is what an Engine works with. Catalog, Outbound and Observer may be nil.
type Config struct {
	// Pool needs about four connections for each source and one for each outbound target.
	Pool *pgxpool.Pool
	// HintPool, if set, takes in the webhooks that only mark keys, so that writers who wait for a lock cannot crowd them out.
	HintPool *pgxpool.Pool
	Logger   *slog.Logger
	Sources  []Source
	// Webhook keys are looked up after Debounce without a new one, or MaxWait after the first.
	Debounce time.Duration
	MaxWait  time.Duration
	// DeletionLogTTL is zero to leave the purge of the log to other instances.
	DeletionLogTTL time.Duration
	// PollOnly is for a pooler, which would leave LISTEN on a connection that other clients use.
	PollOnly bool
	Catalog  Catalog
	Outbound Outbound
	Observer Observer
}

// Source is a configured source with its switches.
type Source struct {
	Source   source.Source
	Paused   bool
	Disabled bool
}

// Catalog receives what sources send to the import API, and applies overrides. The source's lock is held.
type Catalog interface {
	store.Overrides
	ImportTx(ctx context.Context, tx pgx.Tx, name string, views []model.StoreView, imports []source.Import) (applied int, rejected []error, err error)
	// Settle returns once the nodes that a large import left to later transactions are written. It needs no lock.
	Settle(ctx context.Context) error
	ForgetSource(ctx context.Context, tx pgx.Tx, source string) error
}

// Outbound sends webhooks. Every instance asks Due each second, and runs Deliver as a job.
type Outbound interface {
	Due(ctx context.Context) (targets []string, err error)
	Deliver(ctx context.Context, target string) error
}

// Engine does the background work of one instance.
type Engine struct {
	config   Config
	sources  map[string]*managed
	wakeUps  *wakeUps
	stopping chan struct{}
}

// managed is a source with what the engine derives from it.
type managed struct {
	Source
	info   source.Info
	puller source.Puller
	log    *slog.Logger
	// pushes admits the deliveries that carry data. They take turns at the source's lock anyway, and must not each wait on a connection.
	pushes *semaphore.Weighted
	// These describe the running full sync for its line in the log. Only the source's sync job uses them.
	lastStepBegan time.Time
	longestSlice  time.Duration
}

// New returns an engine. Call Register before anything else.
func New(config Config) *Engine {
	if config.Observer == nil {
		config.Observer = unobserved{}
	}
	engine := &Engine{config: config, sources: map[string]*managed{}, wakeUps: newWakeUps(), stopping: make(chan struct{})}
	for _, configured := range config.Sources {
		info := configured.Source.Info()
		info.BatchSize = cmp.Or(info.BatchSize, defaultBatchSize)
		info.StockBatchSize = cmp.Or(info.StockBatchSize, info.BatchSize)
		puller, _ := configured.Source.(source.Puller)
		engine.sources[info.Name] = &managed{
			Source: configured, info: info, puller: puller, log: config.Logger.With("source", info.Name),
			pushes: semaphore.NewWeighted(pushesAtOnce),
		}
	}
	return engine
}

// pause waits, and reports false if the engine or the job was stopped first.
func (e *Engine) pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-e.stopping:
		return false
	default:
	}
	select {
	case <-time.After(wait):
		return true
	case <-e.stopping:
		return false
	case <-ctx.Done():
		return false
	}
}
