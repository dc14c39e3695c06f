package magento_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const eventSecret = "event-secret"

// upstream is a simulated shop on a real socket.
type upstream struct {
	*sim.Shop
	url string
}

func serveShop(t *testing.T, catalogue sim.Catalogue) upstream {
	t.Helper()
	shop := sim.New(catalogue)
	server := httptest.NewServer(shop)
	t.Cleanup(server.Close)
	return upstream{Shop: shop, url: server.URL}
}

// source returns the shop's entry under sources. It syncs only when asked, unless extra says otherwise.
func (u upstream) source(name string, extra ...string) string {
	entry := fmt.Sprintf(`
  %s:
    type: magento
    base_url: %s
    oauth: {consumer_key: %q, consumer_secret: %q, access_token: %q, access_token_secret: %q}
    webhook_secret: [retired-secret, %s]
    poll: 1h
`, name, u.url, sim.ConsumerKey, sim.ConsumerSecret, sim.AccessToken, sim.AccessTokenSecret, eventSecret)
	for _, line := range extra {
		entry += "    " + line + "\n"
	}
	return entry
}

func stocking(products ...sim.Product) sim.Catalogue {
	catalogue := sim.Empty()
	catalogue.Products = products
	return catalogue
}

func simple(id int, sku string, price float64) sim.Product {
	return sim.Product{ID: id, SKU: sku, Name: sim.Plain(sku), Price: price, Stock: sim.Stock{Quantity: 5}, Attributes: map[string]sim.Text{}}
}

func numbered(count int) []sim.Product {
	products := make([]sim.Product, count)
	for i := range products {
		products[i] = simple(i+1, fmt.Sprint("p", i+1), 10)
	}
	return products
}

// tee returns the children tee-s (id 1, at 20) and tee-m (id 2, at 30) and their parent tee (id 3).
func tee() []sim.Product {
	small, medium, parent := simple(1, "tee-s", 20), simple(2, "tee-m", 30), simple(3, "tee", 0)
	small.Visibility, small.Attributes["size"] = sim.NotVisible, sim.Choice(sim.Small)
	medium.Visibility, medium.Attributes["size"] = sim.NotVisible, sim.Choice(sim.Medium)
	parent.Type, parent.VariesBy, parent.Children = "configurable", []string{"size"}, []int{1, 2}
	return []sim.Product{small, medium, parent}
}

// broker is a whole server that mirrors a shop as the source "magento".
type broker struct {
	*apptest.Server
	t    *testing.T
	shop upstream
}

func startBroker(t *testing.T, shop upstream, extra ...string) *broker {
	t.Helper()
	return startBrokerWith(t, shop, "sources:"+shop.source("magento", extra...))
}

func startBrokerWith(t *testing.T, shop upstream, yaml string) *broker {
	t.Helper()
	b := &broker{Server: apptest.Start(t, yaml), t: t, shop: shop}
	b.WaitReady()
	return b
}

func (b *broker) request(full bool) {
	b.t.Helper()
	_, err := jobs.RequestSync(b.t.Context(), b.DB, "magento", full)
	require.NoError(b.t, err)
}

func (b *broker) sync(full bool) {
	b.t.Helper()
	b.request(full)
	ctx, cancel := context.WithTimeout(b.t.Context(), 2*time.Minute)
	defer cancel()
	require.NoError(b.t, jobs.AwaitSync(ctx, b.DB, "magento", nil))
	b.settle()
}

func (b *broker) poll()      { b.t.Helper(); b.sync(false) }
func (b *broker) reconcile() { b.t.Helper(); b.sync(true) }

// pollPartly polls while some keys fail.
func (b *broker) pollPartly(says string) {
	b.t.Helper()
	b.request(false)
	require.ErrorContains(b.t, jobs.AwaitSync(b.t.Context(), b.DB, "magento", nil), says)
	b.settle()
}

// settle waits until every key has had its first look-up.
func (b *broker) settle() {
	b.t.Helper()
	b.WaitSQL(`SELECT NOT EXISTS (SELECT FROM pending_keys WHERE rechecks = 0 AND failures = 0)`)
}

func (b *broker) refresh(entity string) {
	b.t.Helper()
	b.exec(`SELECT udl_refresh('magento', $1)`, entity)
	b.settle()
}

// hurry runs the pending retries and second looks without their waits, until none is left.
func (b *broker) hurry() {
	b.t.Helper()
	b.WaitSQL(`WITH due AS (UPDATE pending_keys SET due_at = now() RETURNING 1) SELECT count(*) = 0 FROM due`)
}

