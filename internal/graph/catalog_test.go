package graph_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/read/refusal"
)

// importCatalog takes messages without their braces or time.
func (in *instance) importCatalog(sourceName string, kind message.Kind, fields ...string) {
	in.t.Helper()
	const opening = `{"modifiedAt":"2024-01-01T00:00:00Z",`
	body := opening + strings.Join(fields, "}"+opening) + "}"
	result, err := catalog.New(in.db).Import(in.t.Context(), sourceName, kind, strings.NewReader(body))
	require.NoError(in.t, err)
	require.Empty(in.t, result.Rejected)
}

func (in *instance) addProfile(name, sourceType string, ready bool) {
	in.exec(`INSERT INTO nodes (id, type, source, data)
		VALUES ($1::text || ':UdlSource::' || $1, 'UdlSource', $1, jsonb_build_object('name', $1, 'type', $2::text, 'ready', $3::boolean))
		ON CONFLICT (id) DO UPDATE SET data = excluded.data`, name, sourceType, ready)
}

func startCatalog(t *testing.T, settings ...setting) *instance {
	in := start(t, settings...)
	cfg, err := config.Parse([]byte("sources: {pim: {type: catalog, store_views: [default, de], described_attributes_only: false}, "+
		"erp: {type: catalog, described_attributes_only: false}}"), nil)
	require.NoError(t, err)
	require.NoError(t, catalog.New(in.db).Configure(t.Context(), cfg))
	in.addProfile("pim", "catalog", true)
	in.addProfile("erp", "catalog", true)

	in.importCatalog("pim", message.Attributes,
		`"id":"color","label":"Colour","filterable":true,"options":[{"value":5,"label":"Red","swatch":"#f00"},{"value":6,"label":"Blue"}]`,
		`"id":"color","storeView":"de","label":"Farbe","options":[{"value":5,"label":"Rot"},{"value":6,"label":"Blau"}]`,
		`"id":"weight","filterable":true,"sortable":true`, `"id":"material","searchable":true`, `"id":"margin","visible":false`)
	in.importCatalog("pim", message.Categories,
		`"id":1,"urlPath":"men","name":"Men","anchor":true,"position":2,"productPositions":{"20":1}`,
		`"id":2,"urlPath":"men/tops","name":"Tops","parentId":1,"position":2`,
		`"id":3,"urlPath":"men/tops/tees","name":"Tees","parentId":2,"attributes":{"material":"jersey"}`,
		`"id":4,"urlPath":"men/hats","name":"Hats","parentId":1,"position":1,"includeInMenu":false`,
		`"id":5,"urlPath":"home","name":"Home","position":1`)
	in.importCatalog("pim", message.Products,
		`"id":10,"sku":"tee","urlKey":"a-tee","name":"Tee","type":"configurable","categoryIds":[3],"description":"<p class=\"zebra\">Soft&nbsp;cotton</p>",
		 "links":[{"productId":20},{"type":"upsell","productId":21}],"images":["a.jpg",{"url":"b.jpg","roles":["thumbnail"]}]`,
		`"id":10,"storeView":"de","name":"Hemd"`,
		`"id":11,"sku":"T-RED","visibility":"none","categoryIds":[3],"price":{"regular":25,"final":20,"currency":"EUR"},"stock":{"quantity":3}`,
		`"id":12,"sku":"T-BLUE","visibility":"none","price":{"regular":30,"currency":"EUR"},"stock":{"quantity":0}`,
		`"id":20,"sku":"cap","name":"Cap","categoryIds":[1,4],"price":{"regular":9},"attributes":{"color":5,"weight":100,"material":["wool","silk"],"margin":7}`,
		`"id":21,"sku":"hat","name":"Hat","categoryIds":[{"id":4,"position":1}],"price":{"regular":50},"stock":{"inStock":false},"attributes":{"color":6,"weight":20}`,
		`"id":22,"sku":"findable","name":"Odd sock","visibility":"search","categoryIds":[1]`,
		`"id":23,"sku":"browsable","name":"Odd glove","visibility":"catalog","categoryIds":[2],
		 "options":[{"code":"with","kind":"bundle","values":[{"value":1,"productId":20}]}]`)
	in.importCatalog("pim", message.Variants,
		`"id":1,"parentId":10,"productId":11,"optionValues":{"color":5,"size":"s"}`, `"id":2,"parentId":10,"productId":12,"optionValues":{"color":6,"size":"s"}`)
	in.importCatalog("erp", message.Products, `"id":"C1","sku":"cap"`)
	return in
}

