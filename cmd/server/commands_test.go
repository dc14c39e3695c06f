package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// udl runs a command in this process, on the udl.yaml in dir.
func udl(t *testing.T, dir string, args ...string) apptest.Outcome {
	t.Helper()
	var stdout, stderr apptest.Output
	code := run(t.Context(), append([]string{"--config", filepath.Join(dir, "udl.yaml")}, args...), &stdout, &stderr)
	return apptest.Outcome{Code: code, Stdout: stdout.String(), Stderr: stderr.String()}
}

// succeeds returns the output of a command that must exit with 0.
func succeeds(t *testing.T, outcome apptest.Outcome) string {
	t.Helper()
	require.Zero(t, outcome.Code, "%s%s", outcome.Stdout, outcome.Stderr)
	return outcome.Stdout
}

func fails(t *testing.T, outcome apptest.Outcome, message string) {
	t.Helper()
	assert.NotZero(t, outcome.Code)
	assert.Contains(t, outcome.Stdout+outcome.Stderr, message)
}

func shopConfig(shop *shopsim.Shop) string {
	return fmt.Sprintf("sources:\n  shop: {type: shopify, store_domain: %s, api_url: %q, admin_access_token: %s, publication: %s}\n",
		shop.Domain(), shop.URL(), shopsim.AdminToken, shopsim.OnlineStore.Name())
}

func TestHelpVersionAndMistakes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var help strings.Builder
	assert.Zero(t, run(t.Context(), nil, &help, &help))
	assert.Contains(t, help.String(), "Migrate, sync and serve.")
	assert.Contains(t, succeeds(t, udl(t, dir, "demo", "--help")), "--csv=FILE")
	assert.Regexp(t, `^udl \S+ go`, succeeds(t, udl(t, dir, "version")))

	fails(t, udl(t, dir, "serv"), `did you mean "serve"`)
	fails(t, udl(t, dir, "serve"), "create it with `udl init`")
	fails(t, udl(t, dir, "demo", "--products", "3", "--csv", "a.csv"), "can't be used together")
	fails(t, udl(t, dir, "demo", "--products=-1"), "--products must be between")
}

func TestInitWritesAWorkingConfigurationOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()

	assert.Contains(t, succeeds(t, udl(t, dir, "init")), "udl check")
	tokens, err := os.ReadFile(filepath.Join(dir, ".env"))
	require.NoError(t, err)
	fails(t, udl(t, dir, "init"), "already exists")

	again, err := os.ReadFile(filepath.Join(dir, ".env"))
	require.NoError(t, err)
	assert.Equal(t, tokens, again)
	check := apptest.Command(t, dir, "check")
	check.Env = append(check.Env, "DATABASE_URL="+pgtest.EmptyURL(t))
	assert.Regexp(t, `ok +database: Postgres \d+.*\nwarn +sources: none`, succeeds(t, apptest.Run(t, check)))
}

func TestSyncStatusAndForgetWithoutAServer(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	mug := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	dir := apptest.Install(t, pgtest.EmptyURL(t), shopConfig(shop)).Dir
	titles := func() string {
		return succeeds(t, udl(t, dir, "psql", "-XAt", "-c", "SELECT title FROM shopify_products"))
	}

	assert.Contains(t, succeeds(t, udl(t, dir, "status")), "No source is stored yet")
	assert.Contains(t, succeeds(t, udl(t, dir, "sync")), "1 ShopifyProduct, 1 ShopifyProductVariant")
	assert.Equal(t, "Mug\n", titles())

	require.NoError(t, shop.UpdateProduct(mug.ID, func(p *shopsim.Product) { p.Title = "Cup" }, shopsim.Silent, shopsim.Untraced))
	succeeds(t, udl(t, dir, "sync", "shop", "--full"))
	assert.Equal(t, "Cup\n", titles())
	fails(t, udl(t, dir, "sync", "shpo"), `unknown source "shpo"; the sources are: shop`)

	assert.Regexp(t, `^shop \(shopify\): idle\n +nodes .*\n +last sync +\S+ ago`, succeeds(t, udl(t, dir, "status")))
	var status struct{ Sources []jobs.SourceStatus }
	require.NoError(t, json.Unmarshal([]byte(succeeds(t, udl(t, dir, "status", "--json"))), &status))
	assert.True(t, status.Sources[0].Ready)

	fails(t, udl(t, dir, "forget", "shpo"), "unknown source")
	assert.Contains(t, succeeds(t, udl(t, dir, "forget", "shop")), "It is still in")
	assert.Empty(t, titles())
}

