package graph_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

// barrelShop has a product that can be reached in every way, or that never existed.
func barrelShop(withBarrel bool) *shop {
	refer := func(key, fieldType string, targets ...shopdoc.Ref) (fields []shopdoc.Metafield) {
		var gids []string
		targets = slices.DeleteFunc(targets, func(target shopdoc.Ref) bool { return !withBarrel && strings.Contains(target.ShopifyID, "/7") })
		for _, target := range targets {
			gids = append(gids, target.ShopifyID)
		}
		if len(gids) == 0 {
			return nil
		}
		value := gids[0]
		if strings.HasPrefix(fieldType, "list.") {
			value = string(shopdoc.Encode(gids))
		}
		return []shopdoc.Metafield{{Namespace: "custom", Key: key, Type: fieldType, Value: value, References: targets}}
	}
	mentions := slices.Concat(
		refer("many", "list.product_reference", ref("Product", 7), ref("Product", 2)), refer("one", "product_reference", ref("Product", 7)),
		refer("only", "list.product_reference", ref("Product", 7)), refer("part", "variant_reference", ref("ProductVariant", 701)))
	cup := variant("CUP", "5.00", true, "Size", "S")
	cup.Metafields = mentions
	file := func(number int) shopdoc.File { return shopdoc.File{ShopifyID: gid("MediaImage", number)} }

	s := newShop("shop").abroad().
		product(1, shopdoc.Product{Title: "Cup", Vendor: "Acme", Metafields: mentions, Media: []shopdoc.Ref{ref("MediaImage", 1)}}, cup).
		product(2, shopdoc.Product{Title: "Barrow", Vendor: "Acme"}, variant("BARROW", "8.00", true, "Size", "L")).
		prices(1, map[string][]string{"CH": {"6.00"}, "DE": {"5.50"}}).prices(2, map[string][]string{"CH": {"9.00"}, "DE": {"8.50"}}).
		node(gid("MediaImage", 1), file(1)).collection(2, shopdoc.Collection{Handle: "pair", Title: "Pair"}, 1, 2)
	var fields []map[string]any
	for _, key := range []string{"many", "one", "part"} {
		field := map[string]any{"key": key, "type": "product_reference", "value": nil, "references": []shopdoc.Ref{}}
		if at := slices.IndexFunc(mentions, func(m shopdoc.Metafield) bool { return m.Key == key }); at >= 0 {
			field["type"], field["value"], field["references"] = mentions[at].Type, mentions[at].Value, mentions[at].References
		}
		fields = append(fields, field)
	}
	s.node(gid("Metaobject", 1), map[string]any{"type": "look", "fields": fields})
	members, links := []int{1}, []any{map[string]any{"title": "Cups", "resource": ref("Product", 1)}}
	if withBarrel {
		links = append(links, map[string]any{"title": "Barrels", "resource": ref("Product", 7)})
		members = []int{7, 1}
		s.product(7, shopdoc.Product{Title: "Barrel", Vendor: "Cooper", Tags: []string{"trade"}, Media: []shopdoc.Ref{ref("MediaImage", 1), ref("MediaImage", 7)}},
			variant("BARREL", "900.00", true, "Size", "XXL")).
			prices(7, map[string][]string{"CH": {"990.00"}, "DE": {"950.00"}}).node(gid("MediaImage", 7), file(7)).
			translate(gid("Product", 7), "de", []string{"Barrel", "Fass", "barrel", "fass", "XXL", "Riesig"})
	}
	s.node(gid("Menu", 1), map[string]any{"items": []any{map[string]any{"title": "Shop", "items": links}}})
	return s.collection(1, shopdoc.Collection{Handle: "all", Title: "All", Metafields: mentions}, members...)
}

