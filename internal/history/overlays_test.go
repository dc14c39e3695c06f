package history_test

import (
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/history"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestReportsAndTheHistoryCoverCountriesAndLanguages(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := pgtest.Connect(t, url)
	feedtest.PutProfile(t, db, "s", "shopify", `"countries":[{"code":"US","default":true},{"code":"DE"},{"code":"CH"}]`)
	feedtest.Put(t, db, "s:ShopifyProduct::Product/1", `{"handle":"mug","title":"Mug"}`)
	for _, n := range []string{"1", "2"} {
		feedtest.Put(t, db, "s:ShopifyProductVariant::ProductVariant/"+n, `{"shopifyId":"gid://shopify/ProductVariant/`+n+`","sku":"MUG-`+n+`",
			"price":{"amount":"10.00","currencyCode":"USD"},"product":{"_shopifyRef":true,"shopifyId":"gid://shopify/Product/1"}}`)
	}
	for _, first := range []string{`"price":"9.00"`, `"price":"8.00","compareAtPrice":"9.00"`} {
		feedtest.Put(t, db, "s:ShopifyPrices::Product/1", `{"countries":{"DE":{"currencyCode":"EUR","variants":{"1":{`+first+`},"2":{"price":"9.50"}}},
			"CH":{"currencyCode":"CHF","variants":{"1":{"price":"11.00"}}}}}`)
	}
	feedtest.Put(t, db, "s:ShopifyExclusion::Product/1", `{"countries":["CH"]}`)
	for _, title := range []string{"Tasse", "Becher"} {
		feedtest.Put(t, db, "s:ShopifyTranslation:de:Product/1", `{"handle":"becher","markets":[{"countries":["CH"],"patch":{"title":"Chacheli"}}],
			"patch":{"title":"`+title+`","seo":{"title":"Ein Becher"},"options":[{"_match":{"name":"Color"},"values":["Rot"]}],
				"metafields":[{"_match":{"namespace":"custom","key":"care"},"value":"Handwäsche"}]}}`)
	}

	role, err := os.ReadFile("../../deploy/reporting-role.sql")
	require.NoError(t, err)
	analyst, err := pgtest.Connect(t, pgtest.Superuser(t, url)).Begin(t.Context())
	require.NoError(t, err)
	defer func() { assert.NoError(t, analyst.Rollback(t.Context())) }()
	_, err = analyst.Exec(t.Context(), strings.ReplaceAll(string(role)+"SET LOCAL ROLE udl_reporting", "udl_reporting", "markets_analyst"))
	require.NoError(t, err)
	lines := func(columns, view string) []string {
		rows, err := analyst.Query(t.Context(), "SELECT concat_ws(' ', "+columns+") FROM "+view)
		require.NoError(t, err)
		texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return texts
	}

	assert.ElementsMatch(t, []string{"1 US 10.00 USD", "2 US 10.00 USD", "1 DE 8.00 9.00 EUR", "2 DE 9.50 EUR"},
		lines("right(variant_id, 1), country, price, compare_at_price, currency", "shopify_prices"))
	assert.ElementsMatch(t, []string{
		"de title Becher", "de CH title Chacheli", "de seo.title Ein Becher", `de options.Color.values ["Rot"]`, "de metafields.custom.care.value Handwäsche",
	}, lines("locale, country, key, value", "shopify_translations WHERE owner_id = 'gid://shopify/Product/1'"))
	assert.Equal(t, []string{"MUG-1 mug DE EUR 9.00 8.00"}, lines("sku, handle, country, currency, old_price, new_price", "price_history"))

	found, err := history.Read(t.Context(), db, history.Search{HandleOrSKU: "mug", Limit: 100})
	require.NoError(t, err)
	var updates []string
	for _, change := range found.Changes {
		if change.Field != "" {
			updates = append(updates, change.Subject()+" "+change.Summary)
		}
	}
	assert.Equal(t, []string{
		"MUG-1 compareAtPrice@DE: none → 9.00 EUR", "MUG-1 price@DE: 9.00 EUR → 8.00 EUR", "mug (de) patch.title: Tasse → Becher",
	}, updates)
}