func (b *broker) exec(sql string, args ...any) {
	b.t.Helper()
	_, err := b.DB.Exec(b.t.Context(), sql, args...)
	require.NoError(b.t, err)
}

func (b *broker) texts(sql string, args ...any) []string {
	b.t.Helper()
	rows, err := b.DB.Query(b.t.Context(), sql, args...)
	require.NoError(b.t, err)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(b.t, err)
	return texts
}

func (b *broker) subscriber() sim.Subscriber {
	return sim.Subscriber{URL: b.URL + "/_webhooks/magento/sync", Secret: eventSecret}
}

func (b *broker) announce(id int) {
	b.t.Helper()
	require.NoError(b.t, b.shop.AnnounceSave(b.t.Context(), b.subscriber(), id))
	b.settle()
}

func (b *broker) publish(eventType string, ids ...int) {
	b.t.Helper()
	require.NoError(b.t, b.subscriber().Publish(b.t.Context(), eventType, ids...))
	b.settle()
}

func (b *broker) skus(view string) []string {
	b.t.Helper()
	return b.texts(`SELECT sku FROM nodes WHERE type = 'CatalogProduct' AND scope = $1 ORDER BY sku COLLATE "C"`, view)
}

func (b *broker) categoryPaths(view string) []string {
	b.t.Helper()
	return b.texts(`SELECT handle FROM nodes WHERE type = 'CatalogCategory' AND scope = $1 ORDER BY handle COLLATE "C"`, view)
}

func (b *broker) warnings() []string {
	b.t.Helper()
	return b.texts(`SELECT unnest(warnings) FROM sync_status WHERE source = 'magento'`)
}

// rowVersions changes whenever a catalogue node with one of the SKUs, or any if none is given, is written.
func (b *broker) rowVersions(skus ...string) []string {
	b.t.Helper()
	return b.texts(`SELECT id || '@' || xmin FROM nodes WHERE source = 'catalog' AND ($1::text[] IS NULL OR sku = ANY($1)) ORDER BY id`, skus)
}

func document[T any](b *broker, where string, args ...any) T {
	b.t.Helper()
	found := b.texts(`SELECT data::text FROM nodes WHERE `+where, args...)
	require.Len(b.t, found, 1, "documents for %v", args)
	var doc T
	require.NoError(b.t, json.Unmarshal([]byte(found[0]), &doc))
	return doc
}

func (b *broker) product(view, sku string) catalogdoc.Product {
	b.t.Helper()
	return document[catalogdoc.Product](b, `type = 'CatalogProduct' AND scope = $1 AND sku = $2`, view, sku)
}

func (b *broker) finalPrice(sku string) string {
	b.t.Helper()
	price := b.product("default", sku).Price
	require.NotNil(b.t, price, "the price of %s", sku)
	return price.Final.Amount
}

// field returns one field of a product as JSON, with each reference as the SKU or path that it leads to.
func (b *broker) field(view, sku, name string) any {
	b.t.Helper()
	return b.readable(document[map[string]any](b, `type = 'CatalogProduct' AND scope = $1 AND sku = $2`, view, sku)[name])
}

func (b *broker) readable(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = b.readable(item)
		}
	case map[string]any:
		if amount, isMoney := value["amount"]; isMoney {
			return fmt.Sprint(amount, " ", value["currencyCode"])
		}
		if id, isRef := value["_ref"]; isRef {
			if value["_ref"] = b.texts(`SELECT coalesce(sku, handle) FROM nodes WHERE id = $1`, id)[0]; len(value) == 1 {
				return value["_ref"]
			}
		}
		for name, member := range value {
			value[name] = b.readable(member)
		}
	}
	return value
}

func (b *broker) assertField(view, sku, name, want string) {
	b.t.Helper()
	var wanted any
	require.NoError(b.t, json.Unmarshal([]byte(want), &wanted))
	if diff := cmp.Diff(wanted, b.field(view, sku, name)); diff != "" {
		b.t.Errorf("%s of %s in %s (-want +got):\n%s", name, sku, view, diff)
	}
}

// labels returns the labels of a product's attribute values, by code.
func (b *broker) labels(view, sku string) map[string][]string {
	b.t.Helper()
	labels := map[string][]string{}
	for _, attribute := range b.product(view, sku).Attributes {
		for _, value := range attribute.Values {
			labels[attribute.Code] = append(labels[attribute.Code], value.Label)
		}
	}
	return labels
}
