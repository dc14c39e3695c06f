package shopify_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func hideFrom(channel shopsim.Channel) func(*shopsim.Product) {
	return func(p *shopsim.Product) { p.HiddenFrom = channel }
}

func (d database) titles() []string {
	return d.texts(`SELECT title FROM shopify_products ORDER BY title`)
}

func TestOnePollFindsAChangeOfPublicationBeyondTheSweep(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	for i := range 5000 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Draft ", i), Status: shopsim.Draft})
	}
	for i := range 1000 {
		shop.CreateCollection(shopsim.Collection{Title: fmt.Sprint("Closed ", i), HiddenFrom: shopsim.AllChannels})
	}
	products, ids := titled(shop, "Withdrawn", "Wholesale", "Launched")
	require.NoError(t, shop.UpdateProduct(ids[2], hideFrom(shopsim.Headless)))
	shop.CreateProduct(shopsim.Product{Title: "Not exported", NotSoldIn: []string{shopsim.ExportCountry}})
	shop.CreateProduct(shopsim.Product{Title: "No variant", Variants: []*shopsim.Variant{{HiddenFrom: shopsim.Headless}}})
	collection := shop.CreateCollection(shopsim.Collection{Title: "Closing"})
	m := atRest(t, shop)

	require.NoError(t, shop.UpdateProduct(ids[0], hideFrom(shopsim.Headless)))
	require.NoError(t, shop.UpdateProduct(ids[1], func(p *shopsim.Product) { p.NotSoldIn = []string{shopsim.BackupCountry} }))
	require.NoError(t, shop.UpdateProduct(ids[2], hideFrom(0)))
	require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { c.HiddenFrom = shopsim.Headless }))
	m.delta()

	assert.Equal(t, []string{"Launched", "Not exported"}, m.titles())
	assert.False(t, m.has(collection.GID()))
	assert.Equal(t, 13, operations(shop, "ProductVisibilities")[0].Cost, "the docs give this price for 250 products")
	assert.Equal(t, 2, points(operations(shop, "ProductVisibilitiesByID")))
	wholeReads := operations(shop, "ProductsByID")
	require.Len(t, wholeReads, 1)
	assert.Equal(t, []any{products[2].GID()}, wholeReads[0].Variables["ids"])
}

func TestAnUnpublishedProductGoesWhileTooManyChangesWaitForAnExport(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	_, ids := titled(shop, "Kept", "Withdrawn")
	m := atRest(t, shop)
	shop.StartForeignExports(5)
	for i := range 2100 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Draft ", i), Status: shopsim.Draft})
	}
	require.NoError(t, shop.UpdateProduct(ids[1], hideFrom(shopsim.Headless)))

	m.exec(`SELECT udl_resync('shop')`)

	m.wait(`SELECT array_agg(title) = '{Kept}' FROM shopify_products`)
}

func TestAFailedListingOfPublicationRemovesNothingAndHoldsNothingBack(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := atRest(t, shop)
	shop.Fail(shopsim.Fault{Code: "BAD_REQUEST", Match: func(r shopsim.Request) bool { return r.Operation == "ProductVisibilities" }})
	retitle(t, shop, product, "Edited")

	m.delta()

	assert.Equal(t, []string{"Edited"}, m.titles())
	assert.Contains(t, m.status("warnings"), "may still be served")
}

func TestAProductWithNoPublishedVariantIsHiddenByEveryRoute(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	products := []*shopsim.Product{shirt(shop, 2), shirt(shop, 2), shirt(shop, 2)}
	hideVariants := func(product *shopsim.Product) {
		for _, variant := range product.Variants {
			require.NoError(t, shop.UpdateVariant(variant.ID, func(v *shopsim.Variant) { v.HiddenFrom = shopsim.Headless }))
		}
	}
	hideVariants(products[0])
	m := atRest(t, shop)
	assert.False(t, m.has(products[0].GID()), "export")

	hideVariants(products[1])
	m.refresh(products[1].GID())
	assert.False(t, m.has(products[1].GID()), "look-up")

	hideVariants(products[2])
	m.delta()
	assert.False(t, m.has(products[2].GID()), "sweep")
}

