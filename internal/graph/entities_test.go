package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	mugKey    = `"ShopifyProduct:shop:ShopifyProduct::Product/1"`
	teapotKey = `"ShopifyProduct:shop:ShopifyProduct::Product/2"`
	potKey    = `"ShopifyProductVariant:shop:ShopifyProductVariant::ProductVariant/201"`
)

func TestEntitiesForm(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	for name, c := range map[string]struct{ query, data, entities string }{
		"two selections merge": {
			`{ a: shopifyProduct(handle: "mug") { title images { url } }
			   b: node(id: "shop:ShopifyProduct::Product/1") { ...P ... on ShopifyFile { status } } }
			 fragment P on ShopifyProduct { title udl_id: vendor images { altText } }`,
			`{"a": {"$ref": ` + mugKey + `}, "b": {"$ref": ` + mugKey + `}}`,
			`{` + mugKey + `: {"title": "Mug", "udl_id": "Acme", "images": [{"url": "https://cdn.example/mug.png", "altText": null}]}}`,
		},
		"a cycle stays a reference": {
			`{ p: allShopifyProducts(limit: 1, offset: 1) { variants { product { title } } } none: node(id: "\"é\n") { id } }`,
			`{"p": [{"$ref": ` + teapotKey + `}], "none": null}`,
			`{` + teapotKey + `: {"title": "Teapot", "variants": [{"$ref": ` + potKey + `}]}, ` + potKey + `: {"product": {"$ref": ` + teapotKey + `}}}`,
		},
		"conflicting aliases stay inline": {
			`{ a: shopifyProduct(handle: "mug") { x: title } b: shopifyProduct(handle: "mug") { x: vendor handle } }`,
			`{"a": {"$ref": ` + mugKey + `}, "b": {"x": "Acme", "handle": "mug"}}`,
			`{` + mugKey + `: {"x": "Mug"}}`,
		},
		"conflicting arguments stay inline": {
			`query($key: String = "rating") {
				a: shopifyProduct(handle: "mug") { metafield(namespace: "custom", key: "rating") { value } }
				b: shopifyProduct(handle: "mug") { metafield(namespace: "custom", key: "goes_with") { key } }
				c: shopifyProduct(handle: "mug") { metafield(key: $key, namespace: "custom") { type } } }`,
			`{"a": {"$ref": ` + mugKey + `}, "b": {"metafield": {"key": "goes_with"}}, "c": {"$ref": ` + mugKey + `}}`,
			`{` + mugKey + `: {"metafield": {"value": "4.5", "type": "number_decimal"}}}`,
		},
		"no nodes": {`{ __typename }`, `{"__typename": "Query"}`, `{}`},
	} {
		r := in.ask(c.query, nil, "X-UDL-Normalize", "entities")
		require.Empty(t, r.Errors, name)
		assert.JSONEq(t, c.data, string(r.Data), name)
		assert.JSONEq(t, c.entities, string(r.Entities), name)
		assert.NotContains(t, string(in.ask(c.query, nil).body), `"$`, "the plain form is cached apart")
	}
}

func TestEntitiesFormReportsTheClientsOwnPositions(t *testing.T) {
	t.Parallel()
	in := start(t)
	const query = `{ allShopifyProducts { nothing } }`
	assert.Equal(t, string(in.ask(query, nil).body), string(in.ask(query, nil, "X-UDL-Normalize", "entities").body))
	assert.Contains(t, in.ask(query, nil, "X-UDL-Normalize", "yes").Errors[0].Message, "entities")
}
