package magento_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/magento"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/source"
)

func hexSignature(secret, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return hex.EncodeToString(mac.Sum(nil))
}

func TestAThousandEventsCauseAFewLookUps(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, stocking(numbered(2)...))
	// The burst must stay one batch however slowly a busy machine sends it.
	b := startBrokerWith(t, shop, "remote: {webhooks: {debounce: 2s, max_wait: 5m}}\nsources:"+shop.source("magento"))
	shop.Save(1, func(p *sim.Product) { p.Price = 11 })

	var senders errgroup.Group
	senders.SetLimit(8)
	for range 1000 {
		senders.Go(func() error { return shop.AnnounceSave(t.Context(), b.subscriber(), 1) })
	}
	require.NoError(t, senders.Wait())
	b.hurry()

	assert.Equal(t, "11.00", b.finalPrice("p1"))
	for _, view := range []string{"default", "de"} {
		assert.LessOrEqual(t, shop.Reads(view, 1), 8)
		assert.Equal(t, 1, shop.Reads(view, 2))
	}
}

func TestResavingEveryProductUnchangedWritesNothingAndCallsNobody(t *testing.T) {
	t.Parallel()
	calls := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		calls <- string(body)
	}))
	t.Cleanup(receiver.Close)
	shop := serveShop(t, sim.Generate(9))
	yaml := "sources:" + shop.source("magento")
	b := startBrokerWith(t, shop, yaml)
	b.RestartWith(fmt.Sprintf("remote: {webhooks: {trigger: [{url: %q, debounce: 10ms}]}}\n%s", receiver.URL, yaml))
	before := b.rowVersions()

	for _, p := range shop.Products() {
		shop.Save(p.ID, func(*sim.Product) {})
		require.NoError(t, shop.AnnounceSave(t.Context(), b.subscriber(), p.ID))
	}
	b.poll()
	b.reconcile()
	b.hurry()
	require.Equal(t, before, b.rowVersions())

	// Calls come in order, so the first being this edit's shows that there was none before.
	shop.Save(1, func(p *sim.Product) { p.Name = sim.Plain("changed at last") })
	b.announce(1)
	select {
	case call := <-calls:
		assert.Contains(t, call, `"created":0,"updated":2,"deleted":0`)
	case <-time.After(2 * time.Minute):
		t.Fatal("a real edit made no call")
	}
}

func TestAnEventIsLookedUpAgainForAPriceComputedAfterTheSave(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(1)...)))
	b.shop.Configure(func(s *sim.Settings) { s.LagPrices = true })
	b.shop.Save(1, func(p *sim.Product) { p.Price = 15 })
	b.announce(1)
	require.Equal(t, "10.00", b.finalPrice("p1"))

	b.shop.Reindex()
	b.hurry()
	assert.Equal(t, "15.00", b.finalPrice("p1"))
}

func TestOnlySignedEventsCountAndTheirContentIsNotBelieved(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(1)...)))
	before := b.rowVersions()
	post := func(body, signature string) int {
		return b.Do(http.MethodPost, "/_webhooks/magento/sync", body, "X-Magento-Signature", signature).Status
	}
	const forged = `{"id":1,"sku":"p1","price":0.01}`

	assert.Equal(t, http.StatusUnauthorized, post(forged, ""))
	assert.Equal(t, http.StatusUnauthorized, post(forged, "not hex"))
	assert.Equal(t, http.StatusUnauthorized, post(forged, hexSignature("guess", forged)))
	assert.Equal(t, http.StatusBadRequest, post("{", hexSignature(eventSecret, "{")))
	assert.Equal(t, 1, b.shop.Reads("default", 1))

	assert.Equal(t, http.StatusAccepted, post(forged, hexSignature("retired-secret", forged)))
	b.publish("products_deleted", 1)
	assert.Equal(t, before, b.rowVersions())
}

