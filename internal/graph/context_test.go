package graph_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

const mugPage = `shopifyProduct(handle: "mug") { handle title description options { name values } rating: metafield(namespace: "custom", key: "rating") { value }
	priceRange { minVariantPrice { amount currencyCode } maxVariantPrice { amount } }
	variants { title price { amount currencyCode } compareAtPrice { amount } selectedOptions { name value } } }`

func TestAProductFollowsTheCountryAndFallsBackKeyByKey(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string][]setting{"cached": nil, "uncached": {withCaches(0, 0)}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := start(t, settings...).save(worldShop("shop"))
			for range 2 {
				in.expect(within("country: CH, language: DE", mugPage), `{"shopifyProduct": {
					"handle": "becher", "title": "Chacheli", "description": "Hält Getränke.", "rating": {"value": "4,5"},
					"options": [{"name": "Grösse", "values": ["S", "L"]}, {"name": "Farbe", "values": ["Rot", "Blue"]}],
					"priceRange": {"minVariantPrice": {"amount": "40.00", "currencyCode": "CHF"}, "maxVariantPrice": {"amount": "50.00"}},
					"variants": [
						{"title": "S / Rot", "price": {"amount": "50.00", "currencyCode": "CHF"}, "compareAtPrice": {"amount": "60.00"},
						 "selectedOptions": [{"name": "Grösse", "value": "S"}, {"name": "Farbe", "value": "Rot"}]},
						{"title": "MUG-L", "price": {"amount": "40.00", "currencyCode": "CHF"}, "compareAtPrice": null,
						 "selectedOptions": [{"name": "Grösse", "value": "L"}, {"name": "Farbe", "value": "Blue"}]}]}}`)
				const brief = `shopifyProduct(handle: "mug") { title priceRange { minVariantPrice { amount } } }`
				for context, want := range map[string][2]string{
					"language: DE": {"Becher", "9.50"}, "country: DE": {"Mug", "10.00"}, `country: "de", language: "de"`: {"Becher", "10.00"},
					"language: PT_BR": {"Mug", "9.50"}, "country: null": {"Mug", "9.50"}, "country: IE, language: EN": {"Mug", "9.50"},
				} {
					in.expect(within(context, brief), `{"shopifyProduct": {"title": "`+want[0]+`", "priceRange": {"minVariantPrice": {"amount": "`+want[1]+`"}}}}`)
				}
			}
		})
	}
}

func TestTheResponseNamesItsContext(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop"))
	const query = `query($country: CountryCode, $language: LanguageCode = DE) @inContext(country: $country, language: $language) {
		shopifyProduct(handle: "mug") { id title } }`
	extensions := func(r reply) string {
		var body struct{ Extensions json.RawMessage }
		require.NoError(t, json.Unmarshal(r.body, &body))
		return string(body.Extensions)
	}
	require.JSONEq(t, `{"context": {"country": "IE", "language": "DE"}}`, extensions(in.ask(query, nil)))
	require.JSONEq(t, `{"context": {"country": "CH", "language": "PT_BR"}}`, extensions(in.ask(query, map[string]any{"country": "CH", "language": "pt-BR"})))
	require.Empty(t, extensions(in.ask(`{ shopifyProduct(handle: "mug") { title } }`, nil)))

	in.expect(within("country: CH", `shopifyLocalization { country { isoCode } language { locale }
		countries { isoCode name currencyCode default } languages { isoCode locale name primary } }`), `{"shopifyLocalization": {
		"country": {"isoCode": "CH"}, "language": {"locale": "en"},
		"countries": [{"isoCode": "IE", "name": "Ireland", "currencyCode": "EUR", "default": true},
			{"isoCode": "CH", "name": "Switzerland", "currencyCode": "CHF", "default": false}, {"isoCode": "DE", "name": "Germany", "currencyCode": "EUR", "default": false}],
		"languages": [{"isoCode": "EN", "locale": "en", "name": "English", "primary": true},
			{"isoCode": "DE", "locale": "de", "name": "German", "primary": false}, {"isoCode": "PT_BR", "locale": "pt-BR", "name": "pt-BR", "primary": false}]}}`)
}

