package shopify_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

type (
	fieldDefinitions = []shopsim.FieldDefinition
	fieldValues      = map[string]string
)

func define(shop *shopsim.Shop, name string, fields fieldDefinitions) *shopsim.MetaobjectDefinition {
	return shopsim.Saved(shop, &shopsim.MetaobjectDefinition{Type: name, Publishable: true, Fields: fields})
}

func enter(shop *shopsim.Shop, of *shopsim.MetaobjectDefinition, handle string, values fieldValues) *shopsim.Metaobject {
	return shopsim.Saved(shop, &shopsim.Metaobject{Definition: of.ID, Handle: handle, Values: values})
}

func TestProductReachesItsSizeGuideGenericAndTyped(t *testing.T) {
	t.Parallel()
	m := synced(t, shopWithContent(t))

	m.answers(`{ allShopifyProducts(limit: 1) { metafield(namespace: "custom", key: "size_guide") { reference { ... on ShopifyMetaobject {
		type advice: field(key: "advice") { html } returns: field(key: "returns") { reference { ... on ShopifyPage { handle } } }
		typed { ... on ShopifyMetaobjectSizeGuide { title sizes { label chest_cm } } } } } } } }`,
		`{"allShopifyProducts":[{"metafield":{"reference":{"type":"size_guide",
		"advice":{"html":"<p>Measure around the chest, <strong>under the arms</strong>. Between two sizes, take the larger.</p>"},
		"returns":{"reference":{"handle":"shipping-and-returns"}},
		"typed":{"title":"Tees and hoodies","sizes":[{"label":"S","chest_cm":92},{"label":"M","chest_cm":100},{"label":"L","chest_cm":108}]}}}}]}`)
	m.answers(`{ allShopifyMetaobjectSize(filter: {chest_cm: {gt: 95}}, sort: [{field: CHEST_CM, order: DESC}]) { handle }
		allShopifyMetaobjects(type: "size", filter: {fields: [{key: "label", value: {eq: "S"}}]}) { fields { key value } }
		shopifyMetaobjectSizeGuide(handle: "m") { title } draft: shopifyMetaobject(type: "size_guide", handle: "trousers") { id }
		allShopifyMetaobjectDefinitions { type } }`,
		`{"allShopifyMetaobjectSize":[{"handle":"l"},{"handle":"m"}],
		"allShopifyMetaobjects":[{"fields":[{"key":"chest_cm","value":"92"},{"key":"label","value":"S"}]}],
		"shopifyMetaobjectSizeGuide":null,"draft":null,"allShopifyMetaobjectDefinitions":[{"type":"size"},{"type":"size_guide"}]}`)
}

