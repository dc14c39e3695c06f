package graph

import (
	"math"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// Each metafield's facet takes a statement of its own.
const maxMetafieldFacets = 20

type facet struct {
	Name   string
	counts []query.FacetValue
}

// TotalValues is served by reflection.
func (f facet) TotalValues() int { return len(f.counts) }

type facetsArgs struct{ Names *[]string }

// facets leaves out those whose name begins with an underscore, which a mapping keeps for its own use.
func (s *searchResult) facets(r *request, args facetsArgs) []facet {
	facets, err := s.metafieldFacets(r, orDefault(args.Names, nil))
	r.report(err)
	summary, err := s.summary()
	r.report(err)
	for _, counted := range summary.Facets {
		if !strings.HasPrefix(counted.Name, "_") && (args.Names == nil || slices.Contains(*args.Names, counted.Name)) {
			facets = append(facets, facet{Name: counted.Name, counts: counted.Values})
		}
	}
	slices.SortFunc(facets, func(a, b facet) int { return strings.Compare(a.Name, b.Name) })
	return facets
}

func (s *searchResult) metafieldFacets(r *request, names []string) (facets []facet, err error) {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		return !strings.HasPrefix(name, query.MetafieldFacet)
	})
	if len(names) > maxMetafieldFacets {
		return nil, refusal.New(refusal.BadInput, "names may have at most %d metafields", maxMetafieldFacets)
	}
	for _, name := range names {
		counting, err := s.search.FieldFacet(name)
		if err != nil {
			return nil, err
		}
		counts, err := remember(r, s.tags, counting, func(counts []query.FacetValue) int { return query.Facet{Values: counts}.Size() })
		if err != nil {
			return nil, err
		}
		if len(counts) > 0 {
			facets = append(facets, facet{Name: name, counts: counts})
		}
	}
	return facets, nil
}

type facetValuesArgs struct {
	window
	Sort *string
}

func (f facet) values(r *request, args facetValuesArgs) ([]query.FacetValue, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	values := f.counts
	if orDefault(args.Sort, "") == "COUNT" {
		values = slices.SortedFunc(slices.Values(values), query.ByCount)
	}
	values = values[:min(len(values), int(orDefault(args.Limit, math.MaxInt32)))]
	r.run.Count(len(values))
	return values, nil
}