func TestAPlaceThatIsNotMirroredIsAnError(t *testing.T) {
	t.Parallel()
	const titles = "allShopifyProducts { title }"
	in := start(t).save(worldShop("shop"))
	require.Empty(t, in.expectError(within("country: FR", titles), "BAD_USER_INPUT", `the country "FR" is not mirrored; the countries are: CH, DE, IE`).Data)
	in.expectError(within("language: FR", titles), "BAD_USER_INPUT", `the language "FR" is not mirrored; the languages are: DE, EN, PT_BR`)
	in.expectError(within("country: 7", titles), "BAD_USER_INPUT", "the country of @inContext must be a code")

	in.save(smallShop("outlet").profile(model.Profile{Ready: true, MissingScopes: []string{"read_markets"}}))
	in.expectError(within("country: CH", titles), "BAD_USER_INPUT", `the countries are: none; source "outlet" lacks the scope read_markets`)
	in.expectError(within("country: CH", `node(id: "outlet:ShopifyProduct::Product/1") { id }`), "BAD_USER_INPUT", `in source "outlet"`)
	in.expect(within("country: CH", `allShopifyProducts(source: "shop", sort: {field: PRICE}) { handle }`),
		`{"allShopifyProducts": [{"handle": "apron"}, {"handle": "teapot"}, {"handle": "mug"}]}`)

	in.save(newShop("shop").profile(model.Profile{Withheld: true}))
	in.expectError(within("country: CH", titles), "SOURCE_NOT_READY", "is not ready")
}

func TestShopsWithDifferentDefaultsShareAContext(t *testing.T) {
	t.Parallel()
	swiss := newShop("swiss").product(1, shopdoc.Product{Title: "Fondue"}, variant("F", "36.00", true)).
		profile(model.Profile{Ready: true, Countries: []model.Country{{Code: "CH", Default: true}}, Locales: []model.Locale{{Code: "de", Default: true}}})
	in := start(t).save(worldShop("shop")).save(swiss)
	in.expect(within("country: CH, language: DE", `allShopifyProducts(sort: {field: PRICE}, filter: {price: {gt: 30}}) { title }`),
		`{"allShopifyProducts": [{"title": "Teapot"}, {"title": "Fondue"}, {"title": "Chacheli"}]}`)
}

func TestHandlesAreTranslated(t *testing.T) {
	t.Parallel()
	// The apron's German handle is the teapot's original one.
	in := start(t).save(worldShop("shop").translate(gid("Product", 10), "de", []string{"apron", "teapot"}))
	const found = `a: shopifyProduct(handle: "becher") { shopifyId } b: shopifyProduct(handle: "teapot") { shopifyId }
		c: shopifyCollection(handle: "kueche") { title } d: shopifyCollection(handle: "becher") { title }
		searchShopifyProducts(collection: "kueche") { totalCount }`
	in.expect(within("language: DE", found), `{"a": {"shopifyId": "gid://shopify/Product/1"}, "b": {"shopifyId": "gid://shopify/Product/10"},
		"c": {"title": "Küche"}, "d": null, "searchShopifyProducts": {"totalCount": 2}}`)
	in.expect(within("language: PT_BR", found), `{"a": null, "b": {"shopifyId": "gid://shopify/Product/2"}, "c": null, "d": null,
		"searchShopifyProducts": {"totalCount": 0}}`)

	for _, context := range []string{"language: DE", "country: null"} {
		in.expect(within(context, `shopifyProduct(handle: "mug") { alternates { locale handle } }`), `{"shopifyProduct": {"alternates": [
			{"locale": "en", "handle": "mug"}, {"locale": "de", "handle": "becher"}, {"locale": "pt-BR", "handle": "mug"}]}}`)
	}
	in.expect(within("language: DE", `allShopifyCollections(filter: {handle: {eq: "kueche"}, title: {contains: "ü"}}) { title }`),
		`{"allShopifyCollections": [{"title": "Küche"}]}`)
}

