package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
)

func TestRefusals(t *testing.T) {
	t.Parallel()
	const (
		shop    = "sources:\n  s:\n    type: shopify\n    store_domain: acme\n"
		admin   = shop + "    admin_access_token: hunter2\n"
		magento = "sources:\n  m:\n    type: magento\n    base_url: https://m.example.com\n"
		trigger = "remote:\n  webhooks:\n    trigger:\n      - url: https://ci.example.com/hunter2\n"
	)
	for _, test := range []struct{ yaml, want string }{
		{"public: true\n\nlisen: x", "line 3: lisen: unknown key; the keys here are admin_listen, admin_token,"},
		{admin + "    base_url: x", "line 6: sources.s.base_url: unknown key"},
		{"admin_token: hunter2\nlog: [\n", "not valid YAML"},
		{"admin_token: hunter2\nadmin_token: hunter2", "line 2: not valid YAML"},
		{"public: true\n---\npublic: false", "line 3: a second YAML document"},
		{"hunter2", "must be a block of `key: value` lines"},
		{"listen: [a]", "line 1: listen: must be a single value"},
		{"admin_token: *hunter2", "needs quotes"},
		{"admin_token: !hunter2 x", "needs quotes"},
		{"log: &a\n  <<: *a", "merges a block that contains it"},
		{"\nadmin_token: ${NOPE}", "line 2: admin_token: NOPE is not set"},
		{"admin_token: ${hunter2 x}", "a variable is written ${NAME}"},
		{"search: {synonyms: [sofa, couch]}", "search.synonyms: each group needs 2 to 50 words or phrases, as in [[sofa, couch]"},
		{"search: {synonyms: [[and, '&']]}", `search.synonyms: "&" must have a letter or a digit`},
		{"public: maybe", "must be true or false"},
		{"cache: {nodes_mb: 1.5}", "must be a whole number"},
		{"cache: {nodes_mb: -1}", "must not be negative"},
		{"deletion_log_ttl: 30", "must be a duration such as"},
		{"shutdown_delay: 1m", "must be between 0s and 8s"},
		{"limits: {import_body: 9999999999999GB}", "must be a size"},
		{"limits: {query_depth: 0}", "limits.query_depth: must be greater than zero"},
		{"log: {format: xml}", `must be one of text, json, not "xml"`},
		{"database_url: postgres://u:hunter2%@db", "database_url: must look like"},
		{"listen: 4000", "must be host:port"},
		{"listen: 0.0.0.0:4000", "set read_token, or public: true"},
		{"listen: :4000\nadmin_token: hunter2", "set read_token, or public: true"},
		{"listen: :4000\nread_token: ${EMPTY:-}", "set read_token, or public: true"},
		{"public_url: https://udl.example.com", "set read_token, or public: true"},
		{"admin_listen: 127.0.0.1:4000", "must differ from listen"},
		{"admin_token: hunter2", "admin_token: must have at least 16 characters"},
		{"read_token: ${UNSET:-}", "line 1: read_token: is empty"},
		{`read_token: ""`, "line 1: read_token: is empty"},
		{"sources: {a: &shop {type: shopify, store_domain: acme, admin_access_token: hunter2}, b: *shop}", "sources.b: mirrors the same as sources.a"},
		{"sources: {a: &cms {type: contentful, space_id: s, access_token: hunter2}, b: *cms}", "sources.b: mirrors the same as sources.a"},
		{"admin_token: hunter2\nread_token: hunter2", "must differ from admin_token"},
		{"cors_origins: shop.example.com", "must be a URL"},
		{"cors_origins: https://shop.example.com/cart", "has a path"},
		{"sources: {a: {type: woo}}", "sources.a.type: must be one of catalog, contentful, magento, push, shopify"},
		{"sources: {1st: {type: push}}", "a source's name is a letter"},
		{"sources: {catalog: {type: catalog}}", "reserved"},
		{shop, "line 2: sources.s: needs one of client_id with client_secret"},
		{shop + "    client_id: x", "needs both"},
		{admin + "    storefront_access_token: x", "takes only one of"},
		{strings.Replace(admin, "acme", "www.acme.com", 1), "must be the shop's myshopify.com domain"},
		{strings.Replace(admin, "acme", "${EMPTY:-}", 1), "line 4: sources.s.store_domain: is required"},
		{admin + "    api_version: 2026-11", "quarterly version"},
		{admin + "    api_url: https://u:hunter2@proxy", "no user name, password"},
		{admin + "    metafields: [care]", "must be namespace.key"},
		{admin + "    poll: 0s", "must be greater than zero"},
		{admin + "    include_unpublished: true", "needs read_token"},
		{admin + "    include_unpublished: true\npublic: true\nread_token: r", "cannot be combined with public"},
		{shop + "    storefront_access_token: x\n    include_unpublished: true", "needs Admin credentials"},
		{shop + "    storefront_access_token: x\n    countries: [DE]", "countries: needs Admin credentials"},
		{shop + "    storefront_access_token: x\n    languages: all", "languages: needs Admin credentials"},
		{admin + "    countries: [UK]", `"UK" must be a country's two-letter code`},
		{admin + "    countries: [EU]", `"EU" must be a country's two-letter code`},
		{admin + "    countries: [all, DE]", "either all or a list"},
		{admin + "    languages: [German]", `"German" must be a language's code`},
		{magento, "needs oauth or bearer_token"},
		{magento + "    oauth: {consumer_key: k}", "line 5: sources.m.oauth.access_token: is required"},
		{magento + "    oauth: {consumer_key: k}\n    bearer_token: t", "not both"},
		{magento + "    bearer_token: t\n    store_views: {a: us, b: us}", `names the store view "us" twice`},
		{"sources: {p: {type: catalog, store_views: [a b]}}", "is not a store view code"},
		{"read_token: hunter2\nsources: {p: {type: catalog, token: hunter2}}", "every reader could import"},
		{"read_token: hunter2\nsources: {p: {type: push, webhook_secret: hunter2}}", "every reader could push"},
		{"sources: {c: {type: contentful, space_id: s, access_token: t, api_url: 'https://preview.contentful.com'}}", "the Preview API serves drafts"},
		{"sources: {c: {type: contentful, space_id: s}}", "sources.c.access_token: is required"},
		{"sources: {p: {type: push, link: {R: {field: f, to: title}}}}", "must be one of sku, handle"},
		{admin + "remote: {url: 'https://udl.example.com'}", "cannot be combined with sources"},
		{"remote: {webhooks: {debounce: 3s, max_wait: 1s}}", "must be at least debounce"},
		{trigger + "        events: [created]", "line 5: remote.webhooks.trigger[0].events: must be one of"},
		{trigger + "        events: []", "nothing would be sent"},
		{trigger + "        types: ShopifyProduct, ShopifyFile", "is not the name of a node type"},
		{trigger + "        types: [Review, ShopifyProducts]", `no node has the type "ShopifyProducts"`},
		{trigger + "        types: [shopifyproduct]", "the built-in ones are ShopifyProduct, "},
		{"read_token: $UDL_READ_TOKEN", "line 1: read_token: a variable needs its braces"},
		{trigger + "        secret: hunter2!", "whsec_ followed by base64"},
		{trigger + "        headers: {a b: hunter2}", "not a valid HTTP header"},
		{trigger + "      - batch: true", "line 5: remote.webhooks.trigger[1].url: is required"},
		{trigger + "      - url: https://ci.example.com/hunter2", "repeats an earlier target"},
	} {
		_, err := config.Parse([]byte(test.yaml), nil)
		if assert.ErrorContains(t, err, test.want, test.yaml) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestAllFaultsAreReportedInOrder(t *testing.T) {
	t.Parallel()
	_, err := config.Parse([]byte("cache: {nodes_mb: -1}\nlog: {format: x}\n"), nil)
	require.EqualError(t, err, "line 1: cache.nodes_mb: must not be negative\nline 2: log.format: must be one of text, json, not \"x\"")
}

func TestListenOnObeysThePublicRule(t *testing.T) {
	t.Parallel()
	cfg := config.Default()
	require.NoError(t, cfg.ListenOn("[::1]:80"))
	require.ErrorContains(t, cfg.ListenOn("192.0.2.1:80"), "set read_token")
	cfg.ReadToken = "r"
	require.NoError(t, cfg.ListenOn(":80"))
}
