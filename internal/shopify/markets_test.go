package shopify_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

const everywhere = "countries: all, languages: all"

func localizedShop(t testing.TB, products, countries, languages int) *shopsim.Shop {
	shop := generatedShop(t, products)
	shop.Localize(countries, languages)
	return shop
}

func abroadYAML(shop *shopsim.Shop, keys string) string {
	return quickDebounce + sourceYAML(shop, adminKeys, keys)
}

// abroad is atRest with further settings.
func abroad(t testing.TB, shop *shopsim.Shop, keys string) mirror {
	shop.Advance(overlapAndMore)
	m := startWith(t, shop, abroadYAML(shop, keys)).ready()
	shop.ResetLog()
	return m
}

func (d database) overlays() []string {
	return d.texts(`SELECT DISTINCT type || ' ' || scope FROM nodes WHERE type IN ('ShopifyPrices', 'ShopifyExclusion', 'ShopifyTranslation') ORDER BY 1`)
}

func (d database) mentioning(text string) []string {
	return d.texts(`SELECT id FROM nodes WHERE strpos(data::text, $1) > 0`, text)
}

func (d database) waitForContexts(countries, languages int) {
	d.t.Helper()
	d.wait(`SELECT jsonb_array_length(data -> 'countries') = $1 AND jsonb_array_length(data -> 'locales') = $2
		AND (SELECT state = 'idle' FROM sync_status) FROM nodes WHERE type = 'UdlSource'`, countries, languages)
	d.settle()
}

func TestWithNoSettingVariantsHaveTheDefaultCountrysPrices(t *testing.T) {
	t.Parallel()
	for name, revoked := range map[string][]string{"every scope": nil, "the scopes of the first release": {"read_markets", "read_locales", "read_translations"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.RevokeScopes(revoked...)
			oil := shop.CreateProduct(shopsim.Product{Title: "Oil", Variants: []*shopsim.Variant{
				{Price: "10.00", CompareAtPrice: "20.00", Millilitres: 500},
				{Price: "30.00", CompareAtPrice: "40.00", Millilitres: 2000, HidesUnitPrice: true},
			}})
			shop.UpdateMarkets(func(m *shopsim.Markets) {
				m.Market("US").Adjustment = 10
				m.Market("US").Fixed[oil.Variants[1].ID] = shopsim.FixedPrice{Price: "25.50"}
				m.Markets = append(m.Markets, &shopsim.Market{Handle: "trade", Type: shopsim.B2B, Countries: []string{"US"}, Adjustment: -50})
			})
			m := atRest(t, shop)
			dollars := func(amount string) *shopdoc.Money { return &shopdoc.Money{Amount: amount, CurrencyCode: "USD"} }
			prices := func(i int) []*shopdoc.Money {
				stored := m.variant(oil.Variants[i].GID())
				return []*shopdoc.Money{&stored.Price, stored.CompareAtPrice, stored.UnitPrice}
			}

			assert.Equal(t, []*shopdoc.Money{dollars("11.00"), dollars("22.00"), dollars("22.00")}, prices(0))
			assert.Equal(t, []*shopdoc.Money{dollars("25.50"), nil, nil}, prices(1))
			assert.JSONEq(t, `{"shopifyProduct":{"variants":[
				{"unitPrice":{"amount":"22.00"},"unitPriceMeasurement":{"quantityValue":500,"quantityUnit":"ML","referenceUnit":"L"}},
				{"unitPrice":null,"unitPriceMeasurement":null}]}}`,
				m.Query(`{ shopifyProduct(handle: "oil") { variants { unitPrice { amount } unitPriceMeasurement { quantityValue quantityUnit referenceUnit } } } }`))

			shop.UpdateMarkets(func(m *shopsim.Markets) { m.Market("US").Fixed[oil.Variants[1].ID] = shopsim.FixedPrice{Price: "9.00"} })
			m.delta()
			assert.Equal(t, *dollars("9.00"), m.product(oil.GID()).PriceRange.MinVariantPrice)
			assert.Empty(t, m.overlays())
			assert.Subset(t, m.profile().MissingScopes, revoked)
			m.answers(`{ shopifyLocalization { languages { locale } } }`, `{"shopifyLocalization": {"languages": [{"locale": "en"}]}}`)
			if countries := m.GraphQL(`{ shopifyLocalization { countries { isoCode } } }`, nil); revoked == nil {
				assert.Empty(t, countries.Errors)
			} else {
				assert.Contains(t, fmt.Sprint(countries.Errors), "lacks the scope read_markets")
			}
		})
	}
}

func TestAnExportAndALookUpGiveTheSameOverlaysAndAQuietPollNone(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 30, 10, 4)
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		shop.RandomMarketEdit(random)
	}
	m := abroad(t, shop, everywhere)
	countries, languages := m.contexts()
	assert.Equal(t, []string{"US", "AT", "AU", "CA", "CH", "DE", "ES", "FR", "GB", "JP"}, countries)
	assert.Equal(t, []string{"en", "de", "es", "fr"}, languages)
	m.requireFaithfulEverywhere()
	exported := m.version()

	m.delta()
	assert.Empty(t, operations(shop, "Products", "ProductsByID", "CollectionsByID", "FilesByID"))
	m.refresh(m.texts(`SELECT shopify_id FROM nodes WHERE type IN ('ShopifyProduct', 'ShopifyCollection', 'ShopifyFile')`)...)
	m.reconcile()

	assert.Equal(t, exported, m.version())
}

