package metrics_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func waitForSamples(t *testing.T, server *apptest.Server, patterns ...string) (scraped string) {
	t.Helper()
	apptest.Eventually(t, func() error {
		scraped = server.Admin(http.MethodGet, "/metrics", "").Body
		for _, pattern := range patterns {
			if !regexp.MustCompile(`(?m)^` + pattern + `$`).MatchString(scraped) {
				return fmt.Errorf("no sample matches %s", pattern)
			}
		}
		return nil
	})
	return scraped
}

func TestMetricsFollowAnEditFromWebhookToDelivery(t *testing.T) {
	t.Parallel()
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(target.Close)
	shop := shopsim.New(t, shopsim.Options{})
	mug := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	server := apptest.Start(t, feedtest.ShopYAML(shop)+"\nremote: {webhooks: {trigger: [{url: '"+target.URL+"/secret-path', debounce: 10ms}]}}")
	server.WaitReady()
	shop.SendWebhooksTo(server.URL + "/_webhooks/shop/sync")

	shop.Fail(shopsim.Fault{Status: http.StatusTooManyRequests, Times: 1})
	require.NoError(t, shop.UpdateProduct(mug.ID, func(p *shopsim.Product) { p.Title = "Cup" }))
	for range 2 {
		server.WaitQuery(`{ allShopifyProducts { title } }`, `{"allShopifyProducts":[{"title":"Cup"}]}`)
	}
	server.Get("/made-up-path")

	scraped := waitForSamples(t, server,
		`udl_database_up 1`,
		`udl_source_ready\{source="shop"\} 1`,
		`udl_sync_age_seconds\{source="shop"\} .+`,
		`udl_pending_keys\{source="shop"\} 0`,
		`udl_syncs_total\{kind="full",outcome="success",source="shop"\} 1`,
		`udl_webhook_visible_seconds_count\{source="shop"\} [1-9]`,
		`udl_upstream_throttled_seconds_total\{source="shop"\} .*[1-9].*`,
		`udl_cache_hits_total\{cache="responses"\} [1-9]\d*`,
		`udl_http_request_duration_seconds_count\{route="/graphql",status="200"\} \d+`,
		`udl_outbound_deliveries_total\{outcome="failure",target=".+"\} \d+`,
		`udl_outbound_failures\{target=".+"\} [1-9]`,
		`udl_feed_clients 0`,
	)
	assert.NotContains(t, scraped, "secret-path")
	assert.NotContains(t, scraped, "made-up-path")
	assert.Equal(t, http.StatusUnauthorized, server.Get("/metrics").Status)
}

func TestMetricsAnswerWhilePostgresIsDown(t *testing.T) {
	t.Parallel()
	database := apptest.NewDatabaseProxy(t, pgtest.URL(t))
	server := apptest.StartOn(t, database.URL, "sources: {}")
	require.NotEmpty(t, waitForSamples(t, server, `udl_database_up 1`))
	database.Cut()
	waitForSamples(t, server, `udl_database_up 0`, `go_goroutines \d+`)
	database.Restore()
}

func TestUnpublishingEverythingAndHoldingTheLockSetOffTheirAlerts(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	mug := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	server := apptest.Start(t, feedtest.ShopYAML(shop))
	server.WaitReady()
	shop.SendWebhooksTo(server.URL + "/_webhooks/shop/sync")
	waitForSamples(t, server, `udl_mass_change\{source="shop"\} 0`, `udl_writes_blocked\{source="shop"\} 0`)

	require.NoError(t, shop.UpdateProduct(mug.ID, func(p *shopsim.Product) { p.Status = shopsim.Draft }))
	waitForSamples(t, server, `udl_mass_change\{source="shop"\} 1`)
	require.NoError(t, pgx.BeginFunc(t.Context(), server.DB, func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), `SELECT udl_lock_numbering()`)
		waitForSamples(t, server, `udl_writes_blocked\{source="shop"\} 1`)
		return err
	}))
}
