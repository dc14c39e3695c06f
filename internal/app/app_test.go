package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// serverWithShop configures a pulling source, "shop", and a pushed one, "notes".
func serverWithShop(shop *shopsim.Shop) string {
	return fmt.Sprintf(`
sources:
  notes: {type: push}
  shop: {type: shopify, store_domain: %s, api_url: %q, client_id: %s, client_secret: %s, publication: %s}
`, shop.Domain(), shop.URL(), shopsim.ClientID, shopsim.ClientSecret, shopsim.OnlineStore.Name())
}

func TestHealthyButNotReadyUntilTheFirstSyncEver(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.HoldExports()
	server := apptest.Start(t, serverWithShop(shop))

	assert.Equal(t, http.StatusOK, server.Get("/health").Status)
	assert.JSONEq(t, `{"status":"initializing","checks":{"database":true,"source:notes":true,"source:shop":false}}`, server.Get("/ready").Body)

	server.RestartWith(serverWithShop(shop) + "public: true\n")
	assert.Equal(t, http.StatusServiceUnavailable, server.Get("/ready").Status, "changing the settings is no first sync")

	shop.ReleaseExports()
	server.WaitReady()

	shop.Fail(shopsim.Fault{Status: http.StatusInternalServerError, Times: shopsim.Forever})
	server.Restart()
	assert.Equal(t, http.StatusOK, server.Get("/ready").Status, "a stored catalogue is served while the shop is down")
}

func TestServerOutlastsADatabaseOutage(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	mug := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	proxy := apptest.NewDatabaseProxy(t, pgtest.URL(t))
	server := apptest.StartOn(t, proxy.URL, serverWithShop(shop))
	server.WaitReady()
	shop.SendWebhooksTo(server.URL + "/_webhooks/shop/sync")
	shop.CaptureWebhooks(true)
	require.NoError(t, shop.UpdateProduct(mug.ID, func(p *shopsim.Product) { p.Title = "Cup" }))
	webhook := shop.TakeWebhooks()[0]
	deliver := func() int {
		status, err := shop.Deliver(t.Context(), webhook)
		require.NoError(t, err)
		return status
	}

	proxy.Cut()

	assert.Equal(t, http.StatusOK, server.Get("/health").Status)
	assert.JSONEq(t, `{"status":"unavailable","checks":{"database":false}}`, server.Get("/ready").Body)
	assert.Equal(t, http.StatusServiceUnavailable, deliver())
	assert.Equal(t, http.StatusServiceUnavailable, server.Admin(http.MethodGet, "/admin/status", "").Status)

	proxy.Restore()

	server.WaitReady()
	apptest.Eventually(t, func() error {
		if status := deliver(); status != http.StatusAccepted {
			return fmt.Errorf("the webhook gets %d", status)
		}
		return nil
	})
	server.WaitSQL("SELECT EXISTS (SELECT FROM shopify_products WHERE title = 'Cup')")
}

func TestAdminRoutesQueueWork(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	mug := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	server := apptest.Start(t, serverWithShop(shop)+"admin_listen: 127.0.0.1:0\n")
	server.WaitReady()

	for title, path := range map[string]string{"Cup": "refresh?id=" + mug.GID(), "Jug": "sync?full=true"} {
		require.NoError(t, shop.UpdateProduct(mug.ID, func(p *shopsim.Product) { p.Title = title }, shopsim.Silent, shopsim.Untraced))
		assert.Equal(t, http.StatusAccepted, server.Admin(http.MethodPost, "/admin/sources/shop/"+path, "").Status)
		server.WaitSQL("SELECT EXISTS (SELECT FROM shopify_products WHERE title = $1)", title)
	}
	for path, want := range map[string]int{
		"shop/sync": 202, "shop/sync?full=perhaps": 400, "shop/refresh": 400, "shop/refresh?id=mug": 400,
		"nope/sync": 404, "notes/sync": 409,
	} {
		assert.Equal(t, want, server.Admin(http.MethodPost, "/admin/sources/"+path, "").Status, path)
	}

	var status struct{ Sources []jobs.SourceStatus }
	require.NoError(t, json.Unmarshal([]byte(server.Admin(http.MethodGet, "/admin/status", "").Body), &status))
	require.Len(t, status.Sources, 2)
	assert.EqualValues(t, 1, status.Sources[1].Nodes["ShopifyProduct"])
	assert.Equal(t, http.StatusNotFound, server.Do(http.MethodGet, "/admin/status", "", apptest.Bearer(server.AdminToken)...).Status)
}
