package graph

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/query"
)

const defaultPageSize = 24

// searchArgs are the arguments that every product search has.
type searchArgs struct {
	Text          *string
	First, Offset *int32
	After         *string
}

// searchResult resolves a …SearchResult type. Each part is computed when it is first selected.
type searchResult[T member] struct {
	request *request
	search  query.Search
	tags    []cache.Tag

	loadPage    func() query.Page
	loadSummary func() query.Summary
}

// search finds products of the resolver type T. Name any other type whose nodes the filter reads.
func search[T member](r *request, wanted query.Search, args searchArgs, alsoReads ...string) (*searchResult[T], error) {
	size := orDefault(args.First, defaultPageSize)
	if size < 0 {
		return nil, refusal(codeBadInput, "first must not be negative")
	}
	tags := typeTags(wanted.Type, alsoReads)
	if text := strings.TrimSpace(orDefault(args.Text, "")); text != "" {
		var err error
		if wanted.Text, err = r.readText(wanted.Selection, text); err != nil {
			return nil, r.fieldError(err)
		}
	}
	const largestPage = 1 << 30
	statement, err := wanted.Page(min(size, largestPage), orDefault(args.After, ""), args.Offset)
	if err != nil {
		return nil, r.fieldError(err)
	}

	result := &searchResult[T]{request: r, search: wanted, tags: tags}
	result.loadSummary = sync.OnceValue(result.summarize)
	result.loadPage = sync.OnceValue(func() query.Page {
		page, err := cache.Memo(r.ctx, r.view, statement.Key(), tags, func(ctx context.Context, db dbgen.DBTX) (query.Page, int, error) {
			page, err := statement.Run(ctx, db)
			return page, cache.SizeOf(page.IDs) + len(page.EndCursor), err
		})
		r.report(err)
		return page
	})
	return result, nil
}

func (r *request) readText(selection query.Selection, text string) (*query.Text, error) {
	key := fmt.Sprintf("text %#v %q", selection, text)
	return cache.Memo(r.ctx, r.view, key, typeTags(selection.Type, nil), func(ctx context.Context, db dbgen.DBTX) (*query.Text, int, error) {
		const guessesSize = 512
		words, err := query.ReadText(ctx, db, selection, text)
		return words, len(text) + guessesSize, err
	})
}

func (s *searchResult[T]) summarize() query.Summary {
	r := s.request
	statement, err := s.search.Summary()
	if err != nil {
		r.report(err)
		return query.Summary{}
	}
	summary, err := cache.Memo(r.ctx, r.view, statement.Key(), s.tags, func(ctx context.Context, db dbgen.DBTX) (query.Summary, int, error) {
		summary, err := statement.Run(ctx, db)
		return summary, summary.Size(), err
	})
	r.report(err)
	return summary
}

func (s *searchResult[T]) Nodes() []T {
	nodes, err := load[T](s.request, s.loadPage().IDs)
	s.request.report(err)
	return nodes
}

func (s *searchResult[T]) TotalCount() int32 {
	r := s.request
	if r.plan.selectsFacets {
		return int32(s.loadSummary().Total)
	}
	statement, err := s.search.Total()
	if err != nil {
		r.report(err)
		return 0
	}
	total, err := cache.Memo(r.ctx, r.view, statement.Key(), s.tags, func(ctx context.Context, db dbgen.DBTX) (int, int, error) {
		total, err := statement.Count(ctx, db)
		return total, 0, err
	})
	r.report(err)
	return int32(total)
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   *string
}

func (s *searchResult[T]) PageInfo() pageInfo {
	page := s.loadPage()
	if page.EndCursor == "" {
		return pageInfo{HasNextPage: page.HasNext}
	}
	return pageInfo{HasNextPage: page.HasNext, EndCursor: &page.EndCursor}
}

type facet struct {
	Name    string
	counts  []query.FacetValue
	request *request
}

// Facets leaves out those whose name begins with an underscore, which a mapping keeps for filtering.
func (s *searchResult[T]) Facets(args struct{ Names *[]string }) []facet {
	var facets []facet
	for _, counted := range s.loadSummary().Facets {
		if !strings.HasPrefix(counted.Name, "_") && (args.Names == nil || slices.Contains(*args.Names, counted.Name)) {
			facets = append(facets, facet{Name: counted.Name, counts: counted.Values, request: s.request})
		}
	}
	return facets
}

func (f facet) Values(args struct{ Limit *int32 }) ([]query.FacetValue, error) {
	if err := (window{Limit: args.Limit}).check(); err != nil {
		return nil, err
	}
	values := f.counts[:min(len(f.counts), int(orDefault(args.Limit, int32(len(f.counts)))))]
	if !f.request.charge(int64(len(values)), "") {
		values = nil
	}
	return values, nil
}
