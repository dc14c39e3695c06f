package graph

import (
	"cmp"
	"strings"
	"sync"

	"github.com/udl-go/udl/internal/read/cache"
)

// batch is the nodes at one place in a response, across all their parents.
// They are asked the same fields, so the first to follow a reference loads it
// for all: a query costs a few reads for each level, however long its lists.
type batch struct {
	request *request
	members []member
	// times is how often each member appears in the response.
	times []int64

	mu    sync.Mutex
	edges map[edgeKey]*edge
}

type edgeKey struct {
	kind *kind
	name string
}

// edge is one reference, followed from every member of a batch.
type edge struct {
	// ids has a list for each member, and targets the node for each id in turn, or nil.
	ids     [][]string
	starts  []int
	targets []member
	// cost is the objects that the edge adds to the response, and credit what is
	// left of it. When that runs out, the edge is being selected again under an alias.
	cost, credit int64
	sampleID     string
}

// load returns the nodes of type T among ids, in order, for a root field.
func load[T member](r *request, ids []string) ([]T, error) {
	if len(ids) == 0 || !r.charge(int64(len(ids)), ids[0]) {
		return []T{}, nil
	}
	resolvers, err := r.bind(ids, nil, r.report)
	return only[T](resolvers), r.fieldError(err)
}

// loadOne returns the zero T if there is no such node. A damaged one is the field's error.
func loadOne[T member](r *request, id string) (found T, err error) {
	owner, _, _ := strings.Cut(id, ":")
	if err := r.mayServe(owner, r.service.kinds.ofID(id)); err != nil || !r.charge(1, id) {
		return found, err
	}
	var refused error
	resolvers, err := r.bind([]string{id}, nil, func(reason error) { refused = reason })
	if err != nil {
		return found, r.fieldError(err)
	}
	found, _ = resolvers[0].(T)
	return found, refused
}

// bind returns the resolver for each id, all in one batch. It
// gives nil for a node that is absent, and for one that it tells refuse about.
func (r *request) bind(ids []string, times []int64, refuse func(error)) ([]member, error) {
	shared, err := r.view.Nodes(r.ctx, ids)
	if err != nil {
		return nil, err
	}
	b := &batch{request: r, members: make([]member, len(ids)), times: times}
	for i, value := range shared {
		switch value := value.(type) {
		case member:
			internal := value.base().Internal
			if err := r.mayServe(internal.Owner, internal.kind); err != nil {
				refuse(err)
				continue
			}
			if r.plan.shares(internal.kind) {
				b.members[i] = value
				continue
			}
			b.members[i] = internal.kind.clone(value)
			b.members[i].base().placed = placement{batch: b, index: i}
		case damaged:
			refuse(cmp.Or(r.mayServe(value.owner, value.kind), error(value.err)))
		}
	}
	return b.members, nil
}

func only[T member](resolvers []member) []T {
	kept := make([]T, 0, len(resolvers))
	for _, resolver := range resolvers {
		if typed, ok := resolver.(T); ok {
			kept = append(kept, typed)
		}
	}
	return kept
}

// follow returns the nodes of type T that parent names. name must tell this
// reference, with its arguments, from the parent's others, and ids must work for
// any P, because it is called for the parent's whole batch. Use member as T for any type.
func follow[T, P member](parent P, name string, ids func(P) []string) []T {
	return followAll[T](parent, name, func(parents []P) ([][]string, error) {
		lists := make([][]string, len(parents))
		for i, sibling := range parents {
			lists[i] = ids(sibling)
		}
		return lists, nil
	})
}

// first returns the zero T for an empty list.
func first[T any](items []T) (item T) {
	if len(items) > 0 {
		return items[0]
	}
	return item
}

// referrers returns the nodes of a type that refer to parent, in order of id.
func referrers[T, P member](parent P, nodeType string) []T {
	r := parent.base().request()
	return followAll[T](parent, nodeType, func(parents []P) ([][]string, error) {
		ids := make([]string, len(parents))
		for i, sibling := range parents {
			ids[i] = string(sibling.base().ID)
		}
		return r.view.Find(r.ctx, nodeType, cache.Ref, ids)
	})
}

// followAll is follow for ids that take a query: it asks once, for one list a parent.
func followAll[T, P member](parent P, name string, ids func(parents []P) ([][]string, error)) []T {
	from := parent.base()
	b, key := from.placed.batch, edgeKey{from.Internal.kind, name}
	if b.request.aborted() {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()

	e, known := b.edges[key]
	if !known {
		e = &edge{}
		if b.edges == nil {
			b.edges = make(map[edgeKey]*edge)
		}
		b.edges[key] = e
		lists, err := listsOf(b, key.kind, ids)
		if err == nil {
			err = e.load(b, lists)
		}
		b.request.report(err)
	}
	if e.targets == nil {
		return nil
	}
	start, count := e.starts[from.placed.index], len(e.ids[from.placed.index])
	if e.credit -= int64(count); e.credit < 0 {
		if !b.request.charge(e.cost, e.sampleID) {
			return nil
		}
		e.credit += e.cost
	}
	return only[T](e.targets[start : start+count])
}

// listsOf returns a list of ids for each member, and an empty one for those of another kind.
func listsOf[P member](b *batch, of *kind, ids func([]P) ([][]string, error)) ([][]string, error) {
	parents := make([]P, 0, len(b.members))
	for _, resolver := range b.members {
		if parent, ok := resolver.(P); ok && parent.base().Internal.kind == of {
			parents = append(parents, parent)
		}
	}
	found, err := ids(parents)
	if err != nil || len(parents) == len(b.members) {
		return found, err
	}
	lists := make([][]string, len(b.members))
	for i, parent := range parents {
		lists[parent.base().placed.index] = found[i]
	}
	return lists, nil
}

// load charges for the whole edge first, so that a cyclic query is refused before it is executed.
func (e *edge) load(b *batch, lists [][]string) error {
	e.ids, e.starts = lists, make([]int, len(lists))
	total := 0
	for i, ids := range lists {
		e.starts[i] = total
		total += len(ids)
		e.cost += b.timesOf(i) * int64(len(ids))
		if len(ids) > 0 {
			e.sampleID = ids[0]
		}
	}
	if total == 0 || !b.request.charge(e.cost, e.sampleID) {
		return nil
	}
	e.credit = e.cost

	if len(lists) == 1 && b.timesOf(0) == 1 {
		var err error
		e.targets, err = b.request.bind(lists[0], nil, b.request.report)
		return err
	}
	distinct, times, positions := b.distinct(lists, total)
	resolvers, err := b.request.bind(distinct, times, b.request.report)
	if err != nil {
		return err
	}
	e.targets = make([]member, total)
	for i, position := range positions {
		e.targets[i] = resolvers[position]
	}
	return nil
}

// distinct returns each id once, how often it will appear, and where each of the lists' ids went.
func (b *batch) distinct(lists [][]string, total int) (ids []string, times []int64, positions []int) {
	known := make(map[string]int, len(lists))
	positions = make([]int, 0, total)
	for i, list := range lists {
		for _, id := range list {
			position, seen := known[id]
			if !seen {
				position, known[id] = len(ids), len(ids)
				ids, times = append(ids, id), append(times, 0)
			}
			times[position] += b.timesOf(i)
			positions = append(positions, position)
		}
	}
	return ids, times, positions
}

func (b *batch) timesOf(index int) int64 {
	if b.times == nil {
		return 1
	}
	return b.times[index]
}
