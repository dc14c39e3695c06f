package history_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

// mirror is a server with a Shopify shop, "shop", and the sources "pim" and "notes".
type mirror struct {
	*apptest.Server
	t       *testing.T
	shop    *shopsim.Shop
	mug     *shopsim.Product
	imports int
}

func shopYAML(shop *shopsim.Shop, more string) string {
	return "read_token: reader\n" + strings.Replace(feedtest.ShopYAML(shop), "Headless}", "Headless, "+more+"}", 1) +
		"  pim: {type: catalog}\n  notes: {type: push}\n"
}

func start(t *testing.T, more string) *mirror {
	m := &mirror{t: t, shop: shopsim.New(t, shopsim.Options{})}
	m.mug = m.shop.CreateProduct(shopsim.Product{Title: "Enamel Camping Mug", Handle: "enamel-camping-mug", Options: []string{"Size"}, Variants: []*shopsim.Variant{
		{SKU: "MUG-1", Price: "12.00", Options: []string{"Small"}}, {SKU: "MUG-2", Price: "15.00", Options: []string{`Large, 12"`}},
	}})
	m.setStock(3)
	m.Server = apptest.Start(t, shopYAML(m.shop, more))
	m.WaitReady()
	return m
}

func (m *mirror) setPrice(price string, options ...shopsim.EditOption) {
	require.NoError(m.t, m.shop.UpdateVariant(m.mug.Variants[0].ID, func(v *shopsim.Variant) { v.Price = price }, options...))
}

func (m *mirror) setStock(quantity int) {
	require.NoError(m.t, m.shop.SetStock(m.mug.Variants[0].ID, m.shop.Locations()[0].ID, quantity))
}

// sync returns once a full sync has stored the shop as it is.
func (m *mirror) sync() {
	m.t.Helper()
	asked := value[string](m.t, m.DB, `SELECT clock_timestamp()::text FROM udl_resync('shop', 'full')`)
	feedtest.Exec(m.t, m.DB, `SELECT udl_resync('shop', 'full')`)
	m.WaitSQL(`SELECT last_full_sync_at > $1::text::timestamptz AND state = 'idle' AND pending_keys = 0 FROM sync_status WHERE source = 'shop'`, asked)
}

// importAs sends one product for each list of fields.
func (m *mirror) importAs(source string, products ...string) {
	m.t.Helper()
	m.imports++
	for i, fields := range products {
		products[i] = fmt.Sprintf(`{"modifiedAt":"2026-01-01T00:00:%02dZ",%s}`, m.imports, fields)
	}
	reply := m.Admin(http.MethodPost, "/import/"+source+"/products", strings.Join(products, "\n"))
	require.Contains(m.t, reply.Body, `"rejected":[]`)
}

func jug(price string, quantity int) string {
	return fmt.Sprintf(`"id":"1","sku":"JUG","name":"Jug","price":{"regular":%q,"currency":"EUR"},"stock":{"quantity":%d}`, price, quantity)
}

func TestEveryWriterNamesItsCause(t *testing.T) {
	t.Parallel()
	m := start(t, "")
	m.sync()
	require.Zero(t, value[int](t, m.DB, `SELECT count(*) FROM history_entries`), "a first sync and an equal write add nothing")
	waitForPrice := func(price string) {
		m.WaitSQL(`SELECT EXISTS (SELECT FROM shopify_variants WHERE price::text = $1)`, price)
	}

	m.setPrice("11.00", shopsim.Silent, shopsim.Untraced)
	m.sync()
	m.setPrice("10.00", shopsim.Silent)
	feedtest.Exec(t, m.DB, `SELECT udl_resync('shop')`)
	waitForPrice("10.00")
	before := value[int64](t, m.DB, `SELECT max(seq) FROM history_entries`)
	m.shop.SendWebhooksTo(m.URL + "/_webhooks/shop/sync")
	m.setPrice("9.90")
	waitForPrice("9.90")
	bytes := value[int](t, m.DB, `SELECT sum(pg_column_size(h.*)) FROM history_entries h WHERE seq > $1`, before)
	t.Log("a price change adds", bytes, "bytes")
	assert.Less(t, bytes, 1024)
	m.importAs("pim", jug("20.00", 1))
	m.importAs("pim", jug("18.00", 1))
	feedtest.Exec(t, m.DB, `UPDATE nodes SET data = jsonb_set(data, '{price,final,amount}', '"1.00"') WHERE sku = 'JUG'`)
	m.Admin(http.MethodPost, "/_webhooks/notes/sync", `{"operation":"create","nodeType":"Note","nodeId":"1","data":{"title":"Hello"}}`)

	assert.Equal(t, []string{
		"MUG-1 USD 12.00 11.00 reconcile", "MUG-1 USD 11.00 10.00 poll", "MUG-1 USD 10.00 9.90 webhook",
		"JUG EUR 20.00 18.00 import:pim", "JUG EUR 18.00 1.00 sql:" + value[string](t, m.DB, `SELECT current_user::text`),
	}, lines(t, m.DB, `SELECT concat_ws(' ', sku, currency, old_price, new_price, cause) FROM price_history ORDER BY seq`))
	assert.Equal(t, []string{"Hello created push"}, lines(t, m.DB, `SELECT concat_ws(' ', title, event, cause) FROM node_history WHERE source = 'notes'`))
	assert.Empty(t, lines(t, m.DB, `SELECT sku FROM stock_history`))
}

