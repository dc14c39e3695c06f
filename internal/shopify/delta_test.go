package shopify_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

// overlapAndMore puts earlier edits out of a delta's reach.
const overlapAndMore = time.Hour

// atRest returns a mirror whose next delta has nothing to find.
func atRest(t *testing.T, shop *shopsim.Shop) mirror {
	shop.Advance(overlapAndMore)
	m := synced(t, shop)
	shop.ResetLog()
	return m
}

func (d database) watermark() string {
	return scalar[string](d, `SELECT value FROM source_state WHERE name = 'watermark'`)
}

func TestDeltaOfAnUnchangedShopLooksNothingUp(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 40)
	m := atRest(t, shop)
	m.delta()
	assert.Empty(t, operations(shop, "Products", "ProductsByID", "ProductOutlinesByID", "CollectionsByID", "FilesByID", "LocationsByID"))
	assert.False(t, slices.ContainsFunc(shop.Requests(), func(r shopsim.Request) bool { return r.Code != "" }))
}

func TestDeltaRemovesAVariantThatLeftNoTrace(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	variants := sizes(3)
	variants[1].Metafields = []shopsim.Metafield{{Key: "fit", Value: "slim"}}
	product := shop.CreateProduct(shopsim.Product{Title: "Shirt", Options: []string{"Size"}, Variants: variants})
	m := atRest(t, shop)

	require.NoError(t, shop.DeleteVariant(product.Variants[1].ID, shopsim.Silent, shopsim.Untraced))
	m.delta()

	remaining := []string{product.Variants[0].GID(), product.Variants[2].GID()}
	assert.ElementsMatch(t, remaining, m.texts(`SELECT shopify_id FROM shopify_variants`))
	assert.ElementsMatch(t, remaining, m.texts(`SELECT variant_id FROM shopify_inventory`))
	assert.Empty(t, m.texts(`SELECT key FROM shopify_metafields`))
}

func TestDeltaKeepsTheTimeOfDayOnShopifysClock(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	at := func(hour int) { shop.SetTime(time.Date(2031, 3, 4, hour, 0, 0, 0, time.UTC)) }
	at(9)
	products, _ := titled(shop, "Morning", "Afternoon")
	at(14)
	m := synced(t, shop)
	at(15)
	retitle(t, shop, products[1], "Edited")
	at(16)

	m.delta()

	assert.Equal(t, "Edited", m.product(products[1].GID()).Title)
	assert.Equal(t, []int{0, 1}, []int{shop.Reads(products[0].GID()), shop.Reads(products[1].GID())})
	assert.Contains(t, m.watermark(), "2031-03-04T16:0")
}

func TestOverlapFindsWhatSearchShowedLateAndReadsItOnce(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := atRest(t, shop)
	shop.SetSearchLag(2 * time.Minute)
	retitle(t, shop, product, "Edited")
	shop.Advance(time.Minute)
	m.delta()
	require.Equal(t, "Shirt", m.product(product.GID()).Title)

	shop.Advance(90 * time.Second)
	m.delta()
	m.delta()

	assert.Equal(t, "Edited", m.product(product.GID()).Title)
	assert.Equal(t, 1, shop.Reads(product.GID()))
}

func TestDeltaFindsEachKindOfChange(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	photo, manual := shop.CreateFile(shopsim.File{}), shop.CreateFile(shopsim.File{Kind: shopsim.GenericFile})
	unused := shop.CreateFile(shopsim.File{})
	var p []*shopsim.Product
	for range 7 {
		p = append(p, shirt(shop, 2))
	}
	for _, title := range []string{"Shares a photo", "Shares it too"} {
		shop.CreateProduct(shopsim.Product{
			Title: title, Media: []shopsim.ID{photo.ID},
			Metafields: []shopsim.Metafield{{Key: "manual", Type: "file_reference", Value: manual.GID()}},
		})
	}
	onSale := shop.CreateCollection(shopsim.Collection{Title: "Sale", Rule: shopsim.Rule{Tag: "sale"}})
	doomed, closing := shop.CreateCollection(shopsim.Collection{Title: "Old"}), shop.CreateCollection(shopsim.Collection{Title: "Closing"})
	m := atRest(t, shop)

	describe := func(f *shopsim.File) { f.Alt = "Described" }
	warehouse := shop.CreateLocation(shopsim.Location{Name: "Warehouse"})
	for _, err := range []error{
		shop.UpdateVariant(p[0].Variants[0].ID, func(v *shopsim.Variant) { v.Price = "1.00" }),
		shop.UpdateVariant(p[1].Variants[0].ID, func(v *shopsim.Variant) { v.Grams = 250 }),
		shop.UpdateVariant(p[2].Variants[1].ID, func(v *shopsim.Variant) { v.HiddenFrom = shopsim.Headless }),
		shop.SetStock(p[3].Variants[0].ID, warehouse.ID, 9),
		shop.UpdateProduct(p[4].ID, func(p *shopsim.Product) { p.HiddenFrom = shopsim.Headless }),
		shop.UpdateProduct(p[5].ID, func(p *shopsim.Product) { p.Tags = []string{"sale"} }, shopsim.Untraced),
		shop.DeleteProduct(p[6].ID),
		shop.DeleteCollection(doomed.ID),
		shop.UpdateCollection(closing.ID, func(c *shopsim.Collection) { c.HiddenFrom = shopsim.Headless }),
		shop.UpdateFile(photo.ID, describe), shop.UpdateFile(manual.ID, describe), shop.UpdateFile(unused.ID, describe),
		shop.UpdateLocation(shop.Locations()[1].ID, func(l *shopsim.Location) { l.Name = "Renamed" }),
	} {
		require.NoError(t, err)
	}
	m.delta()

	assert.Equal(t, []string{"Shirt"}, m.members(onSale), "no timestamp moved, so only the sweep can have found it")
	assert.NotNil(t, m.variant(p[1].Variants[0].GID()).Weight)
	assert.Equal(t, "Renamed", document[shopdoc.Location](m.database, shop.Locations()[1].GID()).Name)
	assert.Equal(t, []string{"Described", "Described"}, m.texts(
		`SELECT data #>> '{featuredImage,altText}' FROM nodes WHERE data -> 'featuredImage' <> 'null'`))
	assert.Zero(t, shop.Reads(unused.GID()))
	m.refresh(p[5].GID())
	m.requireFaithful()
}