// waysToTheBarrel each give another answer if the barrel can be seen.
var waysToTheBarrel = []string{
	`shopifyProduct(handle: "barrel") { title }`,
	`shopifyProduct(shopifyId: "7") { title }`,
	`shopifyProduct(id: "shop:ShopifyProduct::Product/7") { title }`,
	`shopifyProductVariant(sku: "BARREL") { sku }`,
	`shopifyProductVariant(shopifyId: "701") { product { title } }`,
	`shopifyFile(shopifyId: "7") { id }`,
	`node(id: "shop:ShopifyProduct::Product/7") { id }`,
	`node(id: "shop:ShopifyProductVariant::ProductVariant/701") { id }`,
	`allShopifyProducts { title }`,
	`allShopifyProducts(sort: {field: PRICE, order: DESC}, limit: 1) { title }`,
	`allShopifyProducts(filter: {ids: ["7", "1"]}, sort: {field: VENDOR, order: DESC}, offset: 1) { title }`,
	`allShopifyProducts(filter: {collection: "all"}) { title }`,
	`allShopifyProductVariants(sort: {field: PRICE, order: DESC}, limit: 1) { sku }`,
	`allShopifyFiles { id }`,
	`allShopifyFiles(offset: 1) { id }`,
	`allNodes(type: "ShopifyProduct", sort: {field: "vendor", order: DESC}, limit: 1) { id }`,
	`allNodes(type: "ShopifyProductVariant", sort: {field: "sku"}, limit: 1) { id }`,
	`allNodes(type: "ShopifyProduct", where: {field: "metafields.references.shopifyId", endsWith: "/7"}) { id }`,
	`allNodes(type: "ShopifyProduct", where: {field: "metafields.value", contains: "/7"}) { id }`,
	`allNodes(type: "ShopifyProduct", where: {field: "metafields.key", eq: "one"}) { id }`,
	`allNodes(type: "ShopifyProduct", where: {field: "metafields.value", eq: "[\"gid://shopify/Product/2\"]"}) { id }`,
	`allNodes(type: "ShopifyProductVariant", where: {field: "metafields.value", endsWith: "/701"}) { id }`,
	`allNodes(type: "ShopifyCollection", where: {field: "products.shopifyId", endsWith: "/7"}) { id }`,
	`allNodes(type: "ShopifyCollection", where: {field: "productsCount", eq: 1}) { id }`,
	`allNodes(type: "ShopifyMenu", where: {field: "items.items.title", eq: "Barrels"}) { id }`,
	`allNodes(type: "ShopifyMetaobject", where: {field: "fields.value", contains: "/7"}) { id }`,
	`allShopifyMetaobjects(filter: {fields: {key: "one"}}) { id }`,
	`allShopifyMetaobjects(filter: {fields: {key: "many", value: {contains: "/7"}}}) { id }`,
	`allShopifyMetaobjects(filter: {fields: {key: "part", value: {ne: "gid://shopify/ProductVariant/701"}}}) { id }`,
	`allShopifyMetaobjects { fields { key value references { id } } }`,
	`allShopifyMenus { items { items { title } } }`,
	`allShopifyCollections(filter: {productsCount: {eq: 1}}) { handle }`,
	`allShopifyCollections(sort: {field: PRODUCTS_COUNT, order: DESC}) { handle }`,
	`shopifyCollection(handle: "all") { productsCount }`,
	`shopifyCollection(handle: "all") { products(limit: 1) { title } }`,
	`shopifyCollection(handle: "all") { metafields { key value reference { id } references { id } } }`,
	`shopifyProduct(handle: "cup") { metafields { key value reference { id } references { id } } }`,
	`shopifyProduct(handle: "cup") { metafield(namespace: "custom", key: "one") { value } }`,
	`shopifyProduct(handle: "cup") { variants { metafields { key value } } }`,
	`shopifyProduct(handle: "cup") { collections { productsCount products { title } } }`,
	`searchShopifyProducts { totalCount }`,
	`searchShopifyProducts { priceRange { max } }`,
	`searchShopifyProducts(first: 2) { pageInfo { hasNextPage } }`,
	`searchShopifyProducts { facets { name totalValues values { value count } } }`,
	`searchShopifyProducts(filter: {options: {name: "Size", value: {eq: "S"}}}) { facets { name values { value count } } }`,
	`searchShopifyProducts(filter: {availableForSale: {eq: true}}) { facets { name values { value count } } }`,
	`searchShopifyProducts { facets(names: ["metafield:custom.many", "metafield:custom.one", "metafield:custom.part"]) { name values { value count } } }`,
	`searchShopifyProducts(filter: {metafields: {namespace: "custom", key: "one", value: {endsWith: "/7"}}}) { totalCount }`,
	`searchShopifyProducts(collection: "all") { totalCount hits { product { title } } }`,
	`searchShopifyProducts(text: "cooper") { totalCount exactCount }`,
	`searchShopifyProducts(text: "cooper cup") { totalCount exactCount }`,
	// Where no product has the word, it is taken for a typo of "barrow".
	`searchShopifyProducts(text: "trade barrew", match: ALL_WORDS) { totalCount } other: searchShopifyProducts(text: "barre") { nodes { title } }`,
}

func (in *instance) answers(context string) []string {
	in.t.Helper()
	answers := make([]string, len(waysToTheBarrel))
	for i, way := range waysToTheBarrel {
		query := "{" + way + "}"
		if context != "" {
			query = within(context, way)
		}
		r := in.ask(query, nil)
		require.Empty(in.t, r.Errors, query)
		answers[i] = string(r.Data)
	}
	return answers
}