func TestTheDefaultCountrysCatalogDecidesWhatIsStored(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		address, warning string
		revoked          []string
		want             []string
	}{
		"backup region":        {address: shopsim.ExportCountry, want: []string{"Home only"}},
		"address in no market": {address: "JP", revoked: []string{"read_markets"}, warning: "sold in JP", want: []string{"Home only"}},
		"address abroad":       {address: shopsim.ExportCountry, revoked: []string{"read_markets"}, warning: "sold in DE", want: []string{"Export only"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := shopsim.New(t, shopsim.Options{AddressCountry: each.address})
			shop.RevokeScopes(each.revoked...)
			var gids []string
			for title, countries := range map[string][]string{
				"Home only": {shopsim.ExportCountry}, "Export only": {shopsim.BackupCountry}, "Wholesale": {shopsim.BackupCountry, shopsim.ExportCountry},
			} {
				gids = append(gids, shop.CreateProduct(shopsim.Product{Title: title, NotSoldIn: countries}).GID())
			}
			m := synced(t, shop)
			assert.Equal(t, each.want, m.titles())
			m.refresh(gids...)
			assert.Equal(t, each.want, m.titles())
			assert.Contains(t, m.status("warnings"), each.warning)
		})
	}
}

func TestAShopWhoseMarketsHideNothingNeedsNoMarketScope(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.RevokeScopes("read_markets")
	_, ids := titled(shop, "Kept", "Wholesale")
	m := atRest(t, shop)
	m.delta()
	assert.Equal(t, "{}", m.status("warnings"))

	require.NoError(t, shop.UpdateProduct(ids[1], func(p *shopsim.Product) { p.NotSoldIn = []string{shopsim.BackupCountry} }))
	m.exec(`SELECT udl_resync('shop')`)
	m.wait(`SELECT array_agg(title) = '{Kept}' FROM shopify_products`)
}

func TestPublishedAtIsTheChannelsOwn(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shop.CreateProduct(shopsim.Product{Title: "Mug", HiddenFrom: shopsim.OnlineStore | shopsim.Headless})
	launch := func() *string {
		shop.Advance(24 * time.Hour)
		require.NoError(t, shop.UpdateProduct(product.ID, hideFrom(shopsim.OnlineStore|shopsim.Headless)))
		require.NoError(t, shop.UpdateProduct(product.ID, hideFrom(shopsim.OnlineStore)))
		return new(shop.Product(product.ID).PublishedAt(shopsim.Headless).Format(time.RFC3339))
	}
	first := launch()
	m := synced(t, shop)
	assert.Equal(t, first, m.product(product.GID()).PublishedAt)
	assert.Zero(t, shop.Reads(product.GID()), "the full sync needs no look-up for it")

	second := launch()
	m.refresh(product.GID())
	assert.NotEqual(t, first, second)
	assert.Equal(t, second, m.product(product.GID()).PublishedAt)
}

func TestAMirrorOfTheFirstFormatIsFilledInByItsNextPoll(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.CreateProduct(shopsim.Product{Title: "Gift card", HiddenFrom: shopsim.OnlineStore, Variants: []*shopsim.Variant{{Untracked: true}}})
	m := atRest(t, shop)
	want := m.documents()
	m.exec(`UPDATE nodes SET data = data - '{inventoryTracked,inventoryPolicy}'::text[] || '{"inventoryQuantity":-7}' WHERE data ? 'product'`)
	m.exec(`UPDATE nodes SET data = data || '{"publishedAt":null}' WHERE data ? 'variants'`)
	m.exec(`UPDATE source_state SET value = '{USD gid://shopify/Publication/2 true true true}' WHERE name = 'shop'`)
	m.exec(`DELETE FROM source_state WHERE name IN ('public_metafields', 'domain')`)

	m.exec(`SELECT udl_resync('shop')`)

	m.wait(`SELECT EXISTS (SELECT FROM nodes WHERE data ? 'inventoryTracked')`)
	m.settle()
	assert.Equal(t, want, m.documents())
}