func TestFailedPageHoldsTheWatermarkAndIsRetried(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	for i := range 260 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Product ", i)})
	}
	m := atRest(t, shop)
	for _, product := range shop.Products() {
		retitle(t, shop, product, "Edited")
	}
	shop.Advance(overlapAndMore)
	version, watermark := m.version(), m.watermark()
	shop.Fail(shopsim.Fault{Times: shopsim.Forever, Match: func(request shopsim.Request) bool {
		return request.Operation == "ChangedProducts" && request.Variables["after"] != nil
	}})

	m.exec(`SELECT udl_resync('shop')`)
	m.wait(`SELECT state = 'failing' FROM sync_status`)
	assert.Contains(t, m.status("last_error"), "INTERNAL_SERVER_ERROR")
	assert.Equal(t, version, m.version())
	assert.Equal(t, watermark, m.watermark())

	shop.ClearFaults()
	m.hurry(`SELECT bool_and(title = 'Edited') FROM shopify_products`)
	assert.Greater(t, m.watermark(), watermark)
	assert.Less(t, len(operations(shop, "Products", "ProductsByID")), 30, "260 products should be read in pages")
}

func TestAnotherServedVersionGivesAWarningUntilItEnds(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	m := synced(t, shop)

	shop.ServeVersion("2027-01")
	m.delta()
	assert.Contains(t, m.status("warnings"), "2027-01 in place of 2026-10")

	shop.ServeVersion(shopsim.APIVersion)
	m.delta()
	assert.Equal(t, "{}", m.status("warnings"))
}

func TestVeryLargeDeltaBecomesAFullSync(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	m := atRest(t, shop)
	for i := range 2100 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Draft ", i), Status: shopsim.Draft})
	}
	shirt(shop, 1)

	m.exec(`SELECT udl_resync('shop')`)
	m.wait(`SELECT count(*) = 1 FROM shopify_products`)

	assert.Len(t, shop.Exports(), 2*exportsPerSync)
	assert.Empty(t, shop.Requests("nodes"))
}

func TestSweepOfALargeShopGoesOnWhereTheLastDeltaStopped(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	_, ids := titled(shop, "Member")
	var last *shopsim.Collection
	for i := range 1010 {
		last = shop.CreateCollection(shopsim.Collection{Title: fmt.Sprint("Collection ", i)})
	}
	m := atRest(t, shop)
	require.NoError(t, shop.UpdateCollection(last.ID, func(c *shopsim.Collection) { c.Products = ids }, shopsim.Untraced))

	m.delta()
	assert.Empty(t, m.members(last))
	m.delta()
	assert.Equal(t, []string{"Member"}, m.members(last))
}

func TestPagesThatTimeOutAreReadInSmallerOnes(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]shopsim.Fault{"in the body": {Code: "TIMEOUT"}, "at the gateway": {Status: http.StatusGatewayTimeout}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			products, _ := titled(shop, "A", "B", "C")
			m := atRest(t, shop)
			fault.Times, fault.Match = shopsim.Forever, func(r shopsim.Request) bool {
				ids, _ := r.Variables["ids"].([]any)
				return len(ids) > 1 || r.Operation == "ChangedProducts" && fmt.Sprint(r.Variables["first"]) == "250"
			}
			shop.Fail(fault)
			for _, product := range products {
				retitle(t, shop, product, "Edited")
			}

			m.delta()

			m.requireFaithful()
			assert.Len(t, operations(shop, "ChangedProducts"), 2, "the same page is not tried twice")
		})
	}
}
