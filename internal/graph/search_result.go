package graph

import (
	"context"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
)

// searchResult resolves a …SearchResult type. Each part is computed when it is first selected.
type searchResult struct {
	search query.Search
	tags   []cache.Tag
	page   query.PageStatement
	// withFacets means that the summary is computed anyway, and has the total.
	withFacets bool
	summary    func() (query.Summary, error)
}

// searchFields report their errors beside an empty value, so that one part that fails leaves the others standing.
func searchFields() resolverTable {
	table := resolverTable{
		"ShopifyProductSearchResult.facets": on(func(r *request, s *searchResult, args facetsArgs) (any, error) { return s.facets(r, args), nil }),
		"Facet.values":                      on(func(r *request, f facet, args facetValuesArgs) (any, error) { return f.values(r, args) }),
		"ShopifyProductHit.product":         on(hitProduct),
		"CatalogProductHit.product":         on(hitProduct),
		"ShopifyProductHit.variant":         on(func(_ *request, h hit, _ noArgs) (any, error) { return h.variants, nil }),
	}
	for _, name := range []string{"ShopifyProductSearchResult", "CatalogProductSearchResult"} {
		table[name+".nodes"] = on(func(r *request, s *searchResult, _ noArgs) (any, error) { return project.Refs(s.loadPage(r).IDs), nil })
		table[name+".pageInfo"] = on(func(r *request, s *searchResult, _ noArgs) (any, error) { return pageInfoOf(s.loadPage(r)), nil })
		table[name+".hits"] = reported((*searchResult).hits)
		table[name+".totalCount"] = reported((*searchResult).total)
		table[name+".exactCount"] = reported((*searchResult).exactTotal)
		table[name+".priceRange"] = reported((*searchResult).priceRange)
	}
	return table
}

func reported[T any](part func(*searchResult, *request) (T, error)) project.Resolver {
	return on(func(r *request, s *searchResult, _ noArgs) (any, error) {
		value, err := part(s, r)
		r.report(err)
		return value, nil
	})
}

// statement is a part of a search that gives a T.
type statement[T any] interface {
	Key() string
	Run(ctx context.Context, db dbgen.DBTX) (T, error)
}

// remember runs a statement unless its result is cached.
func remember[T any](r *request, tags []cache.Tag, s statement[T], size func(T) int) (T, error) {
	return cache.Memo(r.ctx, r.view, s.Key(), tags, func(ctx context.Context, db dbgen.DBTX) (T, int, error) {
		result, err := s.Run(ctx, db)
		return result, size(result), err
	})
}

func (s *searchResult) summarize(r *request) (query.Summary, error) {
	summary, err := s.search.Summary()
	if err != nil {
		return query.Summary{}, err
	}
	return remember(r, s.tags, summary, query.Summary.Size)
}

func (s *searchResult) loadPage(r *request) query.Page {
	page, err := remember(r, s.tags, s.page, func(page query.Page) int { return cache.SizeOf(page.IDs) + len(page.EndCursor) })
	r.report(err)
	return page
}

func (s *searchResult) total(r *request) (int, error) {
	if s.withFacets {
		summary, err := s.summary()
		return summary.Total, err
	}
	return s.count(r, s.search)
}

func (s *searchResult) exactTotal(r *request) (int, error) {
	if full, differs := s.search.FullMatches(); differs {
		return s.count(r, full)
	}
	return s.total(r)
}

func (s *searchResult) count(r *request, search query.Search) (int, error) {
	counting, err := search.Total()
	if err != nil {
		return 0, err
	}
	return cache.Memo(r.ctx, r.view, counting.Key(), s.tags, func(ctx context.Context, db dbgen.DBTX) (int, int, error) {
		total, err := counting.Count(ctx, db)
		return total, 0, err
	})
}

func (s *searchResult) priceRange(r *request) (*query.PriceRange, error) {
	selecting, err := s.search.PriceRange()
	if err != nil {
		return nil, err
	}
	prices, err := remember(r, s.tags, selecting, func(query.PriceRange) int { return 0 })
	if prices.Min == nil || prices.Max == nil {
		return nil, err
	}
	return &prices, err
}

type hit struct {
	product string
	// variants has the matching variant's id, if there is one.
	variants project.Refs
}

func hitProduct(_ *request, h hit, _ noArgs) (any, error) { return project.Refs{h.product}, nil }

func (s *searchResult) hits(r *request) ([]hit, error) {
	ids := s.loadPage(r).IDs
	selecting, err := s.search.Hits(ids)
	if err != nil {
		return nil, err
	}
	variants, err := remember(r, s.tags, selecting, func(map[string]string) int { return 2 * cache.SizeOf(ids) })
	var hits []hit
	for _, id := range ids {
		h := hit{product: id}
		if variant, met := variants[id]; met {
			h.variants = project.Refs{variant}
		}
		// A product that is not loaded yet would be a null where none may be.
		if _, found := r.run.Peek(id); found {
			hits = append(hits, h)
		}
	}
	return hits, err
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
