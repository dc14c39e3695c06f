package shopify_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func install(t testing.TB, shop *shopsim.Shop, yaml string) (*apptest.Installation, database) {
	url := pgtest.URL(t)
	return apptest.Install(t, url, yaml), database{t, pgtest.Connect(t, url), shop}
}

// stall blocks the shop's replies to the operations until release, and signals the first.
func stall(t *testing.T, shop *shopsim.Shop, operations ...string) (reached <-chan struct{}, release func()) {
	arrived, signal := context.WithCancel(t.Context())
	released, release := context.WithCancel(t.Context())
	shop.BeforeReply(func(request shopsim.Request) {
		if slices.Contains(operations, request.Operation) {
			signal()
			<-released.Done()
		}
	})
	t.Cleanup(signal)
	return arrived.Done(), release
}

func TestKillInMidSyncEndsWithTheSameMirrorFromTheSameExports(t *testing.T) {
	t.Parallel()
	// Locations are read once the exports have been downloaded and staged.
	for _, operation := range []string{"StartExport", "PollExport", "Locations"} {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			shop := generatedShop(t, 30)
			installed, stored := install(t, shop, sourceYAML(shop, adminKeys))
			reached, release := stall(t, shop, operation)
			server := installed.Serve()
			<-reached
			server.Kill()
			release()
			assert.Empty(t, stored.documents(), "half a catalogue")

			installed.Serve()
			installed.WaitReady()

			assert.Len(t, shop.Exports(), exportsPerSync)
			assert.Equal(t, synced(t, shop).documents(), stored.documents())
		})
	}
}

func TestKillStraightAfterAcknowledgementsLosesNone(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	for i := range 200 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Product ", i)})
	}
	installed, stored := install(t, shop, sourceYAML(shop, adminKeys))
	server := installed.Serve()
	installed.WaitReady()
	shop.SendWebhooksTo(installed.URL + "/_webhooks/shop/sync")
	_, release := stall(t, shop, "Shop", "Products", "ProductsByID")

	// Untraced edits leave a delta nothing to find, so only the acknowledged keys can bring them.
	for _, product := range shop.Products() {
		retitle(t, shop, product, "Edited", shopsim.Silent, shopsim.Untraced)
		require.Equal(t, http.StatusAccepted, stored.deliver(aboutProduct(shop, "products/update", product)))
	}
	server.Kill()
	require.Empty(t, stored.texts(`SELECT title FROM shopify_products WHERE title = 'Edited'`))
	release()

	installed.Serve()
	stored.wait(`SELECT count(*) = 200 FROM shopify_products WHERE title = 'Edited'`)
}
