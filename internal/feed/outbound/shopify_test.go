package outbound_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

// deployment is one or more servers that mirror a simulated shop, have synced it and have one target.
type deployment struct {
	*receiver
	t       *testing.T
	shop    *shopsim.Shop
	servers []*apptest.Server
}

func deploy(t *testing.T, instances, products int, trigger string) *deployment {
	d := &deployment{receiver: newReceiver(t), t: t, shop: shopsim.New(t, shopsim.Options{})}
	for i := range products {
		d.shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Product ", i)})
	}
	yaml := feedtest.ShopYAML(d.shop)
	first := apptest.Start(t, yaml)
	first.WaitReady()
	d.servers = []*apptest.Server{first}
	d.awaitQuiet()
	d.shop.CaptureWebhooks(true)

	yaml += fmt.Sprintf("remote: {webhooks: {trigger: [{url: '%s', max_wait: 1h, %s}]}}\n", d.url, trigger)
	first.RestartWith(yaml)
	for len(d.servers) < instances {
		d.servers = append(d.servers, apptest.StartOn(t, first.DatabaseURL, yaml))
	}
	return d
}

// send spreads webhooks over the servers.
func (d *deployment) send(webhooks ...shopsim.Webhook) {
	for i, webhook := range webhooks {
		webhook.URL = d.servers[i%len(d.servers)].URL + "/_webhooks/shop/sync"
		status, err := d.shop.Deliver(d.t.Context(), webhook)
		require.NoError(d.t, err)
		require.Equal(d.t, http.StatusAccepted, status)
	}
}

// awaitQuiet returns when nothing is landing and the target is owed nothing.
func (d *deployment) awaitQuiet() {
	d.servers[0].WaitSQL(`SELECT NOT udl_landing() AND NOT EXISTS (SELECT FROM outbound_targets WHERE base_seq < (SELECT max(seq) FROM commits))`)
}

func TestThirtyRapidWebhooksGiveOneCallThatSeesEveryEdit(t *testing.T) {
	t.Parallel()
	for _, instances := range []int{1, 2} {
		t.Run(fmt.Sprint(instances, " servers"), func(t *testing.T) {
			t.Parallel()
			d := deploy(t, instances, 30, "debounce: 3s")
			d.onCall(func(http.ResponseWriter, *http.Request) {
				for _, server := range d.servers {
					result, err := server.TryGraphQL("{ allShopifyProducts { title } }", nil)
					assert.NoError(t, err)
					assert.Equal(t, 30, strings.Count(string(result.Data), "Edited"))
				}
			})
			for _, server := range d.servers {
				require.NotContains(t, server.Query("{ allShopifyProducts { title } }"), "Edited")
			}
			for _, product := range d.shop.Products() {
				require.NoError(t, d.shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Title = "Edited" }))
			}
			webhooks := d.shop.TakeWebhooks()
			require.Len(t, webhooks, 30)
			d.send(webhooks...)

			call := d.await(t)
			assert.EqualValues(t, 30, call.Summary.Updated)
			assert.Contains(t, call.Tags, "ShopifyProduct:"+d.shop.Products()[0].Handle)
			d.awaitQuiet()
			assert.Empty(t, d.requests)
		})
	}
}

func TestAThousandDeliveriesForAnUnchangedProductGiveNoCall(t *testing.T) {
	t.Parallel()
	d := deploy(t, 1, 1, "debounce: 10ms")
	product := d.shop.Products()[0]
	d.shop.ResetLog()
	webhook := d.shop.SignWebhook("products/update", fmt.Appendf(nil, `{"id":%d,"admin_graphql_api_id":%q}`, product.ID, product.GID()))
	for range 1000 {
		d.send(webhook)
	}
	d.awaitQuiet()
	assert.Empty(t, d.requests)
	assert.Positive(t, d.shop.Reads(product.GID()))
	assert.Less(t, d.shop.Reads(product.GID()), 100)
}

func TestASaleFiresOnlyWhenItSellsOut(t *testing.T) {
	t.Parallel()
	d := deploy(t, 1, 1, "debounce: 10ms, quantity_changes: false")
	variant := d.shop.Products()[0].Variants[0]
	stock := func(quantity int) {
		d.shop.Advance(time.Minute)
		require.NoError(t, d.shop.SetStock(variant.ID, d.shop.Locations()[0].ID, quantity))
		d.send(d.shop.TakeWebhooks()...)
		d.servers[0].WaitSQL("SELECT inventory_quantity = $1 FROM shopify_variants", quantity)
		d.awaitQuiet()
	}
	stock(5)
	for len(d.requests) > 0 {
		<-d.requests
	}

	d.shop.Advance(time.Minute)
	require.NoError(t, d.shop.Sell(variant.ID, 1))
	stock(3)
	assert.Empty(t, d.requests)
	stock(0)
	assert.Contains(t, d.await(t).Tags, "ShopifyProduct:"+d.shop.Products()[0].Handle)
}