func TestOverlaysFollowTheSettingsWhileReadsGoOn(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 25, 3, 3)
	export := shop.CreateProduct(shopsim.Product{Title: "Export only", NotSoldIn: []string{"US", "CA"}})
	m := synced(t, shop)
	home := m.documents("updatedAt")
	assert.Empty(t, m.overlays())

	shop.HoldExports()
	m.RestartWith(abroadYAML(shop, everywhere))
	m.wait(`SELECT run_started_at IS NOT NULL FROM sources`)
	assert.Contains(t, m.Query(`{ allShopifyProducts(limit: 1) { title } }`), shop.Products()[0].Title)
	countries, _ := m.contexts()
	assert.Equal(t, []string{"US"}, countries, "a country is declared only once its prices are stored")
	sold := shop.Products()[0]
	m.listening()
	require.NoError(t, shop.SetStock(sold.Variants[0].ID, 0, 500))
	m.settle()
	assert.Equal(t, []string{fmt.Sprint("shop:ShopifyPrices::Product/", sold.ID)}, m.mentioning("CAD"), "the merge will skip this product")
	require.NoError(t, shop.SetStock(sold.Variants[0].ID, 0, sold.Variants[0].Stock[0].Available))
	m.settle()
	shop.ReleaseExports()
	m.waitForContexts(3, 3)
	m.requireFaithfulEverywhere()
	assert.True(t, m.has(export.GID()))

	shop.HoldExports()
	m.RestartWith(abroadYAML(shop, "countries: [CA], languages: [FR]"))
	m.wait(`SELECT jsonb_array_length(data -> 'countries') = 2 FROM nodes WHERE type = 'UdlSource'`)
	shop.ReleaseExports()
	m.waitForContexts(2, 2)
	m.requireFaithfulEverywhere()
	assert.Equal(t, []string{"ShopifyExclusion ", "ShopifyPrices ", "ShopifyTranslation fr"}, m.overlays())
	assert.Empty(t, m.mentioning("EUR"))
	assert.False(t, m.has(export.GID()))

	m.RestartWith(quickDebounce + sourceYAML(shop, adminKeys))
	m.waitForContexts(1, 1)
	assert.Equal(t, home, m.documents("updatedAt"))
}

func TestAMarketThatBecomesADraftAndALanguageThatIsUnpublishedLeave(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 5, 3, 2)
	shop.Translate(shop.Products()[0].GID(), shopsim.Translation{Locale: "en", Market: "CA", Key: "title", Value: "Toque"})
	m := abroad(t, shop, "countries: [CA, DE, IT], languages: [de, it]")
	require.NotEmpty(t, m.mentioning("Toque"))
	assert.Contains(t, m.status("warnings"), "no active market serves IT")
	assert.Contains(t, m.status("warnings"), "the language it is not published")

	shop.UpdateMarkets(func(m *shopsim.Markets) { m.Market("CA").Draft, m.Locales[0].Unpublished = true, true })
	require.NoError(t, m.trySync(false))
	m.waitForContexts(2, 1)

	assert.Equal(t, []string{"ShopifyPrices "}, m.overlays())
	assert.Empty(t, m.mentioning("CAD"))
	m.requireFaithfulEverywhere()
}

func TestEditsOfStoredDocumentsKeepTheOverlaysAndDropWhatIsPrivate(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 18, 3, 2)
	product := shop.Products()[17]
	require.NotEmpty(t, product.NotSoldIn)
	shop.Translate(product.Metafields[0].GID(), shopsim.Translation{Locale: "de", Market: "DE", Key: "value", Value: "Geheim"})
	m := abroad(t, shop, everywhere).listening()
	require.NotEmpty(t, m.mentioning("Geheim"))

	require.NoError(t, shop.SetStock(product.Variants[0].ID, 0, 777))
	m.settle()
	assert.EqualValues(t, 777, *m.variant(product.Variants[0].GID()).InventoryQuantity)
	assert.Empty(t, operations(shop, "ProductsByID", "Prices", "Translations"))
	m.requireFaithfulEverywhere()

	require.NoError(t, shop.SetMetafieldAccess("custom.material", shopsim.Private))
	m.delta()
	assert.Empty(t, m.mentioning("Geheim"))
	m.requireFaithfulEverywhere()
}

func TestANewVariantIsPricedInManyCountriesWhileSearchLags(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.UpdateMarkets(func(m *shopsim.Markets) {
		m.Markets = append(m.Markets, &shopsim.Market{Handle: "world", LocalCurrencies: true, Adjustment: 20, Countries: []string{
			"AT", "AU", "BE", "CA", "CH", "DE", "EE", "ES", "FI", "FR", "GB", "GR", "IE", "IT", "JP", "LT", "LU", "LV", "MT", "NL", "PT", "SI", "SK",
		}})
	})
	shirt(shop, 300)
	m := abroad(t, shop, "countries: all").listening()
	m.delta()
	assert.Empty(t, operations(shop, "ProductsByID", "PricesByID"))
	shop.SetSearchLag(overlapAndMore)

	shirt(shop, 30)
	m.settle()

	m.requireFaithfulEverywhere()
}

