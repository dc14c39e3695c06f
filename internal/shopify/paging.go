package shopify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

var (
	// errStop, from a visitor, ends the paging without an error.
	errStop     = errors.New("stop paging")
	errVanished = errors.New("it was deleted while its pages were being read")
)

type connection[T any] struct {
	Nodes    []T `json:"nodes"`
	PageInfo struct {
		HasNextPage bool   `json:"hasNextPage"`
		EndCursor   string `json:"endCursor"`
	} `json:"pageInfo"`
}

// pages names a paged operation and where to start.
type pages struct {
	query  string
	values variables
	after  string
	// size is the largest page unless set. It is halved while a page costs too much or times out.
	size int
}

func eachPage[T any](ctx context.Context, s session, p pages, visit func(connection[T]) error) error {
	values := variables{}
	maps.Copy(values, p.values)
	size := cmp.Or(p.size, shopql.MaxPage)
	for {
		values["first"] = size
		if p.after != "" {
			values["after"] = p.after
		}
		var data struct {
			Page  connection[T]
			Owner *struct{ Page connection[T] }
		}
		err := s.doSized(ctx, p.query, values, size, &data)
		switch {
		case api.TooHeavy(err) && size > 1:
			size /= 2
			continue
		case err != nil:
			return err
		case data.Owner != nil:
			data.Page = data.Owner.Page
		case values["id"] != nil:
			return fmt.Errorf("read %s: %w", values["id"], errVanished)
		}
		switch err := visit(data.Page); {
		case errors.Is(err, errStop):
			return nil
		case err != nil || !data.Page.PageInfo.HasNextPage:
			return err
		case data.Page.PageInfo.EndCursor == p.after:
			return errors.New("the cursor of Shopify's next page did not move")
		}
		p.after = data.Page.PageInfo.EndCursor
	}
}

func collect[T any](ctx context.Context, s session, p pages) ([]T, error) {
	var all []T
	err := eachPage(ctx, s, p, func(page connection[T]) error {
		all = append(all, page.Nodes...)
		return nil
	})
	return all, err
}

// complete appends the pages that follow a nested connection's first.
func (c *connection[T]) complete(ctx context.Context, s session, query func() string, owner string) error {
	if !c.PageInfo.HasNextPage {
		return nil
	}
	rest, err := collect[T](ctx, s, pages{query: query(), values: variables{"id": owner}, after: c.PageInfo.EndCursor})
	if err != nil {
		return err
	}
	*c = connection[T]{Nodes: append(c.Nodes, rest...)}
	return nil
}

// answers is the outcome of reading by id. An id that is in neither map is confirmed gone.
type answers[T any] struct {
	found  map[string]*T
	failed map[string]error
}

func newAnswers[T any]() answers[T] {
	return answers[T]{found: map[string]*T{}, failed: map[string]error{}}
}

func (a answers[T]) fail(id string, err error) {
	delete(a.found, id)
	a.failed[id] = err
}

// read asks for ids, at most size in a request.
func (a answers[T]) read(ctx context.Context, s session, query string, ids []string, size int) error {
	for batch := range slices.Chunk(ids, size) {
		var data struct{ Nodes []json.RawMessage }
		err := s.doSized(ctx, query, variables{"ids": batch}, len(batch), &data)
		if api.TooHeavy(err) && len(batch) > 1 {
			if err := a.read(ctx, s, query, batch, (len(batch)+1)/2); err != nil {
				return err
			}
			continue
		}
		if len(data.Nodes) != len(batch) {
			return cmp.Or(err, fmt.Errorf("asked Shopify for %d ids and got %d answers", len(batch), len(data.Nodes)))
		}
		blamed, ok := blame(err)
		if !ok {
			return err
		}
		for i, id := range batch {
			a.record(id, data.Nodes[i], blamed[i])
		}
	}
	return nil
}

func (a answers[T]) record(id string, body json.RawMessage, failure error) {
	var node *T
	if failure == nil {
		failure = json.Unmarshal(body, &node)
	}
	if failure != nil {
		a.fail(id, failure)
	} else if node != nil {
		a.found[id] = node
	}
}

// blame maps the errors of a reply to the entries of its list. If one concerns
// no single entry, then no null in the reply can be trusted.
func blame(err error) (blamed map[int]error, ok bool) {
	failure, isQueryError := errors.AsType[*api.QueryError](err)
	if !isQueryError {
		return nil, err == nil
	}
	blamed = map[int]error{}
	for _, problem := range failure.Problems {
		if len(problem.Path) < 2 {
			return nil, false
		}
		index, isIndex := problem.Path[1].(float64)
		if !isIndex {
			return nil, false
		}
		blamed[int(index)] = &api.QueryError{Problems: []api.Problem{problem}}
	}
	return blamed, true
}
