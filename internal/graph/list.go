package graph

import (
	"context"
	"math"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// window is the limit and offset of a list.
type window struct {
	Limit, Offset *int32
}

func (w window) check() error {
	if err := query.CheckWindow(w.Limit, w.Offset); err != nil {
		return refusal.New(refusal.BadInput, "%s", err)
	}
	return nil
}

// of cuts a list.
func (w window) of(ids []string) (project.Refs, error) {
	if err := w.check(); err != nil {
		return nil, err
	}
	if w.Offset != nil {
		ids = ids[min(int(*w.Offset), len(ids)):]
	}
	if w.Limit != nil {
		ids = ids[:min(int(*w.Limit), len(ids))]
	}
	return ids, nil
}

func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// listArgs are the arguments of a root list with the filter F.
type listArgs[F any] struct {
	Source *string
	Filter *F
	Sort   *[]sortKey
	window
}

// sortKey is any of the …Sort inputs.
type sortKey struct {
	Field string
	Order *string
}

// orders turns a sort argument into the fields that its enum values stand for.
func orders(keys *[]sortKey, field func(name string) query.Field) []query.Order {
	var sort []query.Order
	for _, key := range orDefault(keys, nil) {
		sort = append(sort, query.Order{Field: field(key.Field), Descending: orDefault(key.Order, "") == "DESC"})
	}
	return sort
}

// list returns the nodes that a list selects. Name any other type whose nodes its filter reads.
func (r *request) list(selected query.List, alsoReads ...string) (project.Refs, error) {
	// One row past the limit is enough to be refused.
	if most := r.engine.limits.ResponseObjects; selected.Limit == nil || int(*selected.Limit) > most {
		selected.Limit = new(int32(min(most, math.MaxInt32-1) + 1))
	}
	tags := r.inContext(&selected.Selection, alsoReads)
	statement, err := selected.Statement()
	if err != nil {
		return nil, err
	}
	return cache.Memo(r.ctx, r.view, statement.Key(), tags, func(ctx context.Context, db dbgen.DBTX) ([]string, int, error) {
		ids, err := statement.IDs(ctx, db)
		return ids, cache.SizeOf(ids), err
	})
}

func typeTags(nodeType string, others []string) []cache.Tag {
	tags := []cache.Tag{cache.TypeTag(nodeType)}
	for _, other := range others {
		tags = append(tags, cache.TypeTag(other))
	}
	return tags
}
