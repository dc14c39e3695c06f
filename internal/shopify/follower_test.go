package shopify_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// throughContent reads content in every way that a country or a language can change it.
const throughContent = `query @inContext(country: %s, language: %s) {
	shopifyLocalization { countries { isoCode currencyCode } languages { locale } }
	shopifyShop { description policies { handle body } }
	allShopifyMenus { title items { title url resource { id } items { title url } } }
	allShopifyPages(sort: {field: TITLE}) { title body alternates { locale handle } }
	allShopifyArticles { handle title blog { title } }
	allShopifyRedirects { path target }
	allShopifyMetaobjects { handle fields { key value html references { id } } typed { __typename } }
	searchShopifyProducts(sort: {field: PRICE}) {
		totalCount priceRange { min max } facets { name values { value count } } nodes { title sellingPlanGroups { name } }
	}
}`

func TestAFollowerEqualsTheShopInEveryCountryAndLanguageWhateverWebhooksWereLost(t *testing.T) {
	t.Parallel()
	shop, random := localizedContent(t), rand.New(rand.NewPCG(7, 3))
	shop.Advance(overlapAndMore)
	settings := "remote: {websockets: true, webhooks: {debounce: 20ms, max_wait: 200ms}}\n" + sourceYAML(shop, adminKeys, everywhere)
	origin := &storm{mirror: startWith(t, shop, settings).ready().listening(), random: random}
	follower := startWith(t, shop, fmt.Sprintf("remote: {url: '%s/graphql', token: '%s', websockets: true}\n", origin.URL, origin.ReadToken))
	shop.CaptureWebhooks(true)

	for range 4 {
		for range 20 {
			t.Log(shop.RandomMarketEdit(random), shop.RandomContentEdit(random), shop.RandomEdit(random))
		}
		origin.backlog = append(origin.backlog, shop.TakeWebhooks()...)
		origin.deliverSome()
		origin.drain()
		shop.Advance(time.Hour)
		require.NoError(t, origin.trySync(false))
		origin.drain()

		const everyRow = `SELECT md5(string_agg(id || digest, '' ORDER BY id)) FROM nodes`
		follower.wait("SELECT ("+everyRow+") = $1", scalar[string](origin.database, everyRow))
		follower.requireFaithfulEverywhere()
		follower.requireContent()
		assert.Empty(t, follower.mentioning(shopsim.HiddenPrice))
		assert.Empty(t, follower.mentioning(shopsim.HiddenText))
	}

	fresh := abroad(t, shop, everywhere)
	countries, languages := fresh.contexts()
	for _, country := range countries {
		for _, language := range languages {
			query := fmt.Sprintf(throughContent, country, language)
			assert.JSONEq(t, fresh.Query(query), follower.Query(query), "in %s and %s", country, language)
		}
	}
}
