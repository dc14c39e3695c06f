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
			if wanted.Within, err = r.categoryMembers(scope, *args.Category, byText); err != nil {
				return nil, err
			}
		}
		return r.search(wanted, args.searchArgs)
	})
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
		"CatalogFacet.values":               on(labeledValues),
	}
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

func labeledValues(r *request, f catalogFacet, args window) (any, error) {
	counts, err := f.values(r, args)
	options := make(map[string]project.Object, len(f.options))
	for _, option := range f.options {
		options[option.Text("value")] = option
	}
	values := make([]catalogFacetValue, len(counts))
	for i, counted := range counts {
		values[i] = catalogFacetValue{FacetValue: counted, Label: counted.Value}
		if option, known := options[counted.Value]; known {
			values[i].Label, values[i].Swatch = option.Text("label"), option.JSON("swatch")
		}
	}
	return values, err
}