func TestTypedFieldsFollowTheirDefinition(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product, file := shirt(shop, 1), shop.CreateFile(shopsim.File{Alt: "Portrait"})
	other := define(shop, "definition", nil)
	maker := define(shop, "app--7--maker", fieldDefinitions{
		{Key: "handle"}, {Key: "in-stock", Type: "boolean"}, {Key: "ratios", Type: "list.number_decimal"}, {Key: "big", Type: "number_integer"},
		{Key: "fee", Type: "money"}, {Key: "stars", Type: "rating"}, {Key: "since", Type: "date"}, {Key: "unset"},
		{Key: "photo", Type: "file_reference"}, {Key: "makes", Type: "list.product_reference"}, {Key: "buyer", Type: "customer_reference"},
		{Key: "bio", Type: "rich_text_field"},
	})
	maker.Fields = append(maker.Fields, shopsim.FieldDefinition{Key: "next", Type: "mixed_reference", Targets: []shopsim.ID{other.ID, maker.ID}})
	shop.Save(maker)
	entry := enter(shop, maker, "one", fieldValues{
		"handle": "own", "in-stock": "true", "ratios": `["1.5", 2]`, "big": "9000000000", "fee": `{"amount":"5.90","currency_code":"EUR"}`,
		"stars": `{"value":"4.5"}`, "since": "2020-02-03", "photo": file.GID(), "makes": shopsim.ReferenceList(product.GID()),
		"buyer": "gid://shopify/Customer/1", "bio": `{"type":"root","children":[{"type":"text","value":"<b>"}]}`,
	})
	entry.Values["next"] = entry.GID()
	shop.Save(entry)
	m := synced(t, shop)

	m.answers(`{ allShopifyMetaobjectDefinitionModel { id }
		allShopifyMetaobjectApp7Maker(filter: {inStock: {eq: true}, ratios: {eq: 2}, since: {lt: "2021-01-01T00:00:00Z"}, not: {unset: {eq: ""}}}) {
		handle handleField inStock ratios fee { amount currencyCode } stars since unset photo { alt } makes { title } bio { html }
		next { ... on ShopifyMetaobjectApp7Maker { next { __typename } } } } }`,
		`{"allShopifyMetaobjectDefinitionModel":[],"allShopifyMetaobjectApp7Maker":[{"handle":"one","handleField":"own","inStock":true,"ratios":[1.5,2],
		"fee":{"amount":"5.90","currencyCode":"EUR"},"stars":{"value":"4.5"},"since":"2020-02-03","unset":null,"photo":{"alt":"Portrait"},
		"makes":[{"title":"Shirt"}],"bio":{"html":"&lt;b&gt;"},"next":{"next":{"__typename":"ShopifyMetaobjectApp7Maker"}}}]}`)
	m.refuses(`{ allShopifyMetaobjectApp7Maker { big } }`, "INVALID_DOCUMENT", "does not fit")
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE data::text LIKE '%Customer/%'`))

	maker.Fields = append(maker.Fields, shopsim.FieldDefinition{Key: "added"})
	shop.Save(maker)
	m.delta()
	m.answers(`{ shopifyMetaobjectApp7Maker(handle: "one") { added } }`, `{"shopifyMetaobjectApp7Maker":{"added":null}}`)
}

func TestDefinitionThatTurnsPrivateTakesItsEntriesAndTypeWithoutReadingThem(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	makers := define(shop, "maker", fieldDefinitions{{Key: "name"}})
	var last *shopsim.Metaobject
	for i := range 300 {
		last = enter(shop, makers, fmt.Sprint("maker-", i), nil)
	}
	product := shop.CreateProduct(shopsim.Product{Title: "Mug", Metafields: []shopsim.Metafield{{Key: "maker", Type: "metaobject_reference", Value: last.GID()}}})
	m := synced(t, shop)
	require.Len(t, m.product(product.GID()).Metafields, 1)

	makers.Private = true
	shop.Save(makers)
	m.delta()
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE data::text ILIKE '%maker%' OR data::text LIKE '%Metaobject%'`))
	assert.Empty(t, operations(shop, "MetaobjectsByID"))
	assert.NotEmpty(t, m.GraphQL(`{ allShopifyMetaobjectMaker { id } }`, nil).Errors)

	makers.Private = false
	shop.Save(makers)
	m.delta()
	m.requireContent()
	assert.Len(t, m.product(product.GID()).Metafields, 1)
}

func TestEntryThatAListOmitsIsKept(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	entry := enter(shop, define(shop, "maker", nil), "one", nil)
	m := synced(t, shop)
	entry.Unindexed = true
	shop.Save(entry)

	m.delta()
	m.reconcile()

	assert.True(t, m.has(entry.GID()))
}

func TestMetaobjectWebhooksFollowThePublicTypes(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{LoopbackWebhooks: true})
	define(shop, "maker", nil)
	shop.Save(&shopsim.MetaobjectDefinition{Type: "supplier", Private: true})
	m := startWith(t, shop, reachableAt(apptest.FreeAddress(t))+quickDebounce+sourceYAML(shop, adminKeys)).ready()
	awards := define(shop, "award", nil)
	m.delta()
	var filters []string
	for _, each := range shop.Subscriptions() {
		if each.Filter != "" {
			filters = append(filters, each.Filter)
		}
	}
	const both = "type:award OR type:maker"
	assert.Equal(t, []string{both, both, both}, filters)

	entry := enter(shop, awards, "gold", nil)
	m.settle()
	assert.True(t, m.has(entry.GID()))
	entry.Draft = true
	shop.Save(entry)
	m.settle()
	assert.False(t, m.has(entry.GID()))
}