// skus returns the SKUs in the answer to a query, in order.
func (in *instance) skus(query string) string {
	in.t.Helper()
	r := in.ask("{"+query+"}", nil)
	require.Empty(in.t, r.Errors, query)
	var skus []string
	for _, rest := range strings.Split(string(r.Data), `"sku":"`)[1:] {
		sku, _, _ := strings.Cut(rest, `"`)
		skus = append(skus, sku)
	}
	return strings.Join(skus, " ")
}

func TestCatalogProductPage(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.expect(`{ catalogProduct(storeView: "de", urlKey: "a-tee") {
		name storeView enabled internal { owner } availableForSale shortDescription stock { inStock quantity }
		price { final { amount currencyCode } } priceRange { min { amount } regularMin { amount } }
		image { url } thumbnail: image(role: "thumbnail") { url }
		options { code label required values { value label } }
		variants { sku product { stock { quantity } parents { name } } }
		blue: variantsMatching(options: [{code: "color", value: "6"}, {code: "size", value: "s"}]) { sku optionValues { label } }
		either: variantsMatching(options: [{code: "color", value: "6"}, {code: "color", value: "5"}]) { sku }
		none: variantsMatching(options: [{code: "size", value: "xl"}]) { sku }
		links { type } upsells: links(type: "upsell") { product { sku } }
		categories { name level breadcrumbs { name } attribute(code: "material") { text } }
	} }`, `{"catalogProduct": {
		"name": "Hemd", "storeView": "de", "enabled": true, "internal": {"owner": "catalog"}, "availableForSale": true,
		"shortDescription": null, "stock": {"inStock": true, "quantity": null},
		"price": {"final": {"amount": "20.00", "currencyCode": "EUR"}},
		"priceRange": {"min": {"amount": "20.00"}, "regularMin": {"amount": "25.00"}},
		"image": {"url": "a.jpg"}, "thumbnail": {"url": "b.jpg"},
		"options": [
			{"code": "color", "label": "Farbe", "required": true, "values": [{"value": "5", "label": "Rot"}, {"value": "6", "label": "Blau"}]},
			{"code": "size", "label": "size", "required": true, "values": [{"value": "s", "label": "s"}]}],
		"variants": [
			{"sku": "T-RED", "product": {"stock": {"quantity": 3}, "parents": [{"name": "Hemd"}]}},
			{"sku": "T-BLUE", "product": {"stock": {"quantity": 0}, "parents": [{"name": "Hemd"}]}}],
		"blue": [{"sku": "T-BLUE", "optionValues": [{"label": "Blau"}, {"label": "s"}]}],
		"either": [{"sku": "T-RED"}, {"sku": "T-BLUE"}], "none": [],
		"links": [{"type": "related"}, {"type": "upsell"}], "upsells": [{"product": {"sku": "hat"}}],
		"categories": [{"name": "Tees", "level": 3, "breadcrumbs": [{"name": "Men"}, {"name": "Tops"}], "attribute": {"text": "jersey"}}]}}`)

	in.expect(`{ catalogProduct(sku: "cap") { externalIds { source id } attributes { label value text } margin: attribute(code: "margin") { value } } }`,
		`{"catalogProduct": {"externalIds": [{"source": "erp", "id": "C1"}, {"source": "pim", "id": "20"}], "margin": null, "attributes": [
			{"label": "Colour", "value": "5", "text": "Red"}, {"label": "material", "value": "wool,silk", "text": "wool, silk"},
			{"label": "weight", "value": "100", "text": "100"}]}}`)
	in.expectError(`{ catalogProduct(sku: "tee") { variantsMatching(options: [`+strings.Repeat(`{code: "a", value: "b"}`, 101)+`]) { sku } } }`,
		refusal.BadInput, "at most 100")
	assert.Equal(t, "cap", in.skus(`catalogProduct(sku: "browsable") { options { values { product { sku } } } }`))
}

