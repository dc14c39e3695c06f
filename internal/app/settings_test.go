package app_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

const (
	titles     = `{ allShopifyProducts { title } }`
	onlyTheMug = `{"allShopifyProducts":[{"title":"Mug"}]}`
)

var discard = slog.New(slog.DiscardHandler)

// shopNamed is one line under sources, with any further keys.
func shopNamed(name string, shop *shopsim.Shop, more string) string {
	return fmt.Sprintf("  %s: {type: shopify, store_domain: %s, api_url: %q, admin_access_token: %s, publication: %s, %s}\n",
		name, shop.Domain(), shop.URL(), shopsim.AdminToken, shopsim.OnlineStore.Name(), more)
}

func shopWithAMugAndADraft(t *testing.T) *shopsim.Shop {
	shop := shopsim.New(t, shopsim.Options{})
	shop.CreateProduct(shopsim.Product{Title: "Mug"})
	shop.CreateProduct(shopsim.Product{Title: "Secret", Status: "DRAFT"})
	return shop
}

func configOn(t *testing.T, server *apptest.Server, yaml string) *config.Config {
	t.Helper()
	cfg, err := config.Parse([]byte(fmt.Sprintf("database_url: %q\n%s", server.DatabaseURL, yaml)), nil)
	require.NoError(t, err)
	return cfg
}

func TestACommandCannotChangeARunningServersSettings(t *testing.T) {
	t.Parallel()
	shop := shopWithAMugAndADraft(t)
	const top, pim = "read_token: r\nsources:\n", "  pim: {type: catalog, store_views: [default, de]}\n"
	server := apptest.Start(t, top+pim+shopNamed("shop", shop, "")+"history_ttl: 365d")
	server.WaitReady()
	command := func(yaml string) error {
		instance, err := app.OpenForCommand(t.Context(), configOn(t, server, yaml), discard)
		if err != nil {
			return err
		}
		return instance.Close()
	}

	preview := top + shopNamed("shop", shop, "include_unpublished: true")
	require.ErrorContains(t, command(preview), ": sources.shop.include_unpublished;")
	require.ErrorContains(t, app.Forget(t.Context(), configOn(t, server, preview), discard, "shop"), ": sources.shop.include_unpublished;")
	require.ErrorContains(t, command("sources: {pim: {type: catalog}, erp: {type: catalog}}"), ": sources.erp, sources.pim.store_views;")
	require.NoError(t, command("sources: {pim: {type: catalog, store_views: [de, default], token: another}}"))

	assert.Equal(t, http.StatusOK, server.Get("/ready").Status)
	assert.JSONEq(t, onlyTheMug, server.Query(titles))
	server.Stop()
	assert.NoError(t, command(preview))
	server.WaitSQL("SELECT ttl = '365 days' FROM history_settings")
}

func TestAnInstanceNeverServesWhatItsConfigForbidsAndTakesItsSettingsBack(t *testing.T) {
	t.Parallel()
	shop := shopWithAMugAndADraft(t)
	const top = "read_token: r\nsources:\n"
	production := apptest.Start(t, top+shopNamed("shop", shop, ""))
	production.WaitReady()

	preview := apptest.StartOn(t, production.DatabaseURL, top+shopNamed("shop", shop, "include_unpublished: true"))
	preview.WaitQuery(`{ shopifyProduct(handle: "secret") { title } }`, `{"shopifyProduct":{"title":"Secret"}}`)

	assert.Equal(t, "SOURCE_NOT_READY", production.GraphQL(titles, nil).Errors[0].Extensions.Code)
	assert.Equal(t, http.StatusServiceUnavailable, production.Get("/_sync").Status)
	assert.Contains(t, production.Get("/ready").Body, `"source:shop":false`)
	assert.Contains(t, production.Admin(http.MethodGet, "/admin/status", "").Body, `"superseded":["sources.shop.include_unpublished"]`)
	scraped := production.Admin(http.MethodGet, "/metrics", "").Body
	assert.Contains(t, scraped, "\nudl_instance_superseded 1\n")
	assert.Contains(t, scraped, "\nudl_source_ready{source=\"shop\"} 0\n")
	assert.Contains(t, preview.Admin(http.MethodGet, "/metrics", "").Body, "\nudl_instance_superseded 0\n")
	waitForLog(t, production, "superseded")

	preview.Stop()
	production.WaitQuery(titles, onlyTheMug)
	production.WaitReady()
}

