package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/udl-go/udl/internal/config"
)

type env map[string]string

func (e env) lookup(name string) (string, bool) {
	value, ok := e[name]
	return value, ok
}

func parse(t require.TestingT, yaml string, variables env) *config.Config {
	cfg, err := config.Parse([]byte(yaml), variables.lookup)
	require.NoError(t, err)
	return cfg
}

func TestKeysWithoutValuesKeepTheirDefaults(t *testing.T) {
	t.Parallel()
	for _, yaml := range []string{"", "# nothing\n", "---\n", "listen:\nlog: {format: , requests: }\nsources:\nremote: ~\n"} {
		assert.Equal(t, config.Default(), parse(t, yaml, nil), yaml)
	}
}

func TestEverySourceType(t *testing.T) {
	t.Parallel()
	cfg := parse(t, `
sources:
  shop: {type: Shopify, store_domain: acme, client_id: id, client_secret: hush, poll: 30s, metafields: custom.care}
  store:
    type: magento
    base_url: https://shop.example.com/
    oauth: {consumer_key: ${KEY}, consumer_secret: 0123, access_token: 1e5, access_token_secret: true}
    store_views: {default: us, de: de}
    webhook_secret: [new, "${OLD:-}", old]
  outlet: {type: magento, base_url: "http://outlet.example.com", bearer_token: t, store_views: [fr], paused: true}
  pim: {type: catalog, priority: -2}
  copy: {type: catalog, override: [description], enabled: false}
  cms: {type: contentful, space_id: s, access_token: t, link: {story: {field: sku, to: sku}}}
  reviews: {type: push, webhook_secret: one}
`, env{"KEY": "key"})

	shop := config.DefaultShopify("shop")
	shop.StoreDomain, shop.APIURL = "acme.myshopify.com", "https://acme.myshopify.com"
	shop.ClientID, shop.ClientSecret, shop.WebhookSecret = "id", "hush", config.Secrets{"hush"}
	shop.Poll, shop.Metafields = 30*time.Second, []string{"custom.care"}
	store := config.DefaultMagento("store")
	store.BaseURL, store.StoreViews = "https://shop.example.com", config.StoreViewMap{"default": "us", "de": "de"}
	store.OAuth = config.OAuth{ConsumerKey: "key", ConsumerSecret: "0123", AccessToken: "1e5", AccessTokenSecret: "true"}
	store.WebhookSecret = config.Secrets{"new", "old"}
	outlet := config.DefaultMagento("outlet")
	outlet.BaseURL, outlet.BearerToken = "http://outlet.example.com", "t"
	outlet.StoreViews, outlet.Paused = config.StoreViewMap{"fr": "fr"}, true
	pim := config.DefaultCatalog("pim")
	pim.Priority = -2
	override := config.DefaultCatalog("copy")
	override.Override, override.StoreViews, override.Enabled = []string{"description"}, nil, false
	cms := config.DefaultContentful("cms")
	cms.SpaceID, cms.AccessToken, cms.Link = "s", "t", map[string]config.Link{"story": {Field: "sku", To: "sku"}}
	reviews := config.DefaultPush("reviews")
	reviews.WebhookSecret = config.Secrets{"one"}

	assert.Equal(t, config.Sources{&cms, &override, &outlet, &pim, &reviews, &shop, &store}, cfg.Sources)
	assert.Equal(t, []*config.Magento{&outlet, &store}, config.SourcesOf[*config.Magento](cfg.Sources))
	assert.Equal(t, []string{"cms", "copy", "outlet", "pim", "reviews", "shop", "store"}, cfg.Sources.Names())
	found, ok := cfg.Sources.Find("pim")
	assert.True(t, ok)
	assert.Equal(t, &pim, found)
}

func TestServerAndRemoteSettings(t *testing.T) {
	t.Parallel()
	cfg := parse(t, `
cors_origins: [HTTPS://Shop.Example.com:443/, "http://localhost:3000", "*"]
limits: {query_size: 2048, webhook_body: 1 mb, import_body: 2GiB, response_objects: 2_000}
remote:
  url: https://udl.example.com/graphql/
  webhooks:
    trigger:
      - &first {url: "https://a.example.com/hook?key=1", debounce: 2m, headers: {X-Key: 7}}
      - <<: *first
        url: https://b.example.com
        batch: false
        types: ["*"]
`, nil)

	assert.Equal(t, []string{"https://shop.example.com", "http://localhost:3000", "*"}, cfg.CORSOrigins)
	assert.Equal(t, "2 KB, 1 MB, 2 GB", fmt.Sprintf("%s, %s, %s", cfg.Limits.QuerySize, cfg.Limits.WebhookBody, cfg.Limits.ImportBody))
	assert.Equal(t, 2000, cfg.Limits.ResponseObjects)
	assert.Equal(t, "https://udl.example.com", cfg.Remote.URL)
	first := config.DefaultTrigger()
	first.URL, first.Headers = "https://a.example.com/hook?key=1", map[string]config.Secret{"X-Key": "7"}
	first.Debounce, first.MaxWait = 2*time.Minute, 2*time.Minute
	second := first
	second.URL, second.Batch = "https://b.example.com", false
	assert.Equal(t, []config.Trigger{first, second}, cfg.Remote.Webhooks.Trigger)
}