func TestSearchAndVariantListsFollowTheContext(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop"))
	search := func(context, text, want string) {
		t.Helper()
		in.expect(within(context, `found: searchShopifyProducts(text: "`+text+`", sort: {field: TITLE}) { hits { product { title } variant { sku } } priceRange { max } }`),
			`{"found": `+want+`}`)
	}
	const nothing = `{"hits": [], "priceRange": null}`
	search("language: DE", "getränken", `{"hits": [{"product": {"title": "Becher"}, "variant": null}], "priceRange": {"max": "12.00"}}`)
	search("language: DE", "bechr rot", `{"hits": [{"product": {"title": "Becher"}, "variant": {"sku": "MUG-S"}}], "priceRange": {"max": "12.00"}}`)
	search("language: DE", "holds", nothing)
	search("language: DE", "chacheli", nothing)
	search("language: DE, country: CH", "chacheli", `{"hits": [{"product": {"title": "Chacheli"}, "variant": null}], "priceRange": {"max": "50.00"}}`)
	search("language: DE, country: CH", "teapot", `{"hits": [{"product": {"title": "Teapot"}, "variant": null}], "priceRange": {"max": "35.00"}}`)
	search("country: CH", "becher", nothing)

	in.expect(within("language: DE, country: CH", `
		a: allShopifyProductVariants(sort: {field: PRICE, order: DESC}) { sku }
		b: allShopifyProductVariants(filter: {title: {eq: "S / Rot"}, compareAtPrice: {eq: 60}, selectedOptions: {name: "Grösse"}}) { sku }`),
		`{"a": [{"sku": "MUG-S"}, {"sku": "MUG-L"}, {"sku": "POT"}, {"sku": "APRON"}], "b": [{"sku": "MUG-S"}]}`)
}

func TestAChangedOverlayShowsAtOnce(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop"))
	query := within("country: DE, language: DE", `variant: shopifyProductVariant(sku: "MUG-S") { title price { amount } }
		list: allShopifyProducts(filter: {title: {eq: "Tasse"}, price: {eq: 77}}) { handle alternates { handle } }`)
	in.expect(query, `{"variant": {"title": "S / Rot", "price": {"amount": "10.00"}}, "list": []}`)

	in.save(smallShop("shop").abroad().prices(1, map[string][]string{"DE": {"77.00", "13.00"}}))
	in.expect(query, `{"variant": {"title": "S / Rot", "price": {"amount": "77.00"}}, "list": []}`)

	in.save(smallShop("shop").abroad().translate(gid("Product", 1), "de", []string{"Mug", "Tasse", "mug", "tasse", "Red", "Purpur"}))
	in.expect(query, `{"variant": {"title": "S / Purpur", "price": {"amount": "77.00"}},
		"list": [{"handle": "tasse", "alternates": [{"handle": "mug"}, {"handle": "tasse"}, {"handle": "mug"}]}]}`)

	in.remove("shop:ShopifyTranslation:de:Product/1")
	in.expect(query, `{"variant": {"title": "MUG-S", "price": {"amount": "77.00"}}, "list": []}`)
}

func TestAnOverlayIsNoNodeAndADamagedOneShowsNoWrongPrice(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop"))
	in.expect(`{ node(id: "shop:ShopifyPrices::Product/1") { id } }`, `{"node": null}`)
	in.expectError(`{ allNodes(type: "ShopifyTranslation") { id } }`, "BAD_USER_INPUT", "not served")

	for _, junk := range []string{`{}`, `{"countries": 7, "patch": [1], "markets": {}}`, `{"countries": [null, {}], "patch": {"options": [{"_match": 1}, 2]}, "markets": [1]}`} {
		in.exec(`UPDATE nodes SET data = $1 WHERE id IN ('shop:ShopifyPrices::Product/1', 'shop:ShopifyTranslation:de:Product/1')`, junk)
		in.expect(within("country: CH", `shopifyProduct(handle: "mug") { title } allShopifyProducts { title } searchShopifyProducts { priceRange { min } }`),
			`{"shopifyProduct": null, "allShopifyProducts": [{"title": "Teapot"}, {"title": "apron"}], "searchShopifyProducts": {"priceRange": {"min": "20.00"}}}`)
	}
}
