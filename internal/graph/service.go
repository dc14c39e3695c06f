// Package graph serves the nodes by GraphQL.
//
// SQL selects ids and memory supplies the documents. To add a node type:
//
//   - put its SDL in a file under sdl/, with `extend type Query` for its root fields;
//   - define a struct that embeds node and, by value, the decoded document, whose
//     fields then resolve by name, and add it to nodeKinds;
//   - give anyNode a method To<Type>;
//   - write root fields as methods of root, with lookUp, list and search;
//   - write references as methods without a context or an error, with follow.
//
// The executor starts goroutines for every field above a resolver that takes a
// context or arguments, or returns an error. A node therefore carries its request.
package graph

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"

	graphql "github.com/graph-gophers/graphql-go"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/cache"
)

const (
	megabyte = 1 << 20
	// queryTextBytes bounds the remembered plans, and the persisted queries.
	queryTextBytes = 16 * megabyte
	// queryOverhead is what each of them takes besides its text.
	queryOverhead = 1024
)

// Service answers GraphQL requests.
type Service struct {
	limits config.Limits
	// serving judges the stored profiles by this instance's configuration.
	serving func([]model.Profile) []model.Profile
	log     *slog.Logger

	schema *graphql.Schema
	shape  schemaShape
	kinds  kinds

	nodes     *cache.Cache
	responses *responseCache
	plans     *bounded.Cache[string, *plan]
	persisted *bounded.Cache[[sha256.Size]byte, string]
	// large admits a few large responses at a time, which bounds their memory and leaves room for small ones.
	large *semaphore.Weighted

	gzipWriters sync.Pool
}

// New returns a service with cfg's limits and cache sizes.
func New(pool *pgxpool.Pool, cfg *config.Config, log *slog.Logger) (*Service, error) {
	s := &Service{
		limits:    cfg.Limits,
		serving:   cfg.Serving,
		log:       log,
		kinds:     nodeKinds(),
		responses: newResponseCache(int64(cfg.Cache.ResponsesMB) * megabyte),
		plans:     bounded.New[string, *plan](queryTextBytes),
		persisted: bounded.New[[sha256.Size]byte, string](queryTextBytes),
		large:     semaphore.NewWeighted(int64(max(1, runtime.GOMAXPROCS(0)/2))),
	}
	s.nodes = cache.New(pool, int64(cfg.Cache.NodesMB)*megabyte, s.kinds.decode)

	sdl, err := SDL()
	if err != nil {
		return nil, err
	}
	s.schema, err = graphql.ParseSchema(sdl, &root{},
		graphql.UseStringDescriptions(), graphql.UseFieldResolvers(), graphql.DisableFieldSelections(),
		graphql.SubscribeResolverTimeout(eventTimeout), graphql.Logger(panicLog{log}))
	if err != nil {
		return nil, fmt.Errorf("build the GraphQL schema: %w", err)
	}
	s.shape = shapeOf(s.schema.AST())
	return s, nil
}

// root resolves the root fields. It has no state: requestFrom gives them all they need.
type root struct{}

type panicLog struct{ log *slog.Logger }

func (p panicLog) LogPanic(ctx context.Context, value any) {
	p.log.ErrorContext(ctx, "a GraphQL resolver panicked", "panic", value, "stack", string(debug.Stack()))
}

// Stats counts events since the start.
type Stats struct {
	Nodes cache.Stats
	// ResponseHits includes requests that shared another's execution.
	ResponseHits, ResponseMisses int64
}

// Stats returns the counters of both caches.
func (s *Service) Stats() Stats {
	return Stats{
		Nodes:          s.nodes.Stats(),
		ResponseHits:   s.responses.hits.Load(),
		ResponseMisses: s.responses.misses.Load(),
	}
}
