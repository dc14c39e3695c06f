package graph_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/refusal"
)

func TestProductPage(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	in.expect(`{ shopifyProduct(handle: "mug") {
		id internal { type owner } shopifyId title description descriptionHtml tags images { url altText }
		priceRange { minVariantPrice { amount currencyCode } } options { name values } media { mediaContentType }
		variants { sku inventoryQuantity inventoryLevels { available location { name } } product { handle } }
		collections { handle productsCount products(limit: 1, offset: 1) { handle } }
		metafields { key references { __typename ... on ShopifyProduct { title } ... on ShopifyFile { status } } }
		rating: metafield(namespace: "custom", key: "rating") { value reference { id } }
		none: metafield(namespace: "custom", key: "none") { value }
	} }`, `{"shopifyProduct": {
		"id": "shop:ShopifyProduct::Product/1", "internal": {"type": "ShopifyProduct", "owner": "shop"},
		"shopifyId": "gid://shopify/Product/1", "title": "Mug", "description": "Holds tea.", "descriptionHtml": "<p>Holds tea.</p>",
		"tags": ["sale", "new"], "images": [{"url": "https://cdn.example/mug.png", "altText": null}],
		"priceRange": {"minVariantPrice": {"amount": "9.50", "currencyCode": "EUR"}},
		"options": [{"name": "Size", "values": ["S", "L"]}, {"name": "Color", "values": ["Red", "Blue"]}],
		"media": [{"mediaContentType": "IMAGE"}],
		"variants": [
			{"sku": "MUG-S", "inventoryQuantity": 7, "inventoryLevels": [{"available": 7, "location": {"name": "Depot"}}], "product": {"handle": "mug"}},
			{"sku": "MUG-L", "inventoryQuantity": null, "inventoryLevels": null, "product": {"handle": "mug"}}],
		"collections": [
			{"handle": "kitchen", "productsCount": 2, "products": [{"handle": "mug"}]},
			{"handle": "all", "productsCount": 3, "products": [{"handle": "mug"}]}],
		"metafields": [
			{"key": "goes_with", "references": [{"__typename": "ShopifyProduct", "title": "Teapot"}, {"__typename": "ShopifyFile", "status": "READY"}]},
			{"key": "rating", "references": []}],
		"rating": {"value": "4.5", "reference": null}, "none": null}}`)
}

func TestLookUps(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	for arguments, want := range map[string]string{
		`id: "shop:ShopifyProduct::Product/2"`:       `{"handle": "teapot"}`,
		`shopifyId: "gid://shopify/Product/2"`:       `{"handle": "teapot"}`,
		`shopifyId: "2"`:                             `{"handle": "teapot"}`,
		`shopifyId: "2", handle: "teapot"`:           `{"handle": "teapot"}`,
		`handle: "secret-mug"`:                       `{"handle": "secret-mug"}`,
		`shopifyId: "2", handle: "mug"`:              `null`,
		`shopifyId: "99"`:                            `null`,
		`shopifyId: "gid://shopify/Collection/1"`:    `null`,
		`id: "shop:ShopifyCollection::Collection/1"`: `null`,
		`handle: "kitchen"`:                          `null`,
		`handle: "mug\u0000"`:                        `null`,
		`handle: "' OR true --"`:                     `null`,
	} {
		in.expect(`{ p: shopifyProduct(`+arguments+`) { handle } }`, `{"p": `+want+`}`)
	}
	in.expect(`{
		v: shopifyProductVariant(sku: "POT") { position metafields { key } metafield(namespace: "a", key: "b") { key } }
		c: shopifyCollection(shopifyId: "1") { description descriptionHtml metafields { key } metafield(namespace: "a", key: "b") { key } }
		f: shopifyFile(shopifyId: "1") { status }
		l: shopifyLocation(shopifyId: "1") { name }
		n: node(id: "shop:ShopifyLocation::Location/1") { __typename internal { type } }
		profile: node(id: "shop:UdlSource::shop") { id }
		junk: node(id: "\u0000") { id }
	}`, `{"v": {"position": 1, "metafields": [], "metafield": null},
		"c": {"description": "", "descriptionHtml": "", "metafields": [{"key": "goes_with"}], "metafield": null},
		"f": {"status": "READY"}, "l": {"name": "Depot"},
		"n": {"__typename": "ShopifyLocation", "internal": {"type": "ShopifyLocation"}}, "profile": null, "junk": null}`)
	in.expectError(`{ shopifyProduct { id } }`, refusal.BadInput, "id, shopifyId, handle")
}

func TestMetafieldReferenceIsNotMembership(t *testing.T) {
	t.Parallel()
	start(t).save(smallShop("shop")).
		expect(`{ shopifyProduct(handle: "apron") { collections { handle } } }`, `{"shopifyProduct": {"collections": [{"handle": "all"}]}}`)
}

