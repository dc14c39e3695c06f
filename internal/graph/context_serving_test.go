package graph_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

func TestTheLanguageIsContentfulsDefaultLocaleAndLinksKeepTheOriginalHandle(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop")).putPushSource("feed", reviewsByHandle).putPushed("Review", "1", `{"handle":"mug"}`).
		putNode(model.ProfileID("cms"), fmt.Sprintf(storySpace, true)).
		putEntry("cms", "en-US", "a", `{"skus":["MUG-S"]}`).putEntry("cms", "de-DE", "a", `{"skus":["MUG-S"]}`)
	for language, locale := range map[string]string{"DE": "de-DE", "EN": "en-US", "PT_BR": "en-US"} {
		story := `{"id": "cms:ContentfulEntry:` + locale + `:a"}`
		in.expect(within("language: "+language, `contentfulEntry(contentfulId: "a") { id } allContentfulEntries { id }
			chosen: contentfulEntry(contentfulId: "a", locale: "en-US") { id } shopifyProduct(handle: "mug") { related { id } }`),
			`{"contentfulEntry": `+story+`, "allContentfulEntries": [`+story+`], "chosen": {"id": "cms:ContentfulEntry:en-US:a"},
			"shopifyProduct": {"related": [{"id": "feed:Review::1"}, `+story+`]}}`)
	}
}

func TestTheEntitiesFormHasTheContext(t *testing.T) {
	t.Parallel()
	r := start(t).save(worldShop("shop")).ask(within("language: DE", `shopifyProduct(handle: "mug") { title }`), nil, "X-UDL-Normalize", "entities")
	assert.JSONEq(t, `{"data": {"shopifyProduct": {"$ref": "ShopifyProduct:shop:ShopifyProduct::Product/1"}},
		"$entities": {"ShopifyProduct:shop:ShopifyProduct::Product/1": {"title": "Becher"}},
		"extensions": {"context": {"country": "IE", "language": "DE"}}}`, string(r.body))
}

func startWorld(t *testing.T, settings string) *apptest.Server {
	server := apptest.Start(t, settings)
	_, err := store.Upsert(t.Context(), server.DB, worldShop("shop").rows)
	require.NoError(t, err)
	return server
}

const setSwissPrice = `UPDATE nodes SET data = jsonb_set(data, '{countries,CH,variants,101,price}', to_jsonb($1::text)) WHERE id = 'shop:ShopifyPrices::Product/1'`

func TestASubscriptionInContextHearsOfOverlays(t *testing.T) {
	t.Parallel()
	server := startWorld(t, subscribable)
	client := connectSubscriber(t, server)
	client.subscribe("1", `subscription @inContext(country: CH, language: DE) {
		nodeChanged(types: ["ShopifyProduct"]) { nodeType node { ... on ShopifyProduct { title priceRange { maxVariantPrice { amount } } } } } }`, nil)
	client.settle()
	expect := func(nodeType, node string) {
		t.Helper()
		assert.JSONEq(t, `{"data": {"nodeChanged": {"nodeType": "`+nodeType+`", "node": `+node+`}},
			"extensions": {"context": {"country": "CH", "language": "DE"}}}`, client.expect("next", "1"))
	}

	feedtest.Delete(t, server.DB, "shop:ShopifyTranslation:de:Collection/1")
	feedtest.Exec(t, server.DB, setSwissPrice, "70.00")
	expect("ShopifyPrices", `{"title": "Chacheli", "priceRange": {"maxVariantPrice": {"amount": "70.00"}}}`)
	feedtest.Delete(t, server.DB, "shop:ShopifyTranslation:de:Product/1")
	expect("ShopifyTranslation", `{"title": "Mug", "priceRange": {"maxVariantPrice": {"amount": "70.00"}}}`)
	feedtest.Put(t, server.DB, "shop:ShopifyExclusion::Product/1", `{"countries": ["CH"]}`)
	expect("ShopifyExclusion", "null")
}