func TestSyncBesideARunningServer(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	server := apptest.Start(t, shopConfig(shop))
	server.WaitReady()
	shop.CreateProduct(shopsim.Product{Title: "Mug"}, shopsim.Silent)

	succeeds(t, udl(t, apptest.Install(t, server.DatabaseURL, shopConfig(shop)).Dir, "sync"))

	assert.JSONEq(t, `{"allShopifyProducts":[{"title":"Mug"}]}`, server.Query("{ allShopifyProducts { title } }"))
}

func TestCheckNamesWhatIsWrongAndChangesNothing(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	databaseURL := pgtest.EmptyURL(t)
	check := func(databaseURL, yaml string) apptest.Outcome {
		return udl(t, apptest.Install(t, databaseURL, yaml).Dir, "check")
	}

	assert.NotContains(t, succeeds(t, check(databaseURL, shopConfig(shop)+"  old: {type: push, paused: true}\n")), "FAIL")
	var tables int
	require.NoError(t, pgtest.Connect(t, databaseURL).QueryRow(t.Context(), "SELECT count(*) FROM pg_stat_user_tables").Scan(&tables))
	assert.Zero(t, tables)

	badToken := check(databaseURL, strings.Replace(shopConfig(shop), shopsim.AdminToken, "hunter2", 1))
	fails(t, badToken, "FAIL  shop, ")
	badPassword := check(strings.Replace(databaseURL, "@", "hunter2@", 1), "")
	fails(t, badPassword, "password authentication failed")
	assert.NotContains(t, fmt.Sprint(badToken, badPassword), "hunter2")
	fails(t, check(databaseURL+"&default_transaction_read_only=on", ""), "it is read-only")
	fails(t, check(databaseURL, "admin_token:\nsources: {pim: {type: catalog}}"), "nothing can import into it")
	fails(t, check(databaseURL, "admin_token:\nsources: {notes: {type: push}}"), "nothing can push to it")

	_, err := pgtest.Connect(t, databaseURL).Exec(t.Context(),
		`DO $$ BEGIN EXECUTE format('REVOKE TEMPORARY ON DATABASE %I FROM PUBLIC, CURRENT_USER', current_database()); END $$`)
	require.NoError(t, err)
	fails(t, check(databaseURL, ""), "grant it TEMPORARY")
}

func TestCheckTriesTheFollowedServer(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, "read_token: reader")
	check := func(token string) apptest.Outcome {
		yaml := fmt.Sprintf("remote: {url: %q, token: %s}", remote.URL, token)
		return udl(t, apptest.Install(t, remote.DatabaseURL, yaml).Dir, "check")
	}

	assert.Contains(t, succeeds(t, check("reader")), "follows "+remote.URL)
	fails(t, check("wrong"), "the token was refused")
}

func TestSyncReportsAnUpstreamThatRefuses(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.Fail(shopsim.Fault{Status: http.StatusPaymentRequired, Times: shopsim.Forever})
	dir := apptest.Install(t, pgtest.URL(t), shopConfig(shop)).Dir

	fails(t, udl(t, dir, "sync"), "udl: source shop: ")

	assert.Regexp(t, `(?s)shop \(shopify\): failing.*last sync +never.*last error`, succeeds(t, udl(t, dir, "status")))
	fails(t, udl(t, apptest.Install(t, pgtest.URL(t), "").Dir, "sync"), "nothing to sync")
}

func TestServeRefusesABadAddress(t *testing.T) {
	t.Parallel()
	running := apptest.Start(t, "")
	dir := apptest.Install(t, running.DatabaseURL, "").Dir

	fails(t, udl(t, dir, "serve", "--listen", running.Config.Listen), "choose another address with --listen")
	fails(t, udl(t, dir, "serve", "--listen", ":0"), "set read_token, or public: true")
}