func TestCatalogLookUpsKeepToTheirStoreViewAndSource(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	var found struct{ CatalogProduct struct{ ID string } }
	require.NoError(t, json.Unmarshal(in.ask(`{ catalogProduct(storeView: "de", sku: "tee") { id } }`, nil).Data, &found))
	id := `id: "` + found.CatalogProduct.ID + `"`

	in.expect(`{ a: catalogProduct(`+id+`) { name } b: catalogProduct(storeView: "default", `+id+`) { name } c: catalogCategory(`+id+`) { name }
		node(`+id+`) { ... on CatalogProduct { name } } storeViews { code locale } }`,
		`{"a": {"name": "Hemd"}, "b": null, "c": null, "node": {"name": "Hemd"},
		  "storeViews": [{"code": "de", "locale": null}, {"code": "default", "locale": null}]}`)
	in.expectError(`{ allCatalogProducts(storeView: "fr") { sku } }`, refusal.BadInput, `"fr"; the store views are: de, default`)

	assert.Equal(t, "cap cap", in.skus(`allCatalogProducts(source: "erp") { sku }
		a: catalogProduct(source: "erp", sku: "cap") { sku } b: catalogProduct(source: "erp", sku: "hat") { sku }`))
	in.expect(`{ none: allCatalogAttributes(source: "erp") { code } allCatalogAttributes(source: "pim", storeView: "de") { label visible } }`,
		`{"none": [], "allCatalogAttributes": [{"label": "Farbe", "visible": true}, {"label": "material", "visible": true}, {"label": "weight", "visible": true}]}`)
	in.expectError(`{ allCatalogCategories(source: "nope") { name } }`, refusal.BadInput, "erp, pim")
}

func TestCatalogWaitsForMagentosFirstSync(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.addProfile("shop", "magento", false)
	for _, field := range []string{
		`storeViews { code }`, `catalogProduct(sku: "tee") { sku }`, `catalogProduct(storeView: "later", sku: "tee") { sku }`,
		`allCatalogProducts(source: "pim") { sku }`, `searchCatalogProducts { totalCount }`,
		`catalogCategory(id: "x") { name }`, `allCatalogCategories { name }`, `allCatalogAttributes { code }`,
	} {
		in.expectError("{"+field+"}", refusal.NotReady, `"shop"`)
	}
	in.addProfile("shop", "magento", true)
	assert.Equal(t, "tee", in.skus(`catalogProduct(sku: "tee") { sku }`))
}

func TestCatalogCategoriesRollUpInOrder(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.expect(`{ allCatalogCategories(filter: {topLevel: {eq: true}}) {
		name productsCount parent { name } children { name productsCount } menu: children(includeInMenu: true) { parent { name } } } }`,
		`{"allCatalogCategories": [
			{"name": "Home", "productsCount": 0, "parent": null, "children": [], "menu": []},
			{"name": "Men", "productsCount": 4, "parent": null, "menu": [{"parent": {"name": "Men"}}],
			 "children": [{"name": "Hats", "productsCount": 2}, {"name": "Tops", "productsCount": 1}]}]}`)
	const men = `catalogCategory(urlPath: "men") { products { sku } }`
	assert.Equal(t, "cap hat browsable tee", in.skus(men))
	assert.Equal(t, "cap tee", in.skus(`allCatalogCategories(filter: {urlPath: {in: ["men/hats", "men/tops/tees"]}}, sort: [{field: NAME}]) { products(offset: 1) { sku } }
		tees: catalogCategory(urlPath: "men/tops/tees") { products(limit: 1) { sku } }`))

	in.importCatalog("pim", message.Products, `"id":20,"categoryIds":[{"id":4,"position":0}]`, `"id":23,"deleted":true`, `"id":10,"visibility":"none"`, `"id":21,"categoryIds":[{"id":4,"position":-1}]`)
	assert.Equal(t, "hat cap", in.skus(men))

	in.importCatalog("pim", message.Categories, `"id":1,"parentId":3`)
	in.expect(`{ catalogCategory(urlPath: "men") { breadcrumbs { name } productsCount } }`,
		`{"catalogCategory": {"breadcrumbs": [{"name": "Tops"}, {"name": "Tees"}], "productsCount": 2}}`)
}

