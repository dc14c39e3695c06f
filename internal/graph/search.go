package graph

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

const defaultPageSize = 24

// searchArgs are the arguments that every product search has.
type searchArgs struct {
	Text          *string
	First, Offset *int32
	After         *string
}

// searchResult resolves a …SearchResult type. Each part is computed when it is first selected.
type searchResult struct {
	search query.Search
	tags   []cache.Tag
	page   query.PageStatement
	// withFacets means that the summary is computed anyway, and has the total.
	withFacets bool
	summary    func() (query.Summary, error)
}

// search finds products. Name any other type whose nodes the filter reads.
func (r *request) search(wanted query.Search, args searchArgs, alsoReads ...string) (*searchResult, error) {
	size := orDefault(args.First, defaultPageSize)
	if size < 0 {
		return nil, refusal.New(refusal.BadInput, "first must not be negative")
	}
	tags := typeTags(wanted.Type, alsoReads)
	if text := strings.TrimSpace(orDefault(args.Text, "")); text != "" {
		var err error
		if wanted.Text, err = r.readText(wanted.Selection, text); err != nil {
			return nil, err
		}
	}
	const largestPage = 1 << 30
	statement, err := wanted.Page(min(size, largestPage), orDefault(args.After, ""), args.Offset)
	if err != nil {
		return nil, err
	}

	result := &searchResult{search: wanted, tags: tags, page: statement, withFacets: r.run.Selects("facets")}
	result.summary = sync.OnceValues(func() (query.Summary, error) { return result.summarize(r) })
	if result.withFacets {
		// Postgres counts the facets while it selects the page. The fields that need them report any error.
		r.background.Go(func() { _, _ = result.summary() })
	}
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

func (s *searchResult) summarize(r *request) (query.Summary, error) {
	statement, err := s.search.Summary()
	if err != nil {
		return query.Summary{}, err
	}
	return cache.Memo(r.ctx, r.view, statement.Key(), s.tags, func(ctx context.Context, db dbgen.DBTX) (query.Summary, int, error) {
		summary, err := statement.Run(ctx, db)
		return summary, summary.Size(), err
	})
}

// searchFields report their errors beside an empty value, so that one part that fails leaves the others standing.
func searchFields() resolverTable {
	table := resolverTable{
		"ShopifyProductSearchResult.facets": on(func(r *request, s *searchResult, args facetsArgs) (any, error) { return s.facets(r, args), nil }),
		"Facet.values":                      on(func(r *request, f facet, args window) (any, error) { return f.values(r, args) }),
	}
	for _, name := range []string{"ShopifyProductSearchResult", "CatalogProductSearchResult"} {
		table[name+".nodes"] = on(func(r *request, s *searchResult, _ noArgs) (any, error) { return project.Refs(s.loadPage(r).IDs), nil })
		table[name+".pageInfo"] = on(func(r *request, s *searchResult, _ noArgs) (any, error) { return pageInfoOf(s.loadPage(r)), nil })
		table[name+".totalCount"] = on(func(r *request, s *searchResult, _ noArgs) (any, error) {
			total, err := s.total(r)
			r.report(err)
			return total, nil
		})
	}
	return table
}

func (s *searchResult) loadPage(r *request) query.Page {
	page, err := cache.Memo(r.ctx, r.view, s.page.Key(), s.tags, func(ctx context.Context, db dbgen.DBTX) (query.Page, int, error) {
		page, err := s.page.Run(ctx, db)
		return page, cache.SizeOf(page.IDs) + len(page.EndCursor), err
	})
	r.report(err)
	return page
}

func (s *searchResult) total(r *request) (int, error) {
	if s.withFacets {
		summary, err := s.summary()
		return summary.Total, err
	}
	statement, err := s.search.Total()
	if err != nil {
		return 0, err
	}
	return cache.Memo(r.ctx, r.view, statement.Key(), s.tags, func(ctx context.Context, db dbgen.DBTX) (int, int, error) {
		total, err := statement.Count(ctx, db)
		return total, 0, err
	})
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   *string
}

func pageInfoOf(page query.Page) pageInfo {
	if page.EndCursor == "" {
		return pageInfo{HasNextPage: page.HasNext}
	}
	return pageInfo{HasNextPage: page.HasNext, EndCursor: &page.EndCursor}
}

type facet struct {
	Name   string
	counts []query.FacetValue
}

type facetsArgs struct{ Names *[]string }

// facets leaves out those whose name begins with an underscore, which a mapping keeps for filtering.
func (s *searchResult) facets(r *request, args facetsArgs) (facets []facet) {
	summary, err := s.summary()
	r.report(err)
	for _, counted := range summary.Facets {
		if !strings.HasPrefix(counted.Name, "_") && (args.Names == nil || slices.Contains(*args.Names, counted.Name)) {
			facets = append(facets, facet{Name: counted.Name, counts: counted.Values})
		}
	}
	return facets
}

func (f facet) values(r *request, args window) ([]query.FacetValue, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	values := f.counts[:min(len(f.counts), int(orDefault(args.Limit, math.MaxInt32)))]
	r.run.Count(len(values))
	return values, nil
}
