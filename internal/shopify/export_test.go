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

// exportsPerSync counts those of products, variants, collections and files.
const exportsPerSync = 4

func countExports(shop *shopsim.Shop, matches func(shopsim.Export) bool) int {
	return len(slices.DeleteFunc(shop.Exports(), func(each shopsim.Export) bool { return !matches(each) }))
}

func running(each shopsim.Export) bool { return each.Status == shopsim.ExportRunning && !each.Foreign }

func cancelled(each shopsim.Export) bool {
	return each.Status == shopsim.ExportCanceled || each.Status == shopsim.ExportCanceling
}

func awaitExports(t testing.TB, shop *shopsim.Shop, want int, matches func(shopsim.Export) bool) {
	t.Helper()
	apptest.Eventually(t, func() error {
		if got := countExports(shop, matches); got != want {
			return fmt.Errorf("%d exports match, want %d", got, want)
		}
		return nil
	})
}

func TestSyncWaitsForForeignExportsAndStartsAgainWhenItsOwnAreCancelled(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 5)
	shop.StartForeignExports(5)
	shop.HoldExports()
	m := startAdmin(t, shop)

	m.wait(`SELECT phase LIKE 'waiting for a free%' FROM sync_status`)
	assert.Equal(t, 5, countExports(shop, shopsim.Export.Active))
	assert.Empty(t, shop.Requests("bulkOperationCancel"))

	shop.FinishForeignExports()
	awaitExports(t, shop, exportsPerSync, running)
	require.Equal(t, exportsPerSync, shop.CancelExports())
	shop.ReleaseExports()

	m.ready().requireFaithful()
	assert.Empty(t, shop.Requests("bulkOperationCancel"))
}

func TestSpoiltExportDeletesNothing(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]shopsim.ExportFault{
		"failed with a partial file": {Root: "products", ErrorCode: "INTERNAL_SERVER_ERROR"},
		"cut at the end of a line":   {Root: "productVariants", ShortDownloads: 5},
		"connection lost once":       {Root: "collections", BrokenDownloads: 1},
		"no finish webhook":          {NoWebhook: true, Times: exportsPerSync},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := generatedShop(t, 20)
			m := synced(t, shop).listening()
			version := m.version()

			shop.FailExports(fault)
			m.reconcile()

			assert.Equal(t, version, m.version())
			repeats := len(shop.Exports()) - 2*exportsPerSync
			assert.Equal(t, fault.ErrorCode != "" || fault.ShortDownloads > 0, repeats == 1, "%d exports were repeated", repeats)
		})
	}
}

func TestExportThatKeepsFailingIsReportedWhileTheMirrorIsServed(t *testing.T) {
	t.Parallel()
	for code, message := range map[string]string{"INTERNAL_SERVER_ERROR": "FAILED INTERNAL_SERVER_ERROR", "ACCESS_DENIED": "access scopes"} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			shop := generatedShop(t, 5)
			m := synced(t, shop)
			version := m.version()

			shop.FailExports(shopsim.ExportFault{Root: "products", ErrorCode: code, Times: shopsim.Forever})
			m.exec(`SELECT udl_resync('shop', 'full')`)
			m.wait(`SELECT state = 'failing' AND ready FROM sync_status`)
			assert.Contains(t, m.status("last_error"), message)

			shop.ClearFaults()
			m.hurry(`SELECT state = 'idle' FROM sync_status`)
			assert.Equal(t, version, m.version())
		})
	}
}

func TestExportsThatExpireWhileTheServerIsDownAreRunAgain(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 5)
	shop.HoldExports()
	m := startAdmin(t, shop)
	awaitExports(t, shop, exportsPerSync, running)
	m.Stop()
	shop.ReleaseExports()
	awaitExports(t, shop, 0, shopsim.Export.Active)
	shop.Advance(8 * 24 * time.Hour)

	m.Restart()
	m.hurry(`SELECT ready FROM sync_status`)

	m.requireFaithful()
	assert.Greater(t, len(shop.Exports()), exportsPerSync)
}

func TestExportThatTimesOutIsSplitByID(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 30)
	shop.TimeOutExportsAbove(25)
	m := synced(t, shop)

	m.requireFaithful()
	assert.Positive(t, countExports(shop, func(each shopsim.Export) bool { return each.ErrorCode == "TIMEOUT" }))
}

func TestExportsStartedJustBeforeACrashAreAdopted(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 5)
	shop.HoldExports()
	m := startAdmin(t, shop)
	awaitExports(t, shop, exportsPerSync, running)
	m.Stop()

	m.exec(`UPDATE sources SET checkpoint = NULL`)
	shop.ReleaseExports()
	m.Restart()

	m.ready().requireFaithful()
	assert.Len(t, shop.Exports(), exportsPerSync)
}

func TestExportsOfAnAbandonedRunAreCancelledAndNoOthers(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 5)
	shop.StartForeignExports(1)
	shop.HoldExports()
	m := startWith(t, shop, sourceYAML(shop, "admin_access_token: "+shopsim.AdminToken, "publication: Online Store"))
	awaitExports(t, shop, exportsPerSync, running)

	m.RestartWith(sourceYAML(shop, adminKeys))
	awaitExports(t, shop, exportsPerSync, cancelled)
	shop.ReleaseExports()

	m.wait(`SELECT ready FROM sync_status`)
	m.requireFaithful()
	assert.Equal(t, 1, countExports(shop, func(each shopsim.Export) bool { return each.Foreign && each.Active() }))
}

func TestRunningExportNeitherRollsBackNorRevives(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	products, ids := titled(shop, "Edited", "Unpublished", "Deleted")
	collection := shop.CreateCollection(shopsim.Collection{Title: "All", Products: ids})
	m := synced(t, shop).listening()
	shop.HoldExports()
	m.exec(`SELECT udl_resync('shop', 'full')`)
	awaitExports(t, shop, exportsPerSync, running)

	retitle(t, shop, products[0], "Newer")
	require.NoError(t, shop.UpdateProduct(ids[1], func(p *shopsim.Product) { p.Status = shopsim.Draft }))
	require.NoError(t, shop.DeleteProduct(ids[2]))
	shop.CreateProduct(shopsim.Product{Title: "Created"})
	m.settle()
	require.Equal(t, []string{"Newer"}, m.members(collection))
	version := m.version()

	shop.ReleaseExports()
	m.wait(`SELECT state = 'idle' AND pending_keys = 0 FROM sync_status`)
	assert.Equal(t, version, m.version(), "not even for a moment")
	m.requireFaithful()
}

func TestProductsOnWhichTheExportsDisagreeAreReadAgain(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	grown, doomed := shirt(shop, 2), shirt(shop, 1)
	edited := false
	// Variants are exported first, so this falls between them and their products.
	shop.BeforeReply(func(request shopsim.Request) {
		if request.Operation == "StartExport" && !edited {
			edited = true
			assert.NoError(t, shop.UpdateProduct(grown.ID, func(p *shopsim.Product) { p.Variants = sizes(3) }))
			assert.NoError(t, shop.DeleteProduct(doomed.ID))
			shirt(shop, 2)
		}
	})
	m := startAdmin(t, shop)

	m.WaitReady()
	m.requireFaithful()
}
