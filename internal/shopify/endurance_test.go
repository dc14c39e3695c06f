package shopify_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestPollsGoOnWhileAnExportRuns(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := atRest(t, shop)
	shop.HoldExports()
	m.exec(`SELECT udl_resync('shop', 'full')`)
	m.wait(`SELECT phase = 'exporting' FROM sync_status`)

	retitle(t, shop, product, "Edited")
	shop.Advance(overlapAndMore)
	polledFrom := shop.Now().Add(-time.Minute).UTC().Format(time.RFC3339)
	apptest.Eventually(t, func() error {
		// A step that is under way saves its own checkpoint over this one.
		m.exec(`UPDATE sources SET checkpoint = jsonb_set(checkpoint, '{pollAt}', '"2020-01-01T00:00:00Z"', false)`)
		if title := m.product(product.GID()).Title; title != "Edited" {
			return fmt.Errorf("the title is %q", title)
		}
		return nil
	})
	assert.Equal(t, "syncing", m.status("state"))

	shop.ReleaseExports()
	m.wait(`SELECT state = 'idle' FROM sync_status`)
	assert.Equal(t, "Edited", m.product(product.GID()).Title)
	assert.Greater(t, m.watermark(), polledFrom, "the next delta would list again all that changed during the export")
}

func TestFullSyncEndsWhenAScopeIsRevokedAfterItsExports(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shirt(shop, 1)
	m := synced(t, shop)
	shop.BeforeReply(func(request shopsim.Request) {
		if request.Operation == "StartExport" && len(shop.Exports()) == 2*exportsPerSync {
			shop.RevokeScopes("read_locations")
		}
	})

	m.exec(`SELECT udl_resync('shop', 'full')`)

	m.hurry(`SELECT count(*) = 0 FROM nodes WHERE type = 'ShopifyLocation'`)
	assert.Contains(t, m.status("warnings"), "read_locations")
}

func TestFailingSweepWarnsAndHoldsNothingBack(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	products, _ := titled(shop, "Old", "Untouched")
	m := atRest(t, shop)
	shop.Fail(shopsim.Fault{Times: shopsim.Forever, Match: func(r shopsim.Request) bool { return r.Operation == "ProductOutlines" }})
	retitle(t, shop, products[0], "Edited")

	m.delta()
	assert.ElementsMatch(t, []string{"Edited", "Untouched"}, m.texts(`SELECT title FROM shopify_products`))
	assert.Contains(t, m.status("warnings"), "the sweep of each product failed")

	shop.ClearFaults()
	m.delta()
	assert.Equal(t, "{}", m.status("warnings"))
}

func TestSweepOfLargeCollectionsIsSpreadOverPolls(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	var ids []shopsim.ID
	for i := range 501 {
		ids = append(ids, shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Draft ", i), Status: shopsim.Draft}).ID)
	}
	for i := range 50 {
		shop.CreateCollection(shopsim.Collection{Title: fmt.Sprint("Large ", i), Products: ids})
	}
	last := shop.CreateCollection(shopsim.Collection{Title: "Last"})
	_, member := titled(shop, "Member")
	m := atRest(t, shop)
	require.NoError(t, shop.UpdateCollection(last.ID, func(c *shopsim.Collection) { c.Products = member }, shopsim.Untraced))

	m.delta()
	assert.Empty(t, m.members(last))
	m.delta()
	assert.Equal(t, []string{"Member"}, m.members(last))
}

func TestWidelySharedFileIsNotOneLongLookup(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	chart := shop.CreateFile(shopsim.File{})
	for i := range 70 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Product ", i), Media: []shopsim.ID{chart.ID}})
	}
	m := atRest(t, shop)
	before := m.version()

	require.NoError(t, shop.UpdateFile(chart.ID, func(f *shopsim.File) { f.Alt = "Size chart" }))
	m.refresh(chart.GID())

	m.requireFaithful()
	assert.Greater(t, scalar[int](m.database, `SELECT count(*) FROM commits WHERE seq > $1`, before.Seq), 1)
}

func TestImageFinishesProcessingWithoutTheFilesScope(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.RevokeScopes("read_files")
	photo := shop.CreateFile(shopsim.File{Processing: true})
	product := shop.CreateProduct(shopsim.Product{Title: "Shirt", Media: []shopsim.ID{photo.ID}})
	m := atRest(t, shop)
	require.Nil(t, m.product(product.GID()).FeaturedImage)

	require.NoError(t, shop.UpdateFile(photo.ID, func(f *shopsim.File) { f.Processing = false }, shopsim.Untraced))
	m.delta()

	assert.NotNil(t, m.product(product.GID()).FeaturedImage)
}

func TestLookupAsksAboutTheShopOnlyWhenTheLastFullSyncSawAnother(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := atRest(t, shop)
	asked := func() bool {
		return slices.ContainsFunc(shop.Requests(), func(r shopsim.Request) bool { return r.Operation == "Shop" })
	}

	m.refresh(product.GID())
	assert.False(t, asked())

	m.exec(`UPDATE source_state SET value = 'as another instance found it' WHERE name = 'shop'`)
	m.refresh(product.GID())
	assert.True(t, asked())
}