func TestLists(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	for field, want := range map[string][]string{
		`allShopifyProducts`:                      {"mug", "teapot", "apron"},
		`allShopifyProducts(limit: 1, offset: 1)`: {"teapot"},
		`allShopifyProducts(filter: {not: {vendor: {eq: null}}, or: [{title: {eq: null}}]})`:                      {"mug", "teapot", "apron"},
		`allShopifyProducts(filter: {or: [{vendor: {eq: null}}, {handle: {eq: "mug"}}]})`:                         {"mug"},
		`allShopifyProducts(filter: {or: []})`:                                                                    {},
		`allShopifyProducts(limit: 0)`:                                                                            {},
		`allShopifyProducts(sort: [{field: TITLE}])`:                                                              {"apron", "mug", "teapot"},
		`allShopifyProducts(sort: {field: PRICE, order: DESC})`:                                                   {"apron", "teapot", "mug"},
		`allShopifyProducts(filter: {price: {lte: 30, gt: "9.5"}})`:                                               {"mug", "teapot"},
		`allShopifyProducts(filter: {createdAt: {gte: "2026-01-02"}})`:                                            {"mug", "apron"},
		`allShopifyProducts(filter: {title: {contains: "%"}})`:                                                    {},
		`allShopifyProducts(filter: {status: {eq: "UNLISTED"}})`:                                                  {},
		`allShopifyProducts(filter: {metafields: {namespace: "custom", key: "rating", number: {gte: 4}}})`:        {"mug"},
		`allShopifyProducts(filter: {variants: {some: {availableForSale: {eq: true}, price: {gt: 10}}}})`:         {"teapot"},
		`allShopifyCollections(sort: {field: TITLE})`:                                                             {"all", "kitchen"},
		`allShopifyCollections(filter: {productsCount: {lt: 3}, not: {title: {eq: "All"}}, handle: {ne: "all"}})`: {"kitchen"},
	} {
		assert.Equal(t, want, in.handles(field), field)
	}
	in.expect(`{
		allShopifyProductVariants(filter: {selectedOptions: {name: "Size"}}, sort: {field: PRICE, order: DESC}) { sku }
		unlisted: allShopifyProductVariants(filter: {sku: {eq: "SECRET"}}) { sku }
		allShopifyFiles(filter: {mediaContentType: {eq: "IMAGE"}}, sort: {field: URL}) { status }
		allShopifyLocations(filter: {isActive: {eq: true}}, sort: {field: NAME}) { name }
	}`, `{"allShopifyProductVariants": [{"sku": "APRON"}, {"sku": "MUG-L"}, {"sku": "MUG-S"}], "unlisted": [],
		"allShopifyFiles": [{"status": "READY"}], "allShopifyLocations": [{"name": "Depot"}]}`)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	in.expectError(`{ allShopifyProducts(limit: -1) { id } }`, refusal.BadInput, "limit must not be negative")
	in.expectError(`{ allShopifyCollections { products(offset: -1) { id } } }`, refusal.BadInput, "offset must not be negative")
	in.expectError(`{ allShopifyProducts(filter: {title: {eq: "\u0000"}}) { id } }`, refusal.BadInput, "NUL")
	in.expectError(`{ allShopifyProducts(filter: {price: {lt: "cheap"}}) { id } }`, refusal.BadInput, "is not a Decimal")
	refused := in.expectError(`{ __typename allShopifyProducts(filter: {createdAt: {lt: "yesterday"}}) { id } }`, refusal.BadInput, "is not a DateTime")
	assert.NotContains(t, string(refused.body), `"data"`)

	const byVariable = `query($f: ShopifyProductFilter) { allShopifyProducts(filter: $f) { handle } }`
	for _, filter := range []any{
		map[string]any{"vendr": map[string]any{"eq": "Acme"}},
		map[string]any{"vendor": map[string]any{"equals": "Acme"}},
		map[string]any{"vendor": "Acme"},
		map[string]any{"or": []any{map[string]any{"vendor": 1}}},
		map[string]any{"vendor": map[string]any{"eq": 1}},
	} {
		r := in.ask(byVariable, map[string]any{"f": filter})
		require.NotEmpty(t, r.Errors, "%v gave %s", filter, r.body)
		assert.NotContains(t, r.Errors[0].Message, "panic")
	}
}

func TestListsLoadTheirChildrenTogether(t *testing.T) {
	t.Parallel()
	s := newShop("shop")
	var members []int
	for n := 1; n <= 300; n++ {
		s.product(n, shopdoc.Product{Title: fmt.Sprint("P", n)}, variant("a", "1", true), variant("b", "1", true))
		members = append(members, n)
	}
	in := start(t, withCaches(0, 0)).save(s.collection(1, shopdoc.Collection{Handle: "all"}, members...))

	r := in.ask(`{ allShopifyProducts { variants { product { collections { handle } } } } }`, nil)
	require.Empty(t, r.Errors)
	assert.Equal(t, 600, bytes.Count(r.Data, []byte(`"all"`)))
	assert.LessOrEqual(t, in.service.Stats().Nodes.Reads, int64(8))
}
