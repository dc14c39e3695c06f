package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// The names of facets and fields here are those that the SQL function udl_catalog_listing writes.

const attributeFacet = "attribute:"

type catalogProductFilter struct {
	Name, SKU, URLKey, Type *stringFilter
	Price, MaxPrice         *decimalFilter
	AvailableForSale        *booleanFilter
	CreatedAt               *dateTimeFilter
	Attributes              *[]catalogAttributeFilter
	And, Or                 *[]*catalogProductFilter
	Not                     *catalogProductFilter
}

type catalogAttributeFilter struct {
	Code   string
	Value  *stringFilter
	Number *decimalFilter
}

func (f *catalogProductFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{
		f.Name.On(query.Title()),
		f.SKU.On(query.SKU()),
		f.URLKey.On(query.Handle()),
		f.Type.On(query.ProductFacet("type")),
		f.Price.On(query.ProductMinPrice()),
		f.MaxPrice.On(query.ProductMaxPrice()),
		f.AvailableForSale.On(query.Available().SelectsFacet("availableForSale")),
		f.CreatedAt.On(query.ProductCreatedAt()),
	}
	for _, attribute := range orDefault(f.Attributes, nil) {
		field := query.ProductFacet(attributeFacet + attribute.Code)
		if attribute.Value == nil && attribute.Number == nil {
			own = append(own, field.Exists())
		}
		own = append(own, attribute.Value.On(field), attribute.Number.On(field.AsNumber()))
	}
	return query.Combine(own, f.And, f.Or, f.Not, (*catalogProductFilter).condition)
}

func (f *catalogProductFilter) attributeCodes() []string {
	if f == nil {
		return nil
	}
	var codes []string
	for _, attribute := range orDefault(f.Attributes, nil) {
		codes = append(codes, attribute.Code)
	}
	for _, nested := range slices.Concat(orDefault(f.And, nil), orDefault(f.Or, nil), []*catalogProductFilter{f.Not}) {
		codes = append(codes, nested.attributeCodes()...)
	}
	return codes
}

type catalogSortKey struct {
	Field, Attribute, Order *string
}

func (k catalogSortKey) fields() ([]query.Field, error) {
	switch {
	case (k.Field == nil) == (k.Attribute == nil):
		return nil, refusal.New(refusal.BadInput, "a sort key takes either field or attribute")
	case k.Attribute != nil:
		label := query.ProductField("sort:" + *k.Attribute)
		return []query.Field{label.AsNumber(), label.Folded()}, nil
	}
	return []query.Field{map[string]query.Field{
		"NAME":               query.ProductSortTitle(),
		"SKU":                query.SKU(),
		"URL_KEY":            query.Handle(),
		"PRICE":              query.ProductMinPrice(),
		"AVAILABLE_FOR_SALE": query.Available(),
		"CREATED_AT":         query.ProductCreatedAt(),
	}[*k.Field]}, nil
}

// catalogSearch compiles what lists and searches of products have in common.
func (r *request) catalogSearch(args catalogProductsArgs) (query.Search, error) {
	scope, err := r.catalogScope(args.StoreView, args.Source)
	if err != nil {
		return query.Search{}, err
	}
	wanted := query.Search{Selection: scope.selection(model.CatalogProduct), Filter: args.Filter.condition()}
	if scope.source != "" {
		wanted.Filter = query.All(wanted.Filter, (&stringFilter{Contains: new(strconv.Quote(scope.source))}).On(query.ProductField("sources")))
	}
	var sortedBy []string
	for _, key := range orDefault(args.Sort, nil) {
		fields, err := key.fields()
		if err != nil {
			return wanted, err
		}
		for _, field := range fields {
			wanted.Sort = append(wanted.Sort, query.Order{Field: field, Descending: orDefault(key.Order, "") == "DESC"})
		}
		if key.Attribute != nil {
			sortedBy = append(sortedBy, *key.Attribute)
		}
	}
	return wanted, cmp.Or(
		r.requireAttributes(scope, args.Filter.attributeCodes(), "filterable"),
		r.requireAttributes(scope, sortedBy, "sortable"),
	)
}

// requireAttributes refuses an attribute that is not indexed, which would silently match nothing.
func (r *request) requireAttributes(scope catalogScope, codes []string, quality string) error {
	if len(codes) == 0 {
		return nil
	}
	attributes, err := r.catalogAttributes(scope)
	if err != nil {
		return err
	}
	var allowed []string
	for code, attribute := range attributes {
		if attribute.Flag(quality) {
			allowed = append(allowed, code)
		}
	}
	slices.Sort(allowed)
	for _, code := range codes {
		if !slices.Contains(allowed, code) {
			return refusal.New(refusal.BadInput, "attribute %.80q is not marked as %s; those that are: %s", code, quality, cmp.Or(strings.Join(allowed, ", "), "none"))
		}
	}
	return nil
}

type catalogCategoryFilter struct {
	Name, URLKey, URLPath           *stringFilter
	IncludeInMenu, Anchor, TopLevel *booleanFilter
	And, Or                         *[]*catalogCategoryFilter
	Not                             *catalogCategoryFilter
}

func (f *catalogCategoryFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{
		f.Name.On(query.Document("name")),
		f.URLKey.On(query.Document("urlKey")),
		f.URLPath.On(query.Document("urlPath")),
		f.IncludeInMenu.On(query.Document("includeInMenu")),
		f.Anchor.On(query.Document("anchor")),
	}
	if f.TopLevel != nil {
		hasParent := query.Document("parent").Exists()
		topLevelIs := map[bool]query.Condition{true: query.Not(hasParent), false: hasParent}
		if f.TopLevel.Eq != nil {
			own = append(own, topLevelIs[*f.TopLevel.Eq])
		}
		if f.TopLevel.Ne != nil {
			own = append(own, topLevelIs[!*f.TopLevel.Ne])
		}
	}
	return query.Combine(own, f.And, f.Or, f.Not, (*catalogCategoryFilter).condition)
}

func catalogCategorySortField(name string) query.Field {
	return map[string]query.Field{
		"POSITION": query.Document("position").AsNumber(),
		"NAME":     query.Document("name").Folded(),
		"URL_PATH": query.Handle(),
	}[name]
}

// documentCondition keeps the categories or attributes that the scope's source has a part in.
func (s catalogScope) documentCondition() query.Condition {
	if s.source == "" {
		return query.Condition{}
	}
	// Quotes inside an id are escaped, so only a real member reads like this.
	return (&stringFilter{Contains: new(`"source": ` + strconv.Quote(s.source))}).On(query.Document("externalIds"))
}