func TestWithoutASecretNoEventIsAccepted(t *testing.T) {
	t.Parallel()
	delivery := source.Delivery{Header: http.Header{"X-Magento-Signature": {hexSignature("", "{}")}}, Body: []byte("{}")}
	assert.ErrorContains(t, magento.New(config.DefaultMagento("m")).Handlers()["sync"].Verify(delivery), "webhook_secret")
}

func TestEventBodiesNameTheirKeys(t *testing.T) {
	t.Parallel()
	listed := func(eventType, entities string) string {
		return fmt.Sprintf(`{"meta":{"scope":"de","event_type":%q},"data":{"entities":%s}}`, eventType, entities)
	}
	handlers := magento.New(config.DefaultMagento("m")).Handlers()
	for _, c := range []struct{ handler, body, keys, refusal string }{
		{"sync", `{"id":7,"sku":"mug"}`, "[product:7]", ""},
		{"sync", "\uFEFF" + `{"data":{"entity_id":"7","sku":"mug"},"id":"a-cloud-event"}`, "[product:7]", ""},
		{"sync", `{"sku":"A/10"}`, "[sku:A/10]", ""},
		{"sync", `{"id":4,"path":"1/2/4"}`, "[category:4]", ""},
		{"products", `{"id":"7"}`, "[product:7]", ""},
		{"categories", `{"id":4}`, "[category:4]", ""},
		{"sync", listed("products_updated", `[{"entity_id":"7","attributes":["name"]},{"entity_id":8}]`), "[product:7 product:8]", ""},
		{"sync", listed("products_deleted", `[{"entity_id":"7"}]`), "[deleted:7]", ""},
		{"sync", listed("categories_deleted", `[{"entity_id":"4"}]`), "[category:4]", ""},
		{"sync", listed("product_variants_updated", `[{"entity_id":"configurable/3/1"}]`), "[product:3 product:1]", ""},
		{"sync", listed("product_variants_deleted", `[{"entity_id":"2"}]`), "[product:2]", ""},
		{"sync", listed("reviews_updated", `[{"entity_id":"1"}]`), "[]", ""},
		{"sync", listed("product_updated", `[]`), "[]", `unknown event_type "product_updated"`},
		{"sync", listed("products_updated", `null`), "[]", "data.entities is missing"},
		{"sync", listed("products_updated", `[{"entity_id":"1"},{"entity_id":"1,2"}]`), "[]", `data.entities[1].entity_id: "1,2"`},
		{"sync", `{"id":7,"increment_id":"0001"}`, "[]", "neither a product nor a category"},
		{"sync", `[]`, "[]", "not a JSON event"},
	} {
		changes, err := handlers[c.handler].Receive(t.Context(), nil, source.Delivery{Body: []byte(c.body)})
		var keys []source.Key
		for _, hint := range changes.Marks {
			keys = append(keys, hint.Key)
		}
		assert.Equal(t, c.keys, fmt.Sprint(keys), c.body)
		if c.refusal == "" {
			assert.NoError(t, err, c.body)
		} else if assert.ErrorIs(t, err, source.ErrBadDelivery, c.body) {
			assert.ErrorContains(t, err, c.refusal)
		}
	}
}

func TestRefreshTakesIDsSKUsAndPartsOfTheShop(t *testing.T) {
	t.Parallel()
	src := magento.New(config.DefaultMagento("m"))
	for typed, want := range map[string]string{
		" 007 ": "product:7", "Product: 7": "product:7", "category:3": "category:3", "sku:42": "sku:42",
		"MH01:XS": "sku:MH01:XS", "Stores": "shop:stores", "categories": "shop:categories",
	} {
		key, err := src.ParseKey(typed)
		require.NoError(t, err)
		assert.Equal(t, want, key.String())
	}
	for _, typed := range []string{"product:mug", "category:-1", "sku:"} {
		_, err := src.ParseKey(typed)
		assert.ErrorContains(t, err, "is not a", typed)
	}
}
