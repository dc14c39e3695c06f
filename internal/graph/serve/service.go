// Package serve carries GraphQL over HTTP and WebSockets, and keeps whole responses.
package serve

import (
	"crypto/sha256"
	"log/slog"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/pin"
)

const (
	megabyte = 1 << 20
	// persistedBytes bounds the persisted queries.
	persistedBytes = 16 * megabyte
	// subscriptionBytes bounds the queries and variables of all the operations that sockets hold.
	subscriptionBytes = 128 * megabyte
)

// Service answers GraphQL requests.
type Service struct {
	engine *graph.Engine
	limits config.Limits
	log    *slog.Logger
	pins   *pin.Pins
	// mayPin keeps strangers from holding back a public server's database.
	mayPin func(token string) bool

	responses     *responseCache
	persisted     *bounded.Cache[[sha256.Size]byte, string]
	subscriptions *bounded.Budget
	gzipWriters   sync.Pool
}

// New returns a service with cfg's limits and cache sizes.
func New(pool *pgxpool.Pool, cfg *config.Config, log *slog.Logger) (*Service, error) {
	engine, err := graph.New(pool, cfg, log)
	if err != nil {
		return nil, err
	}
	return &Service{
		engine: engine,
		limits: cfg.Limits,
		pins:   pin.New(pool, cfg.Limits, log),
		mayPin: func(token string) bool {
			return !cfg.Public || cfg.ReadToken.Matches(token) || cfg.AdminToken.Matches(token)
		},
		log:           log,
		responses:     newResponseCache(int64(cfg.Cache.ResponsesMB) * megabyte),
		persisted:     bounded.New[[sha256.Size]byte, string](persistedBytes),
		subscriptions: bounded.NewBudget(subscriptionBytes, 0),
	}, nil
}

// Close ends the pins that this instance keeps.
func (s *Service) Close() { s.pins.Close() }

// Stats counts events since the start.
type Stats struct {
	Nodes cache.Stats
	// ResponseHits includes requests that shared another's execution.
	ResponseHits, ResponseMisses int64
}

// Stats returns the counters of both caches.
func (s *Service) Stats() Stats {
	return Stats{
		Nodes:          s.engine.Nodes.Stats(),
		ResponseHits:   s.responses.hits.Load(),
		ResponseMisses: s.responses.misses.Load(),
	}
}
