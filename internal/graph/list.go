package graph

import (
	"context"
	"fmt"
	"math"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/query"
)

// window is the limit and offset of a list.
type window struct {
	Limit, Offset *int32
}

func (w window) check() error {
	if err := query.CheckWindow(w.Limit, w.Offset); err != nil {
		return refusal(codeBadInput, "%s", err)
	}
	return nil
}

// of cuts a list with a window that has been checked.
func (w window) of(ids []string) []string {
	if w.Offset != nil {
		ids = ids[min(int(*w.Offset), len(ids)):]
	}
	if w.Limit != nil {
		ids = ids[:min(int(*w.Limit), len(ids))]
	}
	return ids
}

// name tells a windowed reference from the same one with another window.
func (w window) name(field string) string {
	if w.Limit == nil && w.Offset == nil {
		return field
	}
	return fmt.Sprint(field, " ", orDefault(w.Limit, -1), " ", orDefault(w.Offset, 0))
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
func list[T member](r *request, selected query.List, alsoReads ...string) ([]T, error) {
	// One row past the limit is enough to be refused.
	if most := r.service.limits.ResponseObjects; selected.Limit == nil || int(*selected.Limit) > most {
		selected.Limit = new(int32(min(most, math.MaxInt32-1) + 1))
	}
	statement, err := selected.Statement()
	if err != nil {
		return nil, r.fieldError(err)
	}
	ids, err := r.selectIDs(statement, typeTags(selected.Type, alsoReads))
	if err != nil {
		return nil, r.fieldError(err)
	}
	return load[T](r, ids)
}

// selectIDs runs a statement, or remembers its result while none of the tags has changed.
func (r *request) selectIDs(statement query.Statement, tags []cache.Tag) ([]string, error) {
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
