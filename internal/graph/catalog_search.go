package graph

import (
	"context"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
)

type catalogSearchArgs struct {
	searchArgs
	catalogProductsArgs
	Category *string
}

func (*root) SearchCatalogProducts(ctx context.Context, args catalogSearchArgs) bool {
	return answer(ctx, func(r *request) (any, error) {
		byText, elsewhere := args.text() != "", catalogdoc.VisibleSearch
		if byText {
			elsewhere = catalogdoc.VisibleCatalog
		}
		wanted, err := r.catalogSearch(args.catalogProductsArgs, byText)
		if err != nil {
			return nil, err
		}
		scope := catalogScope{view: wanted.Scopes[0]}
		wanted.Shown = query.All(wanted.Shown, (&stringFilter{Ne: &elsewhere}).On(query.ProductFacet("_onlyIn")))
		if args.Category != nil {
			if wanted.Within, err = r.categoryMembers(scope, *args.Category, byText); err != nil {
				return nil, err
			}
		}
		locale, err := r.searchLocale(scope)
		if err != nil {
			return nil, err
		}
		return r.search(wanted, args.searchArgs, locale)
	})
}

// searchLocale is the store view's locale, or else its code if that names a language.
func (r *request) searchLocale(scope catalogScope) (string, error) {
	views, err := r.storeViews()
	for _, view := range views {
		if _, isLanguage := query.LanguageOf(view.Code); view.Code == scope.view && (view.Locale != nil || isLanguage) {
			return orDefault(view.Locale, view.Code), nil
		}
	}
	return "", err
}

// categoryMembers takes a URL path or a node id. A category that does not exist has no members.
func (r *request) categoryMembers(scope catalogScope, name string, byText bool) ([]string, error) {
	keys := catalogKeys{StoreView: &scope.view, URLPath: &name}
	if strings.HasPrefix(name, catalogdoc.Source+":"+model.CatalogCategory+":") {
		keys.ID, keys.URLPath = &name, nil
	}
	found, err := keys.category(r)
	category, exists := found.(project.Node)
	if !exists {
		return []string{}, err
	}
	tree, err := r.categoryTree(category)
	if err != nil {
		return nil, err
	}
	return r.categoryProducts(tree, category.ID, byText)
}

// catalogSearchFields add the store view's labels to the facets.
func catalogSearchFields() resolverTable {
	return resolverTable{
		"CatalogProductSearchResult.facets": on(labeledFacets),
		"CatalogProductHit.variant":         on(hitVariant),
		"CatalogFacet.values":               on(labeledValues),
	}
}

func hitVariant(r *request, h hit, _ noArgs) (found any, err error) {
	if product, loaded := r.run.Peek(h.product); loaded && len(h.variants) > 0 {
		for variant := range product.Fields().Objects("variants") {
			// A reference is stored as the bare id.
			if string(variant.JSON("product")) == h.variants[0] {
				return variant, nil
			}
		}
	}
	return found, nil
}

type catalogFacet struct {
	facet
	Label string
	Code  *string

	options []project.Object
}

func labeledFacets(r *request, s *searchResult, args facetsArgs) (any, error) {
	attributes, err := r.catalogAttributes(catalogScope{view: s.search.Scopes[0]})
	var facets []catalogFacet
	for _, counted := range s.facets(r, args) {
		labeled := catalogFacet{facet: counted, Label: counted.Name}
		code, isAttribute := strings.CutPrefix(counted.Name, attributeFacet)
		if attribute, described := attributes[code]; isAttribute && described {
			labeled.Code, labeled.Label, labeled.options = &code, attribute.Text("label"), slices.Collect(attribute.Objects("options"))
		}
		facets = append(facets, labeled)
	}
	return facets, err
}

type catalogFacetValue struct {
	query.FacetValue
	Label  string
	Swatch packed.JSON
}

func labeledValues(r *request, f catalogFacet, args facetValuesArgs) (any, error) {
	// The attribute's options give the order. Values that it does not list follow them.
	places := make(map[string]int, len(f.options))
	for i, option := range f.options {
		places[option.Text("value")] = i - len(f.options)
	}
	f.counts = slices.SortedStableFunc(slices.Values(f.counts), func(a, b query.FacetValue) int { return places[a.Value] - places[b.Value] })
	counts, err := f.values(r, args)
	values := make([]catalogFacetValue, len(counts))
	for i, counted := range counts {
		values[i] = catalogFacetValue{FacetValue: counted, Label: counted.Value}
		if place, known := places[counted.Value]; known {
			option := f.options[len(f.options)+place]
			values[i].Label, values[i].Swatch = option.Text("label"), option.JSON("swatch")
		}
	}
	return values, err
}
