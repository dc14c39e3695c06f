package graph

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/query"
)

// The names of facets and fields here are those that the SQL function udl_shopify_listing writes.

type shopifyProductFilter struct {
	Title, Handle, Vendor, ProductType, Tags, Status *stringFilter
	Price, MaxPrice                                  *decimalFilter
	AvailableForSale                                 *booleanFilter
	CreatedAt, UpdatedAt, PublishedAt                *dateTimeFilter
	IDs                                              *[]string
	Collection                                       *string
	Options                                          *[]optionFilter
	Metafields                                       *[]metafieldFilter
	Variants                                         *struct{ Some *shopifyVariantFilter }
	And, Or                                          *[]*shopifyProductFilter
	Not                                              *shopifyProductFilter
}

type optionFilter struct {
	Name  string
	Value *stringFilter
}

func (f optionFilter) on(option func(facet string) query.Field) query.Condition {
	field := option("option:" + f.Name)
	if f.Value == nil {
		return field.Exists()
	}
	return f.Value.On(field)
}

type metafieldFilter struct {
	metafieldName
	Value  *stringFilter
	Number *decimalFilter
}

func (f metafieldFilter) condition() query.Condition {
	field := query.ProductItems(query.MetafieldFacet + f.Namespace + "." + f.Key)
	if f.Value == nil && f.Number == nil {
		return field.Exists()
	}
	return query.All(f.Value.On(field), f.Number.On(field.AsNumber()))
}

// shopifyFilters compiles filters of products.
type shopifyFilters struct {
	productLookups
	request *request
}

func (r *request) shopifyProductCondition(f *shopifyProductFilter, from *string) (query.Condition, error) {
	c := &shopifyFilters{request: r}
	c.members = func(name string) ([]string, error) { return r.collectionMembers(name, from) }
	condition := c.condition(f, false)
	return condition, c.err
}

// condition holds on one variant. A `not`, and the `variants` of a nested filter, look for variants of their own.
func (c *shopifyFilters) condition(f *shopifyProductFilter, nested bool) query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{
		f.Title.On(query.Title()),
		f.Handle.On(query.Handle()),
		f.Vendor.On(query.ProductFacet("vendor")),
		f.ProductType.On(query.ProductFacet("productType")),
		f.Tags.On(query.ProductFacet("tags")),
		f.Status.On(query.ProductField("status")),
		f.Price.On(query.OfferedPrice()),
		f.MaxPrice.On(query.ProductMaxPrice()),
		f.AvailableForSale.OnAvailability(),
		f.CreatedAt.On(query.ProductCreatedAt()),
		f.UpdatedAt.On(query.ProductUpdatedAt()),
		f.PublishedAt.On(query.ProductPublishedAt()),
		c.inGroup(f.Collection),
	}
	if f.IDs != nil {
		own = append(own, query.IDIn(c.nodeIDs(*f.IDs)))
	}
	for _, option := range orDefault(f.Options, nil) {
		own = append(own, option.on(query.OfferedOption))
	}
	for _, field := range orDefault(f.Metafields, nil) {
		own = append(own, field.condition())
	}
	if f.Variants != nil && f.Variants.Some != nil {
		own = append(own, query.SomeVariant(f.Variants.Some.condition(), nested))
	}
	return query.CombineProducts(own, f.And, f.Or, f.Not, func(f *shopifyProductFilter) query.Condition { return c.condition(f, true) })
}

// nodeIDs takes node ids, gids and bare numbers.
func (c *shopifyFilters) nodeIDs(names []string) []string {
	ids := []string{}
	for _, name := range names {
		if strings.HasPrefix(name, "gid://") || !strings.Contains(name, ":") {
			ids = append(ids, c.request.shopifyNodeIDs(name, "Product")...)
		} else {
			ids = append(ids, name)
		}
	}
	return ids
}

// alsoReads names the variants' type only if the filter tests them, so that a sale does not drop every cached list.
func (f *shopifyProductFilter) alsoReads() []string {
	if f.testsVariants() {
		return []string{model.ShopifyVariant}
	}
	return nil
}

func (f *shopifyProductFilter) testsVariants() bool {
	if f == nil {
		return false
	}
	nested := slices.Concat(orDefault(f.And, nil), orDefault(f.Or, nil), []*shopifyProductFilter{f.Not})
	return f.Variants != nil || f.Options != nil || f.Price != nil || f.AvailableForSale != nil ||
		slices.ContainsFunc(nested, (*shopifyProductFilter).testsVariants)
}