func TestMagentosFirstSyncAndAFollowersFirstCopyAddNothing(t *testing.T) {
	t.Parallel()
	shop := httptest.NewServer(magentosim.New(magentosim.Generate(30)))
	t.Cleanup(shop.Close)
	origin := apptest.Start(t, fmt.Sprintf("sources: {shop: {type: magento, base_url: %q, oauth: {consumer_key: %q, consumer_secret: %q, access_token: %q, access_token_secret: %q}}}",
		shop.URL, magentosim.ConsumerKey, magentosim.ConsumerSecret, magentosim.AccessToken, magentosim.AccessTokenSecret))
	origin.WaitReady()
	origin.WaitSQL(`SELECT NOT EXISTS (SELECT FROM catalog_owed) AND NOT EXISTS (SELECT FROM pending_keys)`)
	follower := apptest.Start(t, fmt.Sprintf("remote: {url: %q}", origin.URL))
	follower.WaitReady()

	for _, server := range []*apptest.Server{origin, follower} {
		assert.Positive(t, value[int](t, server.DB, `SELECT count(*) FROM catalog_products`))
		assert.Empty(t, lines(t, server.DB, `SELECT node_id || ' ' || event FROM history_entries`))
	}
}

func TestADeletedProductStaysRecognisableToTheAdminAlone(t *testing.T) {
	t.Parallel()
	m := start(t, "")
	m.setPrice("9.90")
	m.sync()
	require.NoError(t, m.shop.DeleteProduct(m.mug.ID))
	m.sync()

	assert.Equal(t, []string{
		"ShopifyProduct enamel-camping-mug MUG-1 Enamel Camping Mug",
		"ShopifyProductVariant enamel-camping-mug MUG-1 Enamel Camping Mug", "ShopifyProductVariant enamel-camping-mug MUG-2 Enamel Camping Mug",
	}, lines(t, m.DB, `SELECT concat_ws(' ', node_type, handle, sku, title) FROM node_history WHERE event = 'deleted' ORDER BY node_type, sku`))

	const route = "/admin/history?product=enamel-camping-mug&since=7d"
	assert.Equal(t, http.StatusUnauthorized, m.Get(route).Status)
	assert.Contains(t, m.Admin(http.MethodGet, route, "").Body, `"sku":"MUG-1","unit":"USD","old":12.00,"new":9.90`)
	assert.Equal(t, http.StatusNotFound, m.Admin(http.MethodGet, route+"&source=other", "").Status)

	command := apptest.Install(t, m.DatabaseURL, "")
	assert.Regexp(t, `(?s)reconcile +MUG-1 +price: 12.00 USD → 9.90 USD\n.*MUG-1 +deleted\n`, command.Run("history", "MUG-1", "--since", "7d").Stdout)
	feedtest.Exec(t, m.DB, `UPDATE history_entries SET changed_at = changed_at - interval '8 days'`)
	assert.Contains(t, command.Run("history", "enamel-camping-mug", "--json").Stdout, `"oldValue":{"amount":"12.00","currencyCode":"USD"}`)
	assert.Equal(t, "No change is recorded.\n", command.Run("history", "MUG-1", "--since", "7d").Stdout)
	assert.Contains(t, command.Run("history", "jug").Stderr, `nothing has or had the handle or SKU "jug"`)
}

