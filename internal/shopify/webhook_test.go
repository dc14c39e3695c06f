package shopify_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func aboutProduct(shop *shopsim.Shop, topic string, product *shopsim.Product) shopsim.Webhook {
	return shop.SignWebhook(topic, fmt.Appendf(nil, `{"id":%d}`, product.ID))
}

func (d database) deliver(webhook shopsim.Webhook) int {
	d.t.Helper()
	status, err := d.shop.Deliver(d.t.Context(), webhook)
	require.NoError(d.t, err)
	return status
}

func TestOnlyDeliveriesSignedForThisShopAreAccepted(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := atRest(t, shop).listening()
	retitle(t, shop, product, "Edited", shopsim.Silent)

	for name, spoil := range map[string]func(*shopsim.Webhook){
		"altered body": func(w *shopsim.Webhook) { w.Body = append(w.Body, ' ') },
		"no signature": func(w *shopsim.Webhook) { w.Header.Del("X-Shopify-Hmac-Sha256") },
		"another shop": func(w *shopsim.Webhook) { w.Header.Set("X-Shopify-Shop-Domain", "other.myshopify.com") },
	} {
		webhook := aboutProduct(shop, "products/update", product)
		spoil(&webhook)
		assert.Equal(t, http.StatusUnauthorized, m.deliver(webhook), name)
	}
	shop.SetWebhookSecret("guessed")
	assert.Equal(t, http.StatusUnauthorized, m.deliver(aboutProduct(shop, "products/update", product)))
	m.settle()
	assert.Empty(t, shop.Requests())

	shop.SetWebhookSecret("retired")
	assert.Equal(t, http.StatusAccepted, m.deliver(aboutProduct(shop, "products/update", product)))
	m.settle()
	m.requireFaithful()
}

func TestDeliveriesAreMatchedAgainstTheShopsOwnDomain(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := startWith(t, shop, quickDebounce+strings.Replace(sourceYAML(shop, adminKeys), shop.Domain(), "renamed.myshopify.com", 1)).ready()
	m.Restart()
	m.listening()

	webhook := aboutProduct(shop, "products/update", product)
	assert.Equal(t, http.StatusAccepted, m.deliver(webhook))
	webhook.Header.Set("X-Shopify-Shop-Domain", "other.myshopify.com")
	assert.Equal(t, http.StatusUnauthorized, m.deliver(webhook))
}

func TestUnknownTopicIsAcknowledgedAndABodyWithoutAnIDIsRefused(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	m := synced(t, shop).listening()

	assert.Equal(t, http.StatusAccepted, m.deliver(shop.SignWebhook("orders/create", []byte(`{"id":1}`))))
	assert.Equal(t, http.StatusAccepted, m.deliver(shop.SignWebhook("product_publications/delete", []byte(`{"id":null}`))))
	for _, body := range []string{``, `{"id":1`, `{}`, `{"id":null}`, `{"id":1.5}`, `{"id":"1 OR id:2"}`, strings.Repeat("[", 9<<20)} {
		assert.Equal(t, http.StatusBadRequest, m.deliver(shop.SignWebhook("products/update", []byte(body))), "%.20s", body)
	}
	assert.Empty(t, m.texts(`SELECT key FROM pending_keys`))
}

func TestReplayedDeleteOfAProductThatExistsDeletesNothing(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	m := synced(t, shop).listening()
	version := m.version()

	require.Equal(t, http.StatusAccepted, m.deliver(aboutProduct(shop, "products/delete", product)))
	m.drain()

	assert.Positive(t, shop.Reads(product.GID()))
	assert.Equal(t, version, m.version())
}

func TestStockWebhookAloneChangesTheRightVariant(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	m := synced(t, shop).listening()
	shop.CaptureWebhooks(true)

	require.NoError(t, shop.SetStock(product.Variants[1].ID, 0, 0))
	webhooks := shop.TakeWebhooks()
	require.Len(t, webhooks, 1)
	require.Equal(t, "inventory_levels/update", webhooks[0].Topic)
	m.deliver(webhooks[0])
	m.settle()

	assert.Equal(t, []string{"true 5", "false 0"},
		m.texts(`SELECT available || ' ' || inventory_quantity FROM shopify_variants ORDER BY position`))
}

func TestFloodOfDeliveriesCausesAFewReadsAndNoChange(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	// The long waits keep the count of reads apart from the speed of the machine.
	m := startWith(t, shop, "remote: {webhooks: {debounce: 2s, max_wait: 1m}}\n"+sourceYAML(shop, adminKeys)).ready().listening()
	version := m.version()

	var senders errgroup.Group
	senders.SetLimit(8)
	for range 1000 {
		senders.Go(func() error {
			status, err := shop.Deliver(t.Context(), aboutProduct(shop, "products/update", product))
			assert.Equal(t, http.StatusAccepted, status)
			return err
		})
	}
	require.NoError(t, senders.Wait())
	m.drain()

	assert.Positive(t, shop.Reads(product.GID()))
	assert.LessOrEqual(t, shop.Reads(product.GID()), 8)
	assert.Equal(t, version, m.version())
}

func TestSteadyStreamOfWebhooksIsNotStarved(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := startWith(t, shop, sourceYAML(shop, adminKeys)).ready().listening()
	streaming, stop := context.WithCancel(t.Context())
	var stream errgroup.Group
	stream.Go(func() (err error) {
		for edit := 0; err == nil && pause.For(streaming, 100*time.Millisecond) == nil; edit++ {
			err = shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Title = fmt.Sprint("Edit ", edit) })
		}
		return err
	})

	for range 2 {
		m.wait(`SELECT title <> $1 FROM shopify_products`, m.product(product.GID()).Title)
	}

	stop()
	require.NoError(t, stream.Wait())
	m.settle()
	m.requireFaithful()
}

func reachableAt(address string) string {
	return fmt.Sprintf("listen: %s\npublic_url: http://%[1]s\nread_token: a-token-for-readers\n", address)
}

func TestSubscriptionsAreCreatedAndRestored(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{LoopbackWebhooks: true})
	m := startWith(t, shop, reachableAt(apptest.FreeAddress(t))+quickDebounce+sourceYAML(shop, adminKeys)).ready()
	const topics = 16
	require.Len(t, shop.Subscriptions(), topics)

	shop.DropSubscriptions()
	m.delta()
	m.delta()
	assert.Len(t, shop.Requests("webhookSubscriptionCreate"), 2*topics)

	product := shirt(shop, 1)
	m.settle()
	assert.True(t, m.has(product.GID()))
}

func TestRefusedSubscriptionIsAWarningAndTheSyncGoesOn(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 3)
	m := startWith(t, shop, reachableAt(apptest.FreeAddress(t))+sourceYAML(shop, adminKeys)).ready()

	m.requireFaithful()
	assert.Contains(t, m.status("warnings"), "public_url must be a public https address")
}
