package graph

import (
	"context"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/read/query"
)

type catalogSearchArgs struct {
	searchArgs
	catalogProductsArgs
	Category *string
}

func (*root) SearchCatalogProducts(ctx context.Context, args catalogSearchArgs) (*catalogSearchResult, error) {
	r := requestFrom(ctx)
	wanted, err := r.catalogSearch(args.catalogProductsArgs)
	if err != nil {
		return nil, err
	}
	scope := catalogScope{view: wanted.Scopes[0]}

	byText, elsewhere := strings.TrimSpace(orDefault(args.Text, "")) != "", catalogdoc.VisibleSearch
	if byText {
		elsewhere = catalogdoc.VisibleCatalog
	}
	wanted.Filter = query.All(wanted.Filter, (&stringFilter{Ne: &elsewhere}).On(query.ProductFacet("_onlyIn")))
	if args.Category != nil {
		if wanted.Within, err = categoryMembers(ctx, scope, *args.Category, byText); err != nil {
			return nil, err
		}
	}
	found, err := search[*catalogProduct](r, wanted, args.searchArgs)
	if err != nil {
		return nil, err
	}
	return &catalogSearchResult{searchResult: found, scope: scope}, nil
}

// categoryMembers takes a URL path or a node id. A category that does not exist has no members.
func categoryMembers(ctx context.Context, scope catalogScope, name string, byText bool) ([]string, error) {
	keys := catalogKeys{StoreView: &scope.view, URLPath: &name}
	if strings.HasPrefix(name, catalogdoc.Source+":"+model.CatalogCategory+":") {
		keys.ID, keys.URLPath = &name, nil
	}
	category, err := new(root).CatalogCategory(ctx, keys)
	if category == nil {
		return []string{}, err
	}
	lists, err := categoryProducts([]*catalogCategory{category}, byText)
	return first(lists), category.request().fieldError(err)
}

// catalogSearchResult adds the store view's labels to the facets.
type catalogSearchResult struct {
	*searchResult[*catalogProduct]
	scope catalogScope
}

type catalogFacet struct {
	Name, Label string
	Code        *string

	counted facet
	options []catalogdoc.LabeledText
}

func (s *catalogSearchResult) Facets(args struct{ Names *[]string }) []catalogFacet {
	attributes, err := s.request.catalogAttributes(s.scope)
	s.request.report(err)
	var facets []catalogFacet
	for _, counted := range s.searchResult.Facets(args) {
		labeled := catalogFacet{Name: counted.Name, Label: counted.Name, counted: counted}
		if code, ok := strings.CutPrefix(counted.Name, attributeFacet); ok && attributes[code] != nil {
			labeled.Code, labeled.Label, labeled.options = &code, attributes[code].Label, attributes[code].Options
		}
		facets = append(facets, labeled)
	}
	return facets
}

type catalogFacetValue struct {
	catalogdoc.LabeledText
	Count int32
}

func (f catalogFacet) Values(args struct{ Limit *int32 }) ([]catalogFacetValue, error) {
	counts, err := f.counted.Values(args)
	options := make(map[string]catalogdoc.LabeledText, len(f.options))
	for _, option := range f.options {
		options[option.Value] = option
	}
	values := make([]catalogFacetValue, len(counts))
	for i, counted := range counts {
		option, known := options[counted.Value]
		if !known {
			option = catalogdoc.LabeledText{Value: counted.Value, Label: counted.Value}
		}
		values[i] = catalogFacetValue{LabeledText: option, Count: counted.Count}
	}
	return values, err
}