func TestStoreDomainAsPeoplePasteIt(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"acme", "ACME.myshopify.com", " acme.myshopify.com/ ", "https://acme.myshopify.com/admin/products?x=1",
		"https://admin.shopify.com/store/acme/products/1", "admin.shopify.com/store/acme",
	} {
		cfg := parse(t, "sources: {shop: {type: shopify, admin_access_token: t, store_domain: ${DOMAIN}}}", env{"DOMAIN": typed})
		assert.Equal(t, "acme.myshopify.com", config.SourcesOf[*config.Shopify](cfg.Sources)[0].StoreDomain, typed)
	}
}

func TestPublicHidesQuantitiesUnlessAskedFor(t *testing.T) {
	t.Parallel()
	cfg := parse(t, `
public: true
sources:
  a: {type: shopify, store_domain: a, admin_access_token: t}
  b: {type: shopify, store_domain: b, admin_access_token: t, stock_quantities: true}
  c: {type: catalog, stock_quantities: }
  d: {type: magento, base_url: "https://d.example.com", bearer_token: t}
`, nil)

	shops := config.SourcesOf[*config.Shopify](cfg.Sources)
	assert.False(t, shops[0].StockQuantities)
	assert.True(t, shops[1].StockQuantities)
	assert.False(t, config.SourcesOf[*config.Catalog](cfg.Sources)[0].StockQuantities)
	assert.False(t, config.SourcesOf[*config.Magento](cfg.Sources)[0].StockQuantities)
}

func TestVariables(t *testing.T) {
	t.Parallel()
	cfg := parse(t, `
# ${UNSET} in a comment is not read
admin_token: a-${ONE}-$${ONE}-$ONE
read_token: |
  ${UNSET:-fall back}
public: ${YES}
data_dir: ${UNSET:-}
`, env{"ONE": "${YES}", "YES": "true"})

	assert.Equal(t, "a-${YES}-${ONE}-$ONE", cfg.AdminToken.Reveal())
	assert.Equal(t, "fall back", cfg.ReadToken.Reveal())
	assert.True(t, cfg.Public)
	assert.Equal(t, ".udl", cfg.DataDir)
}

func TestAVariableIsNeverReadAsYAML(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`x{16}([ -~\n]|\npublic: true\n){0,30}x`).Draw(t, "value")
		want := config.Default()
		want.AdminToken = config.Secret(value)
		for _, yaml := range []string{"admin_token: ${V}", `admin_token: "${V}"`, "{admin_token: ${V}}"} {
			require.Equal(t, want, parse(t, yaml, env{"V": value}))
		}
	})
}

func TestPlatformVariablesApplyWhereTheFileIsSilent(t *testing.T) {
	t.Parallel()
	platform := env{"PORT": "8080", "DATABASE_URL": "postgres://platform/udl"}
	for yaml, want := range map[string][2]string{
		"":                      {"127.0.0.1:8080", "postgres://platform/udl"},
		"read_token: r":         {":8080", "postgres://platform/udl"},
		"database_url: private": {"127.0.0.1:8080", ""},
		"listen: localhost:1\ndatabase_url: postgres://file/udl": {"localhost:1", "postgres://file/udl"},
	} {
		cfg := parse(t, yaml, platform)
		assert.Equal(t, want, [2]string{cfg.Listen, cfg.DatabaseURL.Reveal()}, yaml)
	}
}

func TestSecretsNeverPrint(t *testing.T) {
	t.Parallel()
	cfg := parse(t, `
admin_token: hunter2-hunter2-hunter2
database_url: postgres://u:hunter2@db/udl
sources: {shop: {type: shopify, store_domain: acme, client_id: id, client_secret: hunter2}}
remote: {webhooks: {trigger: [{url: "https://ci.example.com/hunter2", headers: {A: hunter2}}]}}
`, nil)

	var out bytes.Buffer
	for _, value := range []any{cfg, cfg.Sources[0], cfg.AdminToken} {
		fmt.Fprintf(&out, "%v %+v %#v %s %q", value, value, value, value, value)
		require.NoError(t, json.NewEncoder(&out).Encode(value))
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", value)
	}

	assert.Contains(t, out.String(), "[secret]")
	assert.NotContains(t, out.String(), "hunter2")
}

func TestSecretMatching(t *testing.T) {
	t.Parallel()
	assert.True(t, config.Secrets{"old", "new"}.Matches("old"))
	assert.False(t, config.Secrets{"old", "new"}.Matches("ol"))
	assert.False(t, config.Secret("").Matches(""))
	assert.Equal(t, []string{"old", "new"}, config.Secrets{"old", "new"}.Reveal())
}