func waitForLog(t *testing.T, server *apptest.Server, text string) {
	t.Helper()
	apptest.Eventually(t, func() error {
		if !strings.Contains(server.Log(), text) {
			return fmt.Errorf("the log lacks %q", text)
		}
		return nil
	})
}

func TestASourceThatAnotherInstanceAddsHoldsNothingUp(t *testing.T) {
	t.Parallel()
	shop, outlet := shopWithAMugAndADraft(t), shopsim.New(t, shopsim.Options{})
	outlet.HoldExports()
	both := "sources:\n" + shopNamed("shop", shop, "")
	first := apptest.Start(t, both+"  pim: {type: catalog, store_views: [default, de]}\n")
	first.WaitReady()

	second := apptest.StartOn(t, first.DatabaseURL, both+"  pim: {type: catalog}\n"+shopNamed("outlet", outlet, ""))
	assert.Equal(t, "SOURCE_NOT_READY", second.GraphQL(titles, nil).Errors[0].Extensions.Code)
	assert.JSONEq(t, onlyTheMug, first.Query(titles))
	assert.JSONEq(t, `{"status":"initializing","checks":{"database":true,"source:shop":true,"source:pim":false}}`, first.Get("/ready").Body,
		"its store view de has gone")

	second.Stop()
	first.WaitReady()
	first.WaitSQL("SELECT NOT EXISTS (SELECT FROM sources WHERE name = 'outlet')")
}

func TestAKilledServerIsWaitedForOneLeaseButNotJudgedJustAfterAnOutage(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "sources: {notes: {type: push}}")
	feedtest.Exec(t, server.DB, `
		WITH paused AS (UPDATE sources SET paused = true),
		     outage AS (UPDATE instances SET displaced = true, steady_since = now())
		INSERT INTO instances (id, host, settings, displaced, started_at, seen_at) VALUES ('killed', 'other', '{}', false, now(), now() - interval '1 hour')`)
	waitForLog(t, server, "superseded")

	feedtest.Exec(t, server.DB, `UPDATE instances SET steady_since = now() - interval '1 minute'`)
	server.WaitSQL("SELECT NOT paused FROM sources")
}

func TestARenamedSourceIsRefusedUntilTheOldNameIsForgotten(t *testing.T) {
	t.Parallel()
	shop := shopWithAMugAndADraft(t)
	server := apptest.Start(t, "sources:\n"+shopNamed("shop", shop, ""))
	server.WaitReady()
	server.Stop()
	renamed := "sources:\n" + shopNamed("store", shop, "")
	cfg := configOn(t, server, renamed)

	_, err := app.Open(t.Context(), cfg, discard)
	require.ErrorContains(t, err, "call it shop again, or run `udl forget shop`")
	var findings []source.Finding
	app.Check(t.Context(), cfg, discard, func(finding source.Finding) { findings = append(findings, finding) })
	require.ErrorContains(t, findings[0].Err, "run `udl forget shop`")

	require.NoError(t, app.Forget(t.Context(), cfg, discard, "shop"))
	server.RestartWith(renamed)
	server.WaitQuery(titles, onlyTheMug)
}

func TestAPublicServerNeverServesARemovedSourcesQuantities(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "sources:\n  pim: {type: catalog}\n"+shopNamed("shop", shopWithAMugAndADraft(t), ""))
	server.WaitReady()
	imported := server.Admin(http.MethodPost, "/import/pim/products", `[{"id":"1","sku":"JUG","modifiedAt":"2026-01-01T00:00:00Z","stock":{"quantity":4711}}]`)
	require.Contains(t, server.Get("/_sync?types=CatalogProduct").Body, "4711", imported.Body)
	server.Stop()
	public := configOn(t, server, "public: true")

	_, err := app.Open(t.Context(), public, discard)
	require.ErrorContains(t, err, "source shop holds exact stock quantities")

	require.NoError(t, app.Forget(t.Context(), public, discard, "shop"))
	server.RestartWith("public: true")
	exported := server.Get("/_sync?types=CatalogProduct").Body
	assert.Contains(t, exported, "JUG")
	assert.NotContains(t, exported, `"quantity": 4711`)
	assert.NotContains(t, exported, `"quantity":4711`)
}
