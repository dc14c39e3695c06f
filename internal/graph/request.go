package graph

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync"

	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// request is the state of one execution.
type request struct {
	engine *Engine
	ctx    context.Context
	view   *cache.View
	*setup
	context    *requestContext
	subscriber *Subscriber

	run *project.Run
	// rootValue and rootErr are the outcome of the root field that ran last.
	rootValue any
	rootErr   error
	// background has the queries that were started before their results are needed.
	background sync.WaitGroup
}

func requestOf(run *project.Run) *request {
	r, _ := run.Host.(*request)
	r.run = run
	return r
}

// resolverTable has computed fields, named Type.field.
type resolverTable = map[string]project.Resolver

func resolvers() resolverTable {
	all := resolverTable{}
	for _, table := range []resolverTable{
		nodeFields(), shopifyFields(), catalogProductFields(), catalogCategoryFields(), catalogAttributeFields(),
		contentFields(), relatedFields(), searchFields(), catalogSearchFields(), introspectionFields(), subscriptionFields(),
		contextFields(), shopContentFields(), metaobjectFields(), sellingPlanFields(),
	} {
		maps.Copy(all, table)
	}
	return all
}

// derived is a field that follows from its parent alone.
func derived[T any](value func(parent project.Object) T) project.Resolver {
	return project.Resolver{Resolve: func(_ *project.Run, parent project.Object, _ any) (any, error) { return value(parent), nil }}
}

// noArgs is the arguments of a field that takes none.
type noArgs struct{}

// computed is a field that takes the arguments A, or reads more than its parent.
func computed[A any](resolve func(r *request, parent project.Object, args A) (any, error)) project.Resolver {
	return project.Resolver{
		Bind: func(given map[string]any) (any, error) {
			var args A
			if len(given) == 0 {
				return args, nil
			}
			encoded, err := json.Marshal(given)
			if err != nil {
				return nil, err
			}
			err = json.Unmarshal(encoded, &args)
			return args, err
		},
		Resolve: func(run *project.Run, parent project.Object, bound any) (any, error) {
			args, _ := bound.(A)
			value, err := resolve(requestOf(run), parent, args)
			return value, forClient(err)
		},
	}
}

// on is computed for a parent that is the Go value P.
func on[P, A any](resolve func(r *request, parent P, args A) (any, error)) project.Resolver {
	return computed(func(r *request, o project.Object, args A) (any, error) {
		parent, _ := o.Value.(P)
		return resolve(r, parent, args)
	})
}

// forClient makes a refusal of a request that cannot be turned into SQL.
func forClient(err error) error {
	if input, ok := errors.AsType[query.InputError](err); ok {
		return refusal.New(refusal.BadInput, "%s", input)
	}
	return err
}

// report adds an error to the response, beside the field's value.
func (r *request) report(err error) {
	if err != nil {
		r.run.Report(forClient(err))
	}
}
