package shopsim_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func topicsOf(webhooks []shopsim.Webhook) []string {
	var topics []string
	for _, webhook := range webhooks {
		topics = append(topics, webhook.Topic)
	}
	return topics
}

func bodyOf(t *testing.T, webhook shopsim.Webhook) object {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(webhook.Body))
	decoder.UseNumber()
	var body object
	require.NoError(t, decoder.Decode(&body))
	return body
}

func signature(secret string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// receiver answers every delivery with status and passes it on.
func receiver(t *testing.T, status int) (string, chan shopsim.Webhook) {
	t.Helper()
	received := make(chan shopsim.Webhook, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		received <- shopsim.Webhook{Topic: r.Header.Get("X-Shopify-Topic"), Header: r.Header, Body: body}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	return server.URL, received
}

func (s testShop) subscribe(topic, uri string) any {
	s.t.Helper()
	return at(s.data(`mutation($topic: WebhookSubscriptionTopic!, $uri: String) {
		webhookSubscriptionCreate(topic: $topic, webhookSubscription: {uri: $uri, format: JSON}) {
			webhookSubscription { id } userErrors { message }
		}
	}`, object{"topic": topic, "uri": uri}), "webhookSubscriptionCreate")
}

func TestSubscribedTopicsAreSignedAndDelivered(t *testing.T) {
	shop := open(t, shopsim.Options{LoopbackWebhooks: true})
	url, received := receiver(t, http.StatusOK)
	shop.subscribe("PRODUCTS_CREATE", url)
	variants := make([]*shopsim.Variant, 150)
	for i := range variants {
		variants[i] = &shopsim.Variant{}
	}
	product := shop.CreateProduct(shopsim.Product{Title: "Tee", Tags: []string{"a", "b"}, Variants: variants})
	require.NoError(t, shop.DeleteProduct(product.ID))
	require.NoError(t, shop.FlushWebhooks(t.Context()))

	require.Len(t, received, 1)
	webhook := <-received
	assert.Equal(t, signature(shopsim.ClientSecret, webhook.Body), webhook.Header.Get("X-Shopify-Hmac-Sha256"))
	assert.Equal(t, shop.Domain(), webhook.Header.Get("X-Shopify-Shop-Domain"))
	body := bodyOf(t, webhook)
	assert.Equal(t, json.Number(product.ID.String()), body["id"])
	assert.Equal(t, []any{"active", "a, b"}, []any{body["status"], body["tags"]})
	assert.Len(t, body["variants"], 100)
	assert.Len(t, body["variant_gids"], 150)
}

func TestSubscriptionRules(t *testing.T) {
	shop := open(t, shopsim.Options{})
	refusal := func(topic, uri string) any { return at(shop.subscribe(topic, uri), "userErrors.0.message") }
	id := at(shop.subscribe("PRODUCTS_CREATE", "https://shop.example/a"), "webhookSubscription.id")
	assert.Contains(t, refusal("PRODUCTS_CREATE", "https://shop.example/a"), "already been taken")
	assert.Contains(t, refusal("PRODUCTS_CREATE", "http://127.0.0.1/a"), "http:// is not supported")
	assert.Contains(t, refusal("PRODUCTS_CREATE", "shop.example"), "invalid")
	shop.RevokeScopes("read_inventory")
	assert.Contains(t, refusal("INVENTORY_LEVELS_UPDATE", "https://shop.example/a"), "specified topic")

	shop.data(`mutation($id: ID!) {
		webhookSubscriptionUpdate(id: $id, webhookSubscription: {uri: "https://shop.example/b", includeFields: ["title"]}) { __typename }
	}`, object{"id": id})
	shop.CaptureWebhooks(true)
	shop.createProducts("Mug")
	created := shop.TakeWebhooks()[1]
	assert.Equal(t, "https://shop.example/b", created.URL)
	assert.Equal(t, object{"title": "Mug"}, bodyOf(t, created))

	const remove = `mutation($id: ID!) { webhookSubscriptionDelete(id: $id) { userErrors { message } } }`
	assert.Empty(t, at(shop.data(remove, object{"id": id}), "webhookSubscriptionDelete.userErrors"))
	assert.Len(t, at(shop.data(remove, object{"id": id}), "webhookSubscriptionDelete.userErrors"), 1)

	shop.subscribe("PRODUCTS_CREATE", "https://shop.example/a")
	shop.DropSubscriptions()
	assert.Empty(t, at(shop.data(`{ webhookSubscriptions(first: 9) { nodes { id } } }`, nil), "webhookSubscriptions.nodes"))
}

func TestEightFailuresDeleteASubscription(t *testing.T) {
	shop := open(t, shopsim.Options{LoopbackWebhooks: true})
	url, _ := receiver(t, http.StatusServiceUnavailable)
	shop.subscribe("PRODUCTS_CREATE", url)
	shop.createProducts("1", "2", "3", "4", "5", "6", "7")
	require.NoError(t, shop.FlushWebhooks(t.Context()))
	assert.Len(t, shop.Subscriptions(), 1)
	shop.createProducts("8")
	require.NoError(t, shop.FlushWebhooks(t.Context()))
	assert.Empty(t, shop.Subscriptions())
}

func TestCapturedWebhooksWaitForTheTest(t *testing.T) {
	shop := open(t, shopsim.Options{})
	url, received := receiver(t, http.StatusAccepted)
	shop.SendWebhooksTo(url)
	shop.CaptureWebhooks(true)
	require.NoError(t, shop.DeleteCollection(shop.CreateCollection(shopsim.Collection{Title: "All"}).ID))
	require.NoError(t, shop.FlushWebhooks(t.Context()))
	assert.Empty(t, received)

	captured := shop.TakeWebhooks()
	require.Equal(t, []string{"collections/create", "collections/delete"}, topicsOf(captured))
	status, err := shop.Deliver(t.Context(), captured[1])
	require.NoError(t, err)
	assert.Equal(t, http.StatusAccepted, status)
	assert.Equal(t, captured[1].Body, (<-received).Body)

	shop.SetWebhookSecret("rotated")
	assert.Equal(t, signature("rotated", []byte("{}")), shop.SignWebhook("app/uninstalled", []byte("{}")).Header.Get("X-Shopify-Hmac-Sha256"))
}
