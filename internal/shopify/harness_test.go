package shopify_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const (
	adminKeys      = "admin_access_token: " + shopsim.AdminToken + ", publication: Headless"
	storefrontKeys = "storefront_access_token: " + shopsim.StorefrontToken
	quickDebounce  = "remote: {webhooks: {debounce: 20ms, max_wait: 200ms}}\n"
)

// sourceYAML configures the shop as the source "shop", with the given keys.
func sourceYAML(shop *shopsim.Shop, keys ...string) string {
	return fmt.Sprintf("sources:\n  shop: {type: shopify, store_domain: %s, api_url: %q, webhook_secret: [retired, %s], %s}\n",
		shop.Domain(), shop.URL(), shopsim.ClientSecret, strings.Join(keys, ", "))
}

func newShop(t testing.TB) *shopsim.Shop { return shopsim.New(t, shopsim.Options{}) }

func generatedShop(t testing.TB, products int) *shopsim.Shop {
	shop := newShop(t)
	shop.Generate(shopsim.Catalog{Products: products, Seed: 1})
	return shop
}

// database reads and drives a mirror through SQL, whichever process serves it.
type database struct {
	t    testing.TB
	db   *pgxpool.Pool
	shop *shopsim.Shop
}

// mirror is a server that follows a simulated shop.
type mirror struct {
	*apptest.Server
	database
}

// startWith starts a server without waiting for its first sync.
func startWith(t testing.TB, shop *shopsim.Shop, yaml string) mirror {
	server := apptest.Start(t, yaml)
	return mirror{server, database{t, server.DB, shop}}
}

func startAdmin(t testing.TB, shop *shopsim.Shop) mirror {
	return startWith(t, shop, quickDebounce+sourceYAML(shop, adminKeys))
}

// synced returns a mirror that has finished its first sync and gets no webhooks.
func synced(t testing.TB, shop *shopsim.Shop) mirror { return startAdmin(t, shop).ready() }

func (m mirror) ready() mirror {
	m.WaitReady()
	m.settle()
	return m
}

// listening has the shop send its webhooks to the mirror.
func (m mirror) listening() mirror {
	m.shop.SendWebhooksTo(m.URL + "/_webhooks/shop/sync")
	return m
}

func (d database) wait(query string, args ...any) {
	d.t.Helper()
	apptest.Eventually(d.t, func() error {
		if !scalar[bool](d, "SELECT coalesce(("+query+"), false)", args...) {
			return fmt.Errorf("false: %s", query)
		}
		return nil
	})
}

// settle waits for the webhooks sent so far and the look-ups that they cause.
func (d database) settle() {
	d.t.Helper()
	require.NoError(d.t, d.shop.FlushWebhooks(d.t.Context()))
	d.wait(`SELECT pending_keys = 0 FROM sync_status WHERE source = 'shop'`)
}

// hurry skips the waits before rechecks and retries until the condition holds.
func (d database) hurry(query string, args ...any) {
	d.t.Helper()
	apptest.Eventually(d.t, func() error {
		if scalar[bool](d, "SELECT coalesce(("+query+"), false)", args...) {
			return nil
		}
		d.exec(`UPDATE pending_keys SET due_at = now() WHERE (kind, key) IN
			(SELECT kind, key FROM pending_keys WHERE due_at > now() FOR UPDATE SKIP LOCKED)`)
		d.exec(`UPDATE sources SET not_before = now() WHERE failures > 0`)
		d.exec(`SELECT udl_wake('batch', 'shop'), udl_wake('sync', 'shop')`)
		return fmt.Errorf("false: %s", query)
	})
}

func (d database) drain() {
	d.t.Helper()
	require.NoError(d.t, d.shop.FlushWebhooks(d.t.Context()))
	d.hurry(`SELECT count(*) = 0 FROM pending_keys`)
}

func (d database) trySync(full bool) error {
	if _, err := jobs.RequestSync(d.t.Context(), d.db, "shop", full); err != nil {
		return err
	}
	return jobs.AwaitSync(d.t.Context(), d.db, "shop", func(jobs.Progress) {})
}

func (d database) delta() {
	d.t.Helper()
	exports := fullExports(d.shop)
	require.NoError(d.t, d.trySync(false))
	d.settle()
	require.Equal(d.t, exports, fullExports(d.shop), "the delta became a full sync")
}