func TestTheAltTextOfAFileThatOnlyAMetafieldNamesIsTranslated(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 1, 1, 2)
	chart := shop.CreateFile(shopsim.File{Alt: "Chart"})
	shop.CreateProduct(shopsim.Product{Title: "Shirt", Metafields: []shopsim.Metafield{{Key: "chart", Type: "file_reference", Value: chart.GID()}}})
	m := abroad(t, shop, "languages: de")

	for _, alt := range []string{"Tabelle", ""} {
		shop.Translate(chart.GID(), shopsim.Translation{Locale: "de", Key: "alt", Value: alt})
		m.delta()
		assert.Equal(t, alt != "", len(m.mentioning("Tabelle")) == 1)
	}
}

func TestAFailedReadOfPricesOrTranslationsRemovesNone(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 3, 3, 2)
	m := abroad(t, shop, everywhere)
	before := m.version()
	for _, operation := range []string{"Translations", "Prices"} {
		shop.Fail(shopsim.Fault{Code: "BAD_REQUEST", Times: shopsim.Forever, Match: func(r shopsim.Request) bool {
			return r.Operation == operation || r.Operation == operation+"ByID"
		}})
		m.exec(`SELECT udl_refresh('shop', $1)`, shop.Products()[0].GID())
		m.wait(`SELECT failing_keys = 1 FROM sync_status`)
		shop.ClearFaults()
		m.drain()
	}
	assert.Equal(t, before, m.version())
}

func TestCheckListsCountriesAndLanguagesAndNamesMissingScopes(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 3, 3, 3)
	yaml := sourceYAML(shop, adminKeys, "countries: [DE], languages: [fr]")
	connector, err := connect(t, yaml)
	require.NoError(t, err)
	details := map[string]string{}
	for _, finding := range connector.Check(t.Context()) {
		details[finding.Subject] = finding.Detail
	}
	assert.Equal(t, "mirrors US (USD), DE (EUR); the shop has CA, DE, US", details["countries"])
	assert.Equal(t, "mirrors en, fr; the shop has de, en, fr", details["languages"])
	assert.Equal(t, "readable", details["translations"])
	assert.Contains(t, details["export for the sweep of products"], "lines for one record")

	shop.UpdateMarkets(func(m *shopsim.Markets) {
		m.Markets = append(m.Markets, &shopsim.Market{Handle: "app", Type: shopsim.ChannelMarket})
	})
	_, _, warnings := check(t, yaml)
	assert.Contains(t, warnings, "a market for a sales channel")

	shop.RevokeScopes("read_markets", "read_locales", "read_translations")
	_, failures, warnings := check(t, yaml)
	assert.Empty(t, failures)
	for _, scope := range []string{"read_markets", "read_locales", "read_translations"} {
		assert.Contains(t, warnings, scope)
	}
}

func TestALargeFirstSyncStoresAndIndexesWhatLookupsDo(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	// The export makes several bundles, and the merge several slices.
	shop.Generate(shopsim.BenchmarkCatalog(300))
	shop.Localize(3, 2)
	m := abroad(t, shop, everywhere)
	const indexed = `SELECT concat_ws(' ', id, scope, title, min_price, available, title_words, words,
			ARRAY(SELECT name || value FROM facet_values v WHERE v.id = ANY(i.facets) ORDER BY 1))
		FROM (SELECT num, id, scope, title, min_price, available, facets FROM product_index
			UNION ALL SELECT num, id, scope, title, min_price, available, facets FROM edition_index) i
		JOIN (SELECT num, title_words, words FROM product_text UNION ALL SELECT num, title_words, words FROM edition_text) t USING (num)
		ORDER BY 1`
	documents, index := m.documents(), m.texts(indexed)
	require.Len(t, index, 600)

	ids := m.texts(`SELECT shopify_id FROM nodes WHERE type = 'ShopifyProduct'`)
	m.exec(`DELETE FROM nodes WHERE entity LIKE 'product:%'`)
	require.Empty(t, m.texts(indexed))
	m.refresh(ids...)

	assert.Equal(t, documents, m.documents())
	assert.Equal(t, index, m.texts(indexed))
}

func TestAReconcileThatFindsANewTranslationKeepsTheProductsTime(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shop.CreateProduct(shopsim.Product{Title: "Pen"})
	shop.Localize(1, 2)
	m := abroad(t, shop, "languages: [de]")
	held := m.product(product.GID()).UpdatedAt

	shop.Advance(time.Hour)
	retitle(t, shop, product, "Pencil", shopsim.Silent)
	retitle(t, shop, product, "Pen", shopsim.Silent)
	german(shop, product.GID(), "title", "Stift")
	m.reconcile()

	assert.Len(t, m.mentioning("Stift"), 1)
	assert.Equal(t, held, m.product(product.GID()).UpdatedAt)
}
