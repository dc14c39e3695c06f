package http_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestTheConsoleShowsDataOnlyForTheAdminToken(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "read_token: a-token-for-reading\nsources: {pim: {type: catalog}}")
	imported := server.Admin(http.MethodPost, "/import/pim/products", `{"id":1,"modifiedAt":"2026-01-01T00:00:00Z","sku":"mug","name":"Mug"}`)
	require.Equal(t, http.StatusOK, imported.Status)

	for _, path := range []string{"/", "/console/main.js"} {
		page := server.Get(path)
		assert.Equal(t, http.StatusOK, page.Status, path)
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "script-src 'self';")
	}
	for path, method := range map[string]string{
		"/admin/changes": http.MethodGet, "/admin/origins": http.MethodGet, "/admin/graphql": http.MethodPost, "/admin/sources": http.MethodGet,
		"/admin/timings": http.MethodGet, "/admin/syncs/1": http.MethodGet, "/admin/outbound/deliveries/1": http.MethodGet,
	} {
		assert.Equal(t, http.StatusUnauthorized, server.Do(method, path, "", apptest.Bearer("a-token-for-reading")...).Status, path)
	}

	type change struct{ Event, NodeType, Label string }
	var shown struct {
		Changes []change
		Origins []catalog.Origin
	}
	for _, path := range []string{"/admin/changes", "/admin/origins?storeView=default&sku=mug"} {
		require.NoError(t, json.Unmarshal([]byte(server.Admin(http.MethodGet, path, "").Body), &shown))
	}
	assert.Equal(t, []change{{"created", "CatalogProduct", "Mug · mug · default"}}, shown.Changes)
	require.NotEmpty(t, shown.Origins)
	assert.Equal(t, "pim", shown.Origins[0].Source)
	assert.Equal(t, http.StatusNotFound, server.Admin(http.MethodGet, "/admin/origins?storeView=default&sku=none", "").Status)
}

func startWithShop(t *testing.T) (*apptest.Server, *shopsim.Shop) {
	t.Helper()
	shop, err := shopsim.Start(shopsim.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, shop.Close()) })
	shop.CreateProduct(shopsim.Product{Title: "Mug"})
	server := apptest.Start(t, fmt.Sprintf("sources: {shop: {type: shopify, store_domain: %q, api_url: %q, client_id: %q, client_secret: %q, publication: %q}}",
		shop.Domain(), shop.URL(), shopsim.ClientID, shopsim.ClientSecret, shopsim.OnlineStore.Name()))
	server.WaitReady()
	return server, shop
}

func TestSyncsAndWebhooksAreTimed(t *testing.T) {
	t.Parallel()
	server, shop := startWithShop(t)
	shop.SendWebhooksTo(server.URL + "/_webhooks/shop/sync")
	shop.CreateProduct(shopsim.Product{Title: "Jug"})
	server.WaitSQL("SELECT count(*) > 0 FROM sync_timings WHERE kind = 'webhook'")

	var queued struct{ JobID int64 }
	require.NoError(t, json.Unmarshal([]byte(server.Admin(http.MethodPost, "/admin/sources/shop/sync", "").Body), &queued))
	server.WaitSQL("SELECT state = 'done' FROM sync_jobs WHERE id = $1", queued.JobID)
	assert.JSONEq(t, `{"state":"done","error":""}`, server.Admin(http.MethodGet, fmt.Sprint("/admin/syncs/", queued.JobID), "").Body)
	assert.Equal(t, http.StatusNotFound, server.Admin(http.MethodGet, "/admin/syncs/0", "").Status)
	server.WaitSQL("SELECT count(DISTINCT kind) = 3 AND bool_and(slowest_seconds > 0) FROM sync_timings")

	// Two minutes of one step, which is 24 minutes long in a day's chart.
	_, err := server.DB.Exec(t.Context(), `INSERT INTO sync_timings
		SELECT 'shop', 'delta', date_bin('24 min', now() - interval '3h', 'epoch') + make_interval(mins => n), n, 3 * n * n, 4 * n FROM generate_series(1, 2) n`)
	require.NoError(t, err)
	earliest := func(since string) jobs.Timing {
		var reply jobs.Timings
		require.NoError(t, json.Unmarshal([]byte(server.Admin(http.MethodGet, "/admin/timings?since="+since, "").Body), &reply))
		return reply.Timings[0]
	}
	day := earliest("1d")
	assert.Equal(t, jobs.Timing{Source: "shop", Kind: "delta", At: day.At, Count: 3, MeanSeconds: 5, SlowestSeconds: 8}, day)
	assert.True(t, earliest("1h").At.After(day.At))
	assert.Equal(t, http.StatusBadRequest, server.Admin(http.MethodGet, "/admin/timings?since=soon", "").Status)
}

func TestTheExplorerOpensWithAQueryThatFitsTheSources(t *testing.T) {
	t.Parallel()
	shopify, _ := startWithShop(t)
	pim := apptest.Start(t, "sources: {pim: {type: catalog}}")
	pim.Admin(http.MethodPost, "/import/pim/products", `{"id":1,"modifiedAt":"2026-01-01T00:00:00Z","sku":"mug","name":"Mug"}`)
	for server, want := range map[*apptest.Server]string{shopify: `"title":"Mug"`, pim: `"name":"Mug"`, apptest.Start(t, "sources: {notes: {type: push}}"): "allNodes"} {
		starter := regexp.MustCompile("defaultQuery = `([^`]*)`").FindStringSubmatch(server.Get("/graphiql").Body)[1]
		assert.Contains(t, server.Query(starter), want)
	}
}