func TestTighteningPurgesDraftsAndQuantitiesOnAFollowerToo(t *testing.T) {
	t.Parallel()
	m := start(t, "include_unpublished: true")
	follower := apptest.Start(t, fmt.Sprintf("read_token: r\nremote: {url: %q, token: reader}", m.URL))
	follower.WaitReady()
	m.importAs("pim", jug("20.00", 4711))
	draft := m.shop.CreateProduct(shopsim.Product{Title: "Secret", Status: "DRAFT"})
	m.shop.CreateCollection(shopsim.Collection{Title: "All", Products: []shopsim.ID{m.mug.ID, draft.ID}})
	m.setStock(4711)
	m.sync()
	follower.WaitSQL(`SELECT EXISTS (SELECT FROM stock_history WHERE new_quantity = 4711)`)
	m.importAs("pim", jug("20.00", 0))
	m.setStock(0)
	m.setPrice("9.90")
	m.sync()
	follower.WaitSQL(`SELECT count(*) = 2 FROM stock_history WHERE old_quantity = 4711`)

	m.RestartWith(strings.Replace(shopYAML(m.shop, "stock_quantities: false"), "type: catalog", "type: catalog, stock_quantities: false", 1))
	for _, server := range []*apptest.Server{m.Server, follower} {
		server.WaitSQL(`SELECT NOT EXISTS (SELECT FROM nodes WHERE data @> '{"withheld":true}' OR data @> '{"stockQuantities":true}')`)
		whole := value[string](t, server.DB, `SELECT string_agg((title, old_quantity, new_quantity, old_fields, new_fields)::text, e'\n') FROM history_entries`)
		for _, hidden := range []string{"Secret", draft.GID(), "4711", "inventoryLevels"} {
			assert.NotContains(t, whole, hidden)
		}
		assert.Equal(t, []string{"JUG t f", "MUG-1 t f"},
			lines(t, server.DB, `SELECT concat_ws(' ', sku, old_quantity, new_quantity, was_available, available) FROM stock_history ORDER BY sku`))
		assert.Equal(t, []string{"9.90"}, lines(t, server.DB, `SELECT new_price::text FROM price_history`))
	}
}

func TestHistoryEndsWithItsTTLOrWithForget(t *testing.T) {
	t.Parallel()
	m := start(t, "")
	m.RestartWith(shopYAML(m.shop, "") + "  erp: {type: catalog, priority: 1}\nhistory_ttl: 10d")
	m.importAs("pim", jug("20.00", 1))
	m.importAs("pim", jug("18.00", 1))
	m.importAs("erp", `"id":"1","sku":"JUG","name":"Pitcher"`, `"id":"2","sku":"CUP","name":"Cup"`)
	m.setPrice("9.90")
	m.sync()
	causes := func() []string {
		return lines(t, m.DB, `SELECT DISTINCT concat_ws(' ', source, event, cause) FROM node_history ORDER BY 1`)
	}
	purge := func(age, condition string) {
		feedtest.Exec(t, m.DB, `UPDATE history_entries SET changed_at = now() - CASE event WHEN 'created' THEN $1::interval ELSE '9 days' END`, age)
		m.WaitSQL(`SELECT udl_wake('purge', '') > 0 AND NOT EXISTS (SELECT FROM history_entries WHERE ` + condition + `)`)
	}

	for _, name := range []string{"erp", "shop"} {
		require.NoError(t, app.Forget(t.Context(), m.Config, slog.New(slog.DiscardHandler), name))
	}
	assert.Equal(t, []string{"catalog created import:pim", "catalog updated import:pim"}, causes())

	purge("11 days", "event = 'created'")
	assert.Equal(t, []string{"catalog updated import:pim"}, causes())

	m.RestartWith("sources: {pim: {type: catalog}}\nhistory_ttl: 0")
	purge("0", "true")
	m.importAs("pim", jug("5.00", 1))
	assert.Empty(t, causes())
}
