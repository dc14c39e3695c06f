package shopify_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestAPollOfManyCountriesAndLanguagesCostsNoMoreThanOneOfOne(t *testing.T) {
	t.Parallel()
	poll := func(countries, languages int) int {
		shop := newShop(t)
		shop.Generate(shopsim.Catalog{Products: 300, Variants: 5, Images: 1, Collections: 5})
		shop.Localize(countries, languages)
		abroad(t, shop, everywhere).delta()
		assert.Empty(t, operations(shop, "Prices", "PricesByID", "Products", "ProductsByID"))
		return points(shop.Requests())
	}
	assert.LessOrEqual(t, poll(10, 4), poll(1, 1))
}

func TestTheSweepFindsTheDefaultCountrysPriceAndAVariantsTranslationInAnyLineOrder(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 1, 3, 2)
	product := shop.CreateProduct(shopsim.Product{Title: "Oil", Variants: []*shopsim.Variant{
		{Price: "10.00", Metafields: []shopsim.Metafield{{Key: "note", Value: "Cold"}}},
	}})
	variant := product.Variants[0]
	fix := func(price string) {
		shop.UpdateMarkets(func(m *shopsim.Markets) { m.Market("US").Fixed[variant.ID] = shopsim.FixedPrice{Price: price} })
	}
	fix("9.00")
	m := abroad(t, shop, everywhere)

	for i, order := range []shopsim.LineOrder{shopsim.ChildrenFirst, shopsim.Interleaved} {
		shop.SetLineOrder(order)
		fix(fmt.Sprint(i+1, ".00"))
		m.delta()
		assert.Equal(t, fmt.Sprint(i+1, ".00"), m.variant(variant.GID()).Price.Amount)
		german(shop, variant.Metafields[0].GID(), "value", fmt.Sprint("Kalt ", i))
		m.delta()
		assert.Len(t, m.mentioning(fmt.Sprint("Kalt ", i)), 1)
	}
}

func TestASlowExportHoldsNothingBackAndIsReadByALaterPoll(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 3, 3, 2)
	german(shop, shop.Products()[0].GID(), "title", "Alt")
	m := abroad(t, shop, everywhere+", poll: 100ms")

	shop.HoldExports()
	m.wait(`SELECT warnings::text LIKE '%is still running%' FROM sync_status`)
	started := len(shop.Exports())
	german(shop, shop.Products()[0].GID(), "title", "Spät")
	retitle(t, shop, shop.Products()[1], "Edited")
	m.wait(`SELECT count(*) = 1 FROM shopify_products WHERE title = 'Edited'`)
	assert.LessOrEqual(t, len(shop.Exports()), started+1, "no kind has two exports at once")

	shop.ReleaseExports()
	m.wait(`SELECT count(*) = 1 FROM shopify_translations WHERE value = 'Spät'`)
}

func TestAnExportThatFailsIsAWarningAndRemovesNothing(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 3, 3, 2)
	m := abroad(t, shop, everywhere)
	before := m.version()
	for _, spoil := range []func(){
		func() { shop.FailExports(shopsim.ExportFault{ErrorCode: "TIMEOUT"}) },
		func() { shop.FailExports(shopsim.ExportFault{ShortDownloads: 1}) },
		func() { shop.StartForeignExports(5) },
	} {
		spoil()
		m.delta()
		assert.Contains(t, m.status("warnings"), "may wait for the reconcile")
		assert.NotContains(t, m.status("warnings"), "Signature")
	}
	shop.FinishForeignExports()
	m.delta()
	assert.NotContains(t, m.status("warnings"), "may wait for the reconcile")
	assert.Equal(t, before, m.version())
}

func TestALargeShopIsSweptInTurnsAndManyDifferencesStartAFullSync(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	var products []*shopsim.Product
	for i := range 5100 {
		products = append(products, shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Pen ", i)}))
	}
	shop.Localize(1, 2)
	m := abroad(t, shop, "languages: [de]")
	german(shop, products[0].GID(), "title", "Erster")
	german(shop, products[5099].GID(), "title", "Letzter")

	m.delta()
	assert.Len(t, m.mentioning("Erster"), 1)
	assert.Empty(t, m.mentioning("Letzter"))
	m.delta()
	assert.Len(t, m.mentioning("Letzter"), 1)

	for _, product := range products[:300] {
		german(shop, product.GID(), "title", "Viele")
	}
	shop.ResetLog()
	require.NoError(t, m.trySync(false))
	m.wait(`SELECT count(*) = 300 FROM shopify_translations WHERE value = 'Viele'`)
	assert.Empty(t, operations(shop, "Products", "ProductsByID"))
}