func TestCatalogListsFilterAndSort(t *testing.T) {
	t.Parallel()
	in := startCatalog(t, withCaches(0, 0))
	for arguments, want := range map[string]string{
		`sort: [{field: SKU}]`:                                                                 "browsable cap findable hat tee",
		`sort: [{field: PRICE, order: DESC}], limit: 2`:                                        "hat tee",
		`sort: [{attribute: "weight"}], limit: 2`:                                              "hat cap",
		`filter: {attributes: [{code: "color", value: {eq: "6"}}]}, sort: [{field: NAME}]`:     "hat tee",
		`filter: {attributes: [{code: "weight", number: {gt: 30}}]}`:                           "cap",
		`filter: {attributes: [{code: "weight"}], not: {availableForSale: {eq: true}}}`:        "hat",
		`filter: {or: [{type: {eq: "configurable"}}, {price: {gt: 40}}]}, sort: {field: NAME}`: "hat tee",
	} {
		assert.Equal(t, want, in.skus("allCatalogProducts("+arguments+") { sku }"), arguments)
	}
	in.expectError(`{ allCatalogProducts(filter: {not: {attributes: [{code: "margin"}]}}) { sku } }`, refusal.BadInput, "filterable; those that are: color, weight")
	in.expectError(`{ allCatalogProducts(sort: [{attribute: "color"}]) { sku } }`, refusal.BadInput, "sortable; those that are: weight")
	in.expectError(`{ allCatalogProducts(sort: [{order: DESC}]) { sku } }`, refusal.BadInput, "either field or attribute")
}

func TestCatalogSearch(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	for arguments, want := range map[string]string{
		`text: "cotton"`: "tee", `text: "zebra"`: "", `text: "nbsp"`: "", `text: "t-red"`: "tee", `text: "silk"`: "cap", `text: "blue"`: "tee",
		`text: "hemd", storeView: "de"`: "tee", `text: "hemd"`: "",
		`text: "odd"`: "findable", `text: "odd", category: "men"`: "findable",
		`category: "men"`: "cap hat browsable tee", `category: "men", first: 1, offset: 1`: "hat", `category: "nowhere"`: "", `category: "home"`: "",
		`sort: [{field: SKU}]`: "browsable cap hat tee",
	} {
		assert.Equal(t, want, in.skus("searchCatalogProducts("+arguments+") { nodes { sku } }"), arguments)
	}

	const faceted = `{ searchCatalogProducts(storeView: "de", category: "men", filter: {attributes: [{code: "color", value: {eq: "5"}}]}) {
		totalCount facets(names: ["attribute:color", "type"]) { code label values { value label count } } } }`
	in.expect(faceted, `{"searchCatalogProducts": {"totalCount": 2, "facets": [
		{"code": "color", "label": "Farbe", "values": [{"value": "5", "label": "Rot", "count": 2}, {"value": "6", "label": "Blau", "count": 2}]},
		{"code": null, "label": "type", "values": [{"value": "configurable", "label": "configurable", "count": 1}, {"value": "simple", "label": "simple", "count": 1}]}]}}`)

	in.importCatalog("pim", message.Attributes, `"id":"color","visible":false`, `"id":"weight","filterable":false`)
	in.expect(`{ searchCatalogProducts { facets { name } } }`, `{"searchCatalogProducts": {"facets": [{"name": "availableForSale"}, {"name": "type"}]}}`)
}

func TestADamagedCatalogDocumentFailsNoWrite(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.exec(`UPDATE nodes SET data = data || '{"categories": [7, {"_ref": "x", "position": "top"}], "attributes": 1, "options": {"code": "a", "filterable": true},
		"variants": "none", "externalIds": null, "price": {"final": {"amount": "free"}}}' WHERE sku = 'hat'`)
	in.exec(`SELECT * FROM catalog_products`)
	in.expectError(`{ catalogProduct(sku: "hat") { name } }`, refusal.InvalidDocument, "damaged")
}