func TestASubscriptionHearsThatAProductLeavesItsCountryAndNothingElseOfIt(t *testing.T) {
	t.Parallel()
	server := startWorld(t, subscribable)
	client := connectSubscriber(t, server)
	client.subscribe("1", `subscription @inContext(country: CH) { nodeChanged { nodeId } }`, nil)
	client.settle()
	expect := func(id string) {
		t.Helper()
		assert.Contains(t, client.expect("next", "1"), `"nodeId":"`+id+`"`)
	}

	feedtest.Put(t, server.DB, "shop:ShopifyExclusion::Product/1", `{"countries": ["CH"]}`)
	expect("shop:ShopifyExclusion::Product/1")

	feedtest.Exec(t, server.DB, `UPDATE nodes SET data = data || '{"title": "Secret"}' WHERE id LIKE '%:Product/1' AND type <> 'ShopifyExclusion' OR sku = 'MUG-S'`)
	feedtest.Delete(t, server.DB, "shop:ShopifyTranslation:de:Product/1")
	_, err := store.Upsert(t.Context(), server.DB, newShop("shop").abroad().
		product(8, shopdoc.Product{Title: "Keg"}, variant("KEG", "5.00", true)).prices(8, map[string][]string{"DE": {"5.00"}}).exclude(8, "CH").rows)
	require.NoError(t, err)
	feedtest.Put(t, server.DB, watchedLocation, `{"name": "Shed"}`)
	expect(watchedLocation)

	feedtest.Delete(t, server.DB, "shop:ShopifyExclusion::Product/1")
	expect("shop:ShopifyExclusion::Product/1")
}

func TestAPinKeepsItsOverlays(t *testing.T) {
	t.Parallel()
	server := startWorld(t, "")
	ask := func(selection string, headers ...string) string {
		body, err := json.Marshal(map[string]string{"query": within("country: CH", selection)})
		require.NoError(t, err)
		reply, err := server.Try(http.MethodPost, server.URL+"/graphql", string(body), headers...)
		require.NoError(t, err)
		return reply.Body
	}
	const page = `shopifyProductVariant(sku: "MUG-S") { price { amount } } searchShopifyProducts { totalCount priceRange { max } }`
	before := ask(page)
	require.Contains(t, before, `"50.00"`)
	ask("__typename", "X-UDL-Pin", "build")

	feedtest.Exec(t, server.DB, setSwissPrice, "70.00")
	feedtest.Put(t, server.DB, "shop:ShopifyExclusion::Product/2", `{"countries": ["CH"]}`)
	for range 2 {
		assert.Contains(t, ask(page), `{"amount":"70.00"}},"searchShopifyProducts":{"totalCount":2,"priceRange":{"max":"70.00"}}`)
		assert.Equal(t, before, ask(page, "X-UDL-Pin", "build"))
	}
}

func TestAReadInContextNeverMixesTwoVersions(t *testing.T) {
	t.Parallel()
	in := start(t).save(worldShop("shop"))
	const edits = 60
	var writer errgroup.Group
	writer.Go(func() error {
		for price := 100; price <= 100+edits; price++ {
			if _, err := in.db.Exec(t.Context(), setSwissPrice, fmt.Sprint(price)); err != nil {
				return err
			}
		}
		return nil
	})
	query := within("country: CH", `variant: shopifyProductVariant(sku: "MUG-S") { price { amount } product { priceRange { maxVariantPrice { amount } } } }
		search: searchShopifyProducts { priceRange { max } }`)
	for last, tries := "", 0; last != fmt.Sprint(100+edits) && tries < 100_000; tries++ {
		var data struct {
			Variant struct {
				Price   struct{ Amount string }
				Product struct {
					PriceRange struct{ MaxVariantPrice struct{ Amount string } }
				}
			}
			Search struct{ PriceRange struct{ Max string } }
		}
		require.NoError(t, json.Unmarshal(in.ask(query, nil).Data, &data))
		last = data.Variant.Price.Amount
		require.Equal(t, last, data.Variant.Product.PriceRange.MaxVariantPrice.Amount)
		require.Equal(t, last, data.Search.PriceRange.Max)
	}
	require.NoError(t, writer.Wait())
}

func TestOverlaysThatArriveInOneLargeStatementAreAllIndexed(t *testing.T) {
	t.Parallel()
	in := start(t).save(newShop("shop").abroad())
	in.exec(`INSERT INTO nodes (id, type, source, scope, data)
		SELECT concat('shop:', type, ':', scope, ':Product/', n), type, 'shop', scope, data::jsonb FROM generate_series(1, 1001) n, (VALUES
			('ShopifyProduct', '', '{"title": "Mug"}'), ('ShopifyTranslation', 'de', '{"patch": {"title": "Becher"}}'),
			('ShopifyPrices', '', '{"countries": {"CH": {"variants": {"1": {"price": "9.00"}}}}}')) kinds (type, scope, data)`)
	in.expect(within("country: CH, language: DE", `searchShopifyProducts(text: "becher", filter: {maxPrice: {eq: 9}}) { totalCount }`),
		`{"searchShopifyProducts": {"totalCount": 1001}}`)
}