func isSweep(export shopsim.Export) bool { return strings.HasPrefix(export.Query, "query udl_sweep") }

func fullExports(shop *shopsim.Shop) int { return len(slices.DeleteFunc(shop.Exports(), isSweep)) }

func (d database) reconcile() {
	d.t.Helper()
	require.NoError(d.t, d.trySync(true))
	d.settle()
}

func (d database) refresh(ids ...string) {
	d.t.Helper()
	d.exec(`SELECT udl_refresh('shop', id) FROM unnest($1::text[]) id`, ids)
	d.settle()
}

func (d database) exec(statement string, args ...any) {
	d.t.Helper()
	_, err := d.db.Exec(d.t.Context(), statement, args...)
	require.NoError(d.t, err)
}

func scalar[T any](d database, query string, args ...any) (value T) {
	d.t.Helper()
	require.NoError(d.t, d.db.QueryRow(d.t.Context(), query, args...).Scan(&value))
	return value
}

func (d database) texts(query string, args ...any) []string {
	d.t.Helper()
	rows, err := d.db.Query(d.t.Context(), query, args...)
	require.NoError(d.t, err)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(d.t, err)
	return texts
}

func (d database) version() store.Version {
	version, err := store.CurrentVersion(d.t.Context(), d.db)
	require.NoError(d.t, err)
	return version
}

func (d database) status(column string) string {
	return scalar[string](d, "SELECT "+column+"::text FROM sync_status")
}

func (d database) has(gid string) bool {
	return scalar[bool](d, `SELECT count(*) > 0 FROM nodes WHERE shopify_id = $1`, gid)
}

func document[T any](d database, gid string) (decoded T) {
	d.t.Helper()
	require.NoError(d.t, json.Unmarshal(scalar[[]byte](d, `SELECT data FROM nodes WHERE shopify_id = $1`, gid), &decoded))
	return decoded
}

func (d database) product(gid string) shopdoc.Product { return document[shopdoc.Product](d, gid) }
func (d database) variant(gid string) shopdoc.Variant { return document[shopdoc.Variant](d, gid) }

func (d database) members(collection *shopsim.Collection) []string {
	return d.texts(`SELECT p.title FROM shopify_collection_products m JOIN shopify_products p ON p.shopify_id = m.product_id
		WHERE m.collection_id = $1 ORDER BY m.position`, collection.GID())
}

// documents returns the text of every Shopify node, without the given fields.
func (d database) documents(without ...string) []string {
	return d.texts(`SELECT id || ' ' || (data - coalesce($1::text[], '{}'))::text FROM nodes WHERE type <> $2 ORDER BY id`,
		without, model.ProfileType)
}

func retitle(t testing.TB, shop *shopsim.Shop, product *shopsim.Product, title string, options ...shopsim.EditOption) {
	require.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Title = title }, options...))
}

func titled(shop *shopsim.Shop, titles ...string) (products []*shopsim.Product, ids []shopsim.ID) {
	for _, title := range titles {
		product := shop.CreateProduct(shopsim.Product{Title: title})
		products, ids = append(products, product), append(ids, product.ID)
	}
	return products, ids
}

func sizes(count int) []*shopsim.Variant {
	variants := make([]*shopsim.Variant, count)
	for i := range variants {
		variants[i] = &shopsim.Variant{
			Options: []string{fmt.Sprint("Size ", i+1)}, Price: fmt.Sprintf("%d.50", 10+i), Stock: []shopsim.Stock{{Available: 5}},
		}
	}
	return variants
}

func shirt(shop *shopsim.Shop, variants int) *shopsim.Product {
	return shop.CreateProduct(shopsim.Product{Title: "Shirt", Options: []string{"Size"}, Variants: sizes(variants)})
}

// operations returns the shop's requests that have one of these names.
func operations(shop *shopsim.Shop, names ...string) []shopsim.Request {
	return slices.DeleteFunc(shop.Requests(), func(r shopsim.Request) bool { return !slices.Contains(names, r.Operation) })
}

func points(requests []shopsim.Request) (spent int) {
	for _, request := range requests {
		spent += request.Cost
	}
	return spent
}