func shopifyProductSortField(name string) query.Field {
	return map[string]query.Field{
		"TITLE":              query.ProductSortTitle(),
		"HANDLE":             query.Handle(),
		"VENDOR":             query.ProductFacet("vendor").Folded(),
		"PRODUCT_TYPE":       query.ProductFacet("productType").Folded(),
		"PRICE":              query.ProductMinPrice(),
		"AVAILABLE_FOR_SALE": query.Available(),
		"CREATED_AT":         query.ProductCreatedAt(),
		"UPDATED_AT":         query.ProductUpdatedAt(),
		"PUBLISHED_AT":       query.ProductPublishedAt(),
	}[name]
}

type shopifyVariantFilter struct {
	Title, SKU, Barcode         *stringFilter
	Price, CompareAtPrice       *decimalFilter
	AvailableForSale            *booleanFilter
	InventoryQuantity, Position *intFilter
	SelectedOptions             *[]optionFilter
	And, Or                     *[]*shopifyVariantFilter
	Not                         *shopifyVariantFilter
}

func (f *shopifyVariantFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{
		f.Title.On(query.VariantTitle()),
		f.SKU.On(query.VariantSKU()),
		f.Barcode.On(query.VariantBarcode()),
		f.Price.On(query.VariantPrice()),
		f.CompareAtPrice.On(query.VariantCompareAtPrice()),
		f.AvailableForSale.OnAvailability(),
		f.InventoryQuantity.On(query.VariantQuantity()),
		f.Position.On(query.VariantPosition()),
	}
	for _, option := range orDefault(f.SelectedOptions, nil) {
		own = append(own, option.on(query.VariantOption))
	}
	return query.Combine(own, f.And, f.Or, f.Not, (*shopifyVariantFilter).condition)
}

func shopifyVariantSortField(name string) query.Field {
	return map[string]query.Field{
		"TITLE":              query.Title().Folded(),
		"SKU":                query.SKU(),
		"PRICE":              query.VariantPrice(),
		"POSITION":           query.VariantPosition(),
		"INVENTORY_QUANTITY": query.VariantQuantity(),
	}[name]
}

type shopifyCollectionFilter struct {
	Title, Handle *stringFilter
	UpdatedAt     *dateTimeFilter
	ProductsCount *intFilter
	And, Or       *[]*shopifyCollectionFilter
	Not           *shopifyCollectionFilter
}

func (f *shopifyCollectionFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	return query.Combine([]query.Condition{
		f.Title.On(query.Document("title")),
		f.Handle.On(query.Handle()),
		f.UpdatedAt.On(query.Document("updatedAt").AsTime()),
		f.ProductsCount.On(query.CollectionSize()),
	}, f.And, f.Or, f.Not, (*shopifyCollectionFilter).condition)
}

type shopifyFileFilter struct {
	MediaContentType, Status, MimeType, Alt, URL *stringFilter
	And, Or                                      *[]*shopifyFileFilter
	Not                                          *shopifyFileFilter
}

func (f *shopifyFileFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	return query.Combine([]query.Condition{
		f.MediaContentType.On(query.Document("mediaContentType")),
		f.Status.On(query.Document("status")),
		f.MimeType.On(query.Document("mimeType")),
		f.Alt.On(query.Document("alt")),
		f.URL.On(query.Document("url")),
	}, f.And, f.Or, f.Not, (*shopifyFileFilter).condition)
}

type shopifyLocationFilter struct {
	Name                           *stringFilter
	IsActive, FulfillsOnlineOrders *booleanFilter
	And, Or                        *[]*shopifyLocationFilter
	Not                            *shopifyLocationFilter
}

func (f *shopifyLocationFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	return query.Combine([]query.Condition{
		f.Name.On(query.Document("name")),
		f.IsActive.On(query.Document("isActive")),
		f.FulfillsOnlineOrders.On(query.Document("fulfillsOnlineOrders")),
	}, f.And, f.Or, f.Not, (*shopifyLocationFilter).condition)
}

// shopifyDocumentSortField serves collections, files and locations.
func shopifyDocumentSortField(name string) query.Field {
	return map[string]query.Field{
		"TITLE":              query.Document("title").Folded(),
		"HANDLE":             query.Handle(),
		"UPDATED_AT":         query.Document("updatedAt").AsTime(),
		"PRODUCTS_COUNT":     query.CollectionSize(),
		"NAME":               query.Document("name").Folded(),
		"MEDIA_CONTENT_TYPE": query.Document("mediaContentType"),
		"URL":                query.Document("url"),
	}[name]
}
