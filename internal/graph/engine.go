// Package graph is the GraphQL schema: its types, its root fields, and the fields that are computed.
//
// SQL selects ids and memory supplies the documents. To add to the schema:
//
//   - a stored field is one line in a file under sdl/, with the name that it has in the document;
//   - a computed field also needs an entry in one of the tables that resolvers gathers;
//   - a node type implements Node, and is listed in sourceTypes;
//   - a root field goes in `extend type Query`, and is a method of root.
package graph

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	graphql "github.com/graph-gophers/graphql-go"
	gqlerrors "github.com/graph-gophers/graphql-go/errors"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/graph/plan"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// Engine executes GraphQL requests, however they arrive.
type Engine struct {
	*plan.Planner
	*project.Projector
	Nodes *cache.Cache

	limits   config.Limits
	synonyms [][]string
	// serving judges the stored profiles by this instance's configuration.
	serving func([]model.Profile) []model.Profile
	roots   *graphql.Schema
	// base is the schema of a store without content models.
	base    *schema
	schemas *bounded.Cache[string, *schema]
}

// New returns an engine with cfg's limits and node cache.
func New(pool *pgxpool.Pool, cfg *config.Config, log *slog.Logger) (e *Engine, err error) {
	const schemaBytes = 64 << 20
	e = &Engine{
		Planner: plan.NewPlanner(cfg.Limits), Projector: project.NewProjector(cfg.Limits),
		limits: cfg.Limits, synonyms: cfg.Search.Synonyms, serving: cfg.Serving, schemas: bounded.New[string, *schema](schemaBytes),
	}
	if e.base, err = newSchema(contentModels{}); err != nil {
		return nil, err
	}
	if e.roots, err = newRoots(e.base, log); err != nil {
		return nil, err
	}
	e.Nodes = cache.New(pool, int64(cfg.Cache.NodesMB)<<20, e.base.pack)
	return e, nil
}

// Request is one operation to execute.
type Request struct {
	Plan      *plan.Plan
	Operation string
	// Variables come from Plan.Variables.
	Variables map[string]any
	// Entities asks for the entities form.
	Entities bool
	// Subscriber is set for a subscription.
	Subscriber *Subscriber
}

// Result is a response, and what it was computed from. Its Body is nil if the request never ran.
type Result struct {
	project.Response
	View *cache.View
}

// Refused is the result of a request that never ran.
func Refused(reason *refusal.Error) Result {
	return Result{Response: project.Response{Errors: []*gqlerrors.QueryError{reason.QueryError()}}}
}

// Execute answers within the limits, from one version of the store that is no older than at.
// An error is the server's failure or the end of ctx. Release the result once it is sent.
func (e *Engine) Execute(ctx context.Context, at cache.Moment, asked Request) (result Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, e.limits.QueryTimeout)
	defer cancel()

	var failure error
	err = e.Nodes.Read(ctx, at, func(view *cache.View) {
		result.Release()
		result.Response, failure = e.attempt(ctx, view, asked)
		result.View = view
	})
	if err == nil {
		err = failure
	}
	if err == nil {
		return result, nil
	}
	result.Release()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = refusal.New(refusal.Limit, "the query ran for more than %s (limits.query_timeout)", e.limits.QueryTimeout)
	}
	if invalid, ok := errors.AsType[invalidArgumentError](err); ok {
		return Refused(invalid.reason), nil
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		result = Refused(refused)
		result.Body = []byte(`{"data":null}`)
		return result, nil
	}
	return Result{}, err
}

func (e *Engine) attempt(ctx context.Context, view *cache.View, asked Request) (response project.Response, err error) {
	r := &request{engine: e, ctx: ctx, view: view, subscriber: asked.Subscriber}
	defer r.background.Wait()
	defer func() {
		// A WebSocket's operations run outside any handler that would recover.
		if value := recover(); value != nil {
			err = fmt.Errorf("a resolver panicked: %v\n%s", value, debug.Stack())
		}
	}()
	if err := r.loadSetup(); err != nil {
		return response, err
	}
	operation, faults := e.Prepare(&r.schema.Schema, asked.Plan, asked.Operation, asked.Variables)
	if faults != nil {
		return project.Response{Errors: r.withMissingModels(faults)}, nil
	}
	extensions, refused := r.enterContext(asked.Plan.Operation(asked.Operation), asked.Variables)
	if refused != nil {
		return Refused(refused).Response, nil
	}
	return e.Run(ctx, project.Request{
		Operation: operation, Variables: asked.Variables, View: view, Entities: asked.Entities, Host: r, Admit: r.admission(),
		Extensions: extensions,
	})
}
