package shopify_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestThirtyRapidWebhooksToTwoServersGiveOneRebuildThatSeesThemAll(t *testing.T) {
	t.Parallel()
	const edits = 30
	shop := newShop(t)
	for i := range edits {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Product ", i)})
	}
	first := atRest(t, shop)

	type rebuild struct{ updated, seen int }
	rebuilds := make(chan rebuild, edits+1)
	builder := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var call struct{ Summary struct{ Updated int } }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&call))
		result, err := first.TryGraphQL(`{ allShopifyProducts { title } }`, nil)
		assert.NoError(t, err)
		rebuilds <- rebuild{call.Summary.Updated, strings.Count(string(result.Data), "Edited")}
	}))
	t.Cleanup(builder.Close)
	yaml := fmt.Sprintf("remote: {webhooks: {trigger: [{url: %q, debounce: 2s}]}}\n", builder.URL) + sourceYAML(shop, adminKeys)
	first.RestartWith(yaml)
	servers := []*apptest.Server{first.Server, apptest.StartOn(t, first.DatabaseURL, yaml)}

	for i, product := range shop.Products() {
		retitle(t, shop, product, "Edited")
		webhook := aboutProduct(shop, "products/update", product)
		webhook.URL = servers[i%2].URL + "/_webhooks/shop/sync"
		require.Equal(t, http.StatusAccepted, first.deliver(webhook))
	}
	apptest.Eventually(t, func() error { return arrived(rebuilds) })
	assert.Equal(t, rebuild{updated: edits, seen: edits}, <-rebuilds)

	// Calls are made in order, so a second one for the burst would come before that for a later edit.
	first.drain()
	retitle(t, shop, shop.Products()[0], "Later")
	first.refresh(shop.Products()[0].GID())
	apptest.Eventually(t, func() error { return arrived(rebuilds) })
	assert.Equal(t, rebuild{updated: 1, seen: edits - 1}, <-rebuilds)
}

func arrived[T any](queue chan T) error {
	if len(queue) == 0 {
		return fmt.Errorf("no %T has arrived", *new(T))
	}
	return nil
}