func TestAProductThatACountryHidesIsAsIfItDidNotExist(t *testing.T) {
	t.Parallel()
	without, in := start(t).save(barrelShop(false)), start(t).save(barrelShop(true))
	contexts := map[string]string{"": "IE", "language: DE": "IE", "country: CH": "CH", "country: CH, language: DE": "CH", "country: DE": "DE"}
	// The same server answers throughout, so each step also tests what it has cached.
	for _, hiding := range [][]string{nil, {"CH"}, {"DE", "IE"}, {"CH", "IE"}, nil} {
		if hiding == nil {
			in.remove("shop:ShopifyExclusion::Product/7")
		} else {
			in.save(newShop("shop").abroad().exclude(7, hiding...))
		}
		for context, country := range contexts {
			want := without.answers(context)
			for i, got := range in.answers(context) {
				if slices.Contains(hiding, country) {
					require.Equal(t, want[i], got, "%s in %q", waysToTheBarrel[i], context)
				} else {
					require.NotEqual(t, want[i], got, "%s in %q", waysToTheBarrel[i], context)
				}
			}
		}
	}
}

func TestAHiddenProductStaysHiddenByItsTranslatedHandleAndBeforeTheCountriesAreKnown(t *testing.T) {
	t.Parallel()
	in := start(t).save(barrelShop(true).exclude(7, "IE"))
	const fass = `shopifyProduct(handle: "fass") { title }`
	in.expect(within("language: DE", fass), `{"shopifyProduct": null}`)
	in.expect(within("language: DE, country: DE", fass), `{"shopifyProduct": {"title": "Fass"}}`)

	in.save(newShop("shop").profile(model.Profile{Ready: true, API: model.AdminAPI}))
	require.Equal(t, start(t).save(barrelShop(false)).answers(""), in.answers(""))
}

func TestAFileShowsOnceAShownProductNamesIt(t *testing.T) {
	t.Parallel()
	in := start(t).save(barrelShop(true).exclude(7, "IE"))
	const query = `{ shopifyFile(shopifyId: "7") { __typename } allShopifyFiles(offset: 1) { __typename } }`
	in.expect(query, `{"shopifyFile": null, "allShopifyFiles": []}`)
	media, err := json.Marshal([]shopdoc.Ref{ref("MediaImage", 7)})
	require.NoError(t, err)
	in.exec(`UPDATE nodes SET data = jsonb_set(data, '{media}', $1) WHERE handle = 'barrow'`, media)
	in.expect(query, `{"shopifyFile": {"__typename": "ShopifyFile"}, "allShopifyFiles": [{"__typename": "ShopifyFile"}]}`)
}

func TestAProductWithoutAPriceInACountryIsNotSoldThere(t *testing.T) {
	t.Parallel()
	without, in := start(t).save(barrelShop(false)), start(t).save(barrelShop(true))
	sold, unsold := in.answers("country: CH"), without.answers("country: CH")

	in.remove("shop:ShopifyPrices::Product/7")
	for i, got := range in.answers("country: CH") {
		// Its files are no secret, and nothing counts them with it.
		if !strings.Contains(waysToTheBarrel[i], "File") {
			require.Equal(t, unsold[i], got, waysToTheBarrel[i])
		}
	}
	in.save(barrelShop(true))
	require.Equal(t, sold, in.answers("country: CH"))
}

func TestFreeFormFiltersAndSortsReadTheCountrysPricesAndTheLanguagesOptions(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop"))
	in.expect(within("country: CH, language: DE", `
		cheapest: allNodes(type: "ShopifyProduct", where: {field: "priceRange.minVariantPrice.amount", eq: "40.00"}) { id }
		dearest: allNodes(type: "ShopifyProduct", sort: {field: "priceRange.maxVariantPrice.amount", order: DESC}, limit: 1) { id }
		reduced: allNodes(type: "ShopifyProductVariant", where: [
			{field: "compareAtPrice.amount", eq: "60.00"}, {field: "price.currencyCode", eq: "CHF"}]) { id }
		inEuros: allNodes(type: "ShopifyProductVariant", where: {field: "price.currencyCode", eq: "EUR"}) { id }
		red: allNodes(type: "ShopifyProductVariant", limit: 1, where: [
			{field: "selectedOptions.name", eq: "Grösse"}, {field: "selectedOptions.value", eq: "Rot"}, {field: "title", contains: "Rot"}]) { id }`),
		`{"cheapest": [{"id": "shop:ShopifyProduct::Product/1"}], "dearest": [{"id": "shop:ShopifyProduct::Product/1"}],
		"reduced": [{"id": "shop:ShopifyProductVariant::ProductVariant/101"}], "inEuros": [],
		"red": [{"id": "shop:ShopifyProductVariant::ProductVariant/101"}]}`)
}
