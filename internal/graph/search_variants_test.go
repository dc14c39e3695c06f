package graph_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

func wardrobe() *shop {
	metafields := func(materials, rating string) []shopdoc.Metafield {
		return []shopdoc.Metafield{
			{Namespace: "custom", Key: "materials", Type: "list.single_line_text_field", Value: materials},
			{Namespace: "reviews", Key: "rating", Type: "rating", Value: `{"value":"` + rating + `","scale_min":"1.0","scale_max":"5.0"}`},
		}
	}
	return newShop("shop").
		product(1, shopdoc.Product{Title: "Hoodie", Metafields: metafields(`["Cotton","Wool"]`, "4.5")},
			variant("H1", "50.00", false, "Size", "S", "Colour", "Red"), variant("H2", "150.00", true, "Size", "M", "Colour", "Blue")).
		product(2, shopdoc.Product{Title: "Fleece", Metafields: metafields(`["Wool"]`, "3.0")}, variant("F1", "80.00", true, "Size", "S", "Colour", "Blue"))
}

// facet returns the values and counts of one facet of a search.
func (in *instance) facet(search, name string) string {
	in.t.Helper()
	r := in.ask(fmt.Sprintf(`{ found: %s { facets(names: %q) { values { value count } } } }`, search, name), nil)
	require.Empty(in.t, r.Errors, search)
	var data struct {
		Found struct {
			Facets []struct {
				Values []struct {
					Value string
					Count int
				}
			}
		}
	}
	require.NoError(in.t, json.Unmarshal(r.Data, &data))
	return strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(fmt.Sprint(data.Found.Facets))
}

const (
	inStock = `availableForSale: {eq: true}`
	small   = `{name: "Size", value: {eq: "S"}}`
)

func TestFiltersHoldOnOneVariant(t *testing.T) {
	t.Parallel()
	in := start(t).save(wardrobe())
	for filter, want := range map[string][]string{
		inStock + `, options: ` + small:                                                       {"fleece"},
		inStock + `, variants: {some: {selectedOptions: ` + small + `}}`:                      {"fleece"},
		`options: [` + small + `, {name: "Colour", value: {eq: "Blue"}}]`:                     {"fleece"},
		`price: {gte: 100, lte: 200}`:                                                         {"hoodie"},
		`availableForSale: {eq: false}`:                                                       {"hoodie"},
		`not: {` + inStock + `}`:                                                              {},
		`and: [{variants: {some: {sku: {eq: "H1"}}}}, {variants: {some: {sku: {eq: "H2"}}}}]`: {"hoodie"},
		`metafields: {namespace: "custom", key: "materials", value: {eq: "Cotton"}}`:          {"hoodie"},
		`metafields: {namespace: "reviews", key: "rating", number: {lt: 4}}`:                  {"fleece"},
	} {
		assert.Equal(t, want, in.handles("allShopifyProducts(filter: {"+filter+"})"), filter)
		assert.Equal(t, want, in.handles("searchShopifyProducts(filter: {"+filter+"})"), filter)
	}
}

func TestFacetsCountWhatCanBeHad(t *testing.T) {
	t.Parallel()
	in := start(t).save(wardrobe())
	sizes := func(filter string) string {
		return in.facet("searchShopifyProducts(filter: {"+filter+"})", "option:Size")
	}
	for _, filter := range []string{inStock, inStock + `, options: ` + small, `variants: {some: {` + inStock + `, selectedOptions: ` + small + `}}`} {
		assert.Equal(t, "S 1 M 1", sizes(filter), filter)
	}
	assert.Equal(t, "S 2 M 1", sizes(""))
	assert.Equal(t, "Wool 2 Cotton 1",
		in.facet(`searchShopifyProducts(filter: {metafields: {namespace: "custom", key: "materials", value: {eq: "Cotton"}}})`, "metafield:custom.materials"))

	// Only the variants change here, and not their product.
	in.exec(`UPDATE nodes SET data = data || '{"availableForSale": true, "barcode": "9912345"}' WHERE sku = 'H1'`)
	assert.Equal(t, "S 2 M 1", sizes(inStock))
	assert.Equal(t, []string{"hoodie"}, in.handles(`searchShopifyProducts(text: "9912345")`))
	in.exec(`DELETE FROM nodes WHERE sku = 'H2'`)
	assert.Equal(t, "S 2", sizes(""))
}

