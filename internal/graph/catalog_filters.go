package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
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
	IDs                     *[]string
	Category                *string
	Attributes              *[]catalogAttributeFilter
	Variants                *struct{ Some *catalogVariantFilter }
	And, Or                 *[]*catalogProductFilter
	Not                     *catalogProductFilter
}

type catalogAttributeFilter struct {
	Code   string
	Value  *stringFilter
	Number *decimalFilter
}

type catalogVariantFilter struct {
	SKU              *stringFilter
	Price            *decimalFilter
	AvailableForSale *booleanFilter
	Attributes       *[]catalogAttributeFilter
	And, Or          *[]*catalogVariantFilter
	Not              *catalogVariantFilter
}

// catalogFilters compiles filters of products.
type catalogFilters struct {
	productLookups
	// varying are the attributes that some product's variants differ in. The others are faster to test.
	varying []string
	// codes are the attributes that the filter has named.
	codes []string
}

// condition holds on one variant. A `not`, and the `variants` of a nested filter, look for variants of their own.
func (c *catalogFilters) condition(f *catalogProductFilter, nested bool) query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{
		f.Name.On(query.Title()),
		f.SKU.On(query.SKU()),
		f.URLKey.On(query.Handle()),
		f.Type.On(query.ProductFacet("type")),
		f.Price.On(query.OfferedPrice()),
		f.MaxPrice.On(query.ProductMaxPrice()),
		f.AvailableForSale.OnAvailability(),
		f.CreatedAt.On(query.ProductCreatedAt()),
		c.attributes(f.Attributes),
		c.inGroup(f.Category),
	}
	if f.IDs != nil {
		own = append(own, query.IDIn(*f.IDs))
	}
	if f.Variants != nil && f.Variants.Some != nil {
		own = append(own, query.SomeVariant(c.variantCondition(f.Variants.Some), nested))
	}
	return query.CombineProducts(own, f.And, f.Or, f.Not, func(f *catalogProductFilter) query.Condition { return c.condition(f, true) })
}

func (c *catalogFilters) variantCondition(f *catalogVariantFilter) query.Condition {
	if f == nil {
		return query.Condition{}
	}
	return query.Combine([]query.Condition{
		f.SKU.On(query.VariantSKU()),
		f.Price.On(query.VariantPrice()),
		f.AvailableForSale.OnAvailability(),
		c.attributes(f.Attributes),
	}, f.And, f.Or, f.Not, c.variantCondition)
}

func (c *catalogFilters) attributes(filters *[]catalogAttributeFilter) query.Condition {
	var conditions []query.Condition
	for _, attribute := range orDefault(filters, nil) {
		c.codes = append(c.codes, attribute.Code)
		field := query.ProductFacet(attributeFacet + attribute.Code)
		if slices.Contains(c.varying, attribute.Code) {
			field = query.OfferedOption(attributeFacet + attribute.Code)
		}
		if attribute.Value == nil && attribute.Number == nil {
			conditions = append(conditions, field.Exists())
		}
		conditions = append(conditions, attribute.Value.On(field), attribute.Number.On(field.AsNumber()))
	}
	return query.All(conditions...)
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
func (r *request) catalogSearch(args catalogProductsArgs, byText bool) (query.Search, error) {
	scope, err := r.catalogScope(args.StoreView, args.Source)
	if err != nil {
		return query.Search{}, err
	}
	filters := &catalogFilters{}
	filters.members = func(name string) ([]string, error) { return r.categoryMembers(scope, name, byText) }
	if args.Filter != nil {
		if filters.varying, err = r.varyingAttributes(); err != nil {
			return query.Search{}, err
		}
	}
	wanted := query.Search{Selection: scope.selection(model.CatalogProduct), Filter: filters.condition(args.Filter, false)}
	if scope.source != "" {
		wanted.Shown = (&stringFilter{Contains: new(strconv.Quote(scope.source))}).On(query.ProductField("sources"))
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
		filters.err,
		r.requireAttributes(scope, filters.codes, "filterable"),
		r.requireAttributes(scope, sortedBy, "sortable"),
	)
}

func (r *request) varyingAttributes() ([]string, error) {
	return cache.Memo(r.ctx, r.view, "varying attributes", typeTags(model.CatalogProduct, nil), func(ctx context.Context, db dbgen.DBTX) ([]string, int, error) {
		codes, err := dbgen.New(db).VaryingAttributes(ctx)
		if err != nil {
			return nil, 0, fmt.Errorf("read which attributes vary by variant: %w", err)
		}
		return codes, cache.SizeOf(codes), nil
	})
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