func TestOptionValuesComeInTheMerchantsOrder(t *testing.T) {
	t.Parallel()
	s := newShop("shop")
	for n, sizes := range []string{"L XL", "M L", "M L", "L M", "XS S M", "L"} {
		var variants []shopdoc.Variant
		for size := range strings.FieldsSeq(sizes) {
			variants = append(variants, variant(size, "1", true, "Size", size))
		}
		s.product(n+1, shopdoc.Product{Title: fmt.Sprint("Tee ", n)}, variants...)
	}
	in := start(t).save(s)
	const want = "XS 1 S 1 M 4 L 5 XL 1"
	assert.Equal(t, want, in.facet("searchShopifyProducts", "option:Size"))
	assert.Equal(t, want, in.facet(`searchShopifyProducts(filter: {options: {name: "Size", value: {eq: "XL"}}})`, "option:Size"))
	in.expect(`{ searchShopifyProducts { facets(names: "option:Size") { totalValues values(sort: COUNT, limit: 1) { value } } } }`,
		`{"searchShopifyProducts": {"facets": [{"totalValues": 5, "values": [{"value": "L"}]}]}}`)
}

func TestHitsNameTheMatchingVariant(t *testing.T) {
	t.Parallel()
	in := start(t).save(wardrobe())
	for arguments, want := range map[string]string{
		`text: "hoodie"`: "", `text: "red hoodie"`: "H1", `text: "h2"`: "H2", `filter: {` + inStock + `}`: "H2 F1", `filter: {price: {lt: 60}}`: "H1",
	} {
		assert.Equal(t, want, in.skus("searchShopifyProducts("+arguments+") { hits { product { handle } variant { sku } } }"), arguments)
	}
	in.expect(`{ searchShopifyProducts(filter: {`+inStock+`, price: {gt: 100}}) { priceRange { min max } } none: searchShopifyProducts(text: "kayak") { priceRange { min } hits { variant { sku } } } }`,
		`{"searchShopifyProducts": {"priceRange": {"min": "80.00", "max": "150.00"}}, "none": {"priceRange": null, "hits": []}}`)
}

func TestCatalogFiltersHoldOnOneVariant(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	const blue, red = `attributes: {code: "color", value: {eq: "6"}}`, `attributes: {code: "color", value: {eq: "5"}}`
	found := func(filter string) string {
		return in.skus("searchCatalogProducts(sort: {field: SKU}, filter: {" + filter + "}) { hits { product { sku } variant { sku } } }")
	}
	for filter, want := range map[string]string{
		blue: "hat tee T-BLUE", blue + ", " + inStock: "", red + ", " + inStock: "cap tee T-RED",
		`price: {gt: 25, lt: 60}`: "hat tee T-BLUE", red + `, price: {gt: 25}`: "",
		`variants: {some: {` + red + `}}`: "tee T-RED", `variants: {some: {not: {sku: {eq: "T-RED"}}}}`: "tee T-BLUE",
		`category: "men/hats"`: "cap hat", `ids: []`: "",
	} {
		assert.Equal(t, want, found(filter), filter)
	}
	colours := func(filter string) string {
		return in.facet("searchCatalogProducts(filter: {"+filter+"})", "attribute:color")
	}
	assert.Equal(t, "5 2", colours(inStock))
	assert.Equal(t, "5 2", colours(inStock+", "+blue))

	in.importCatalog("pim", message.Products, `"id":12,"stock":{"quantity":4}`)
	assert.Equal(t, "tee T-BLUE", found(blue+", "+inStock))
	assert.Equal(t, "5 2 6 1", colours(inStock))
	in.importCatalog("pim", message.Products, `"id":11,"deleted":true`)
	assert.Equal(t, "5 1 6 2", colours(""))
}
