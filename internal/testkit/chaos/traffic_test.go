package chaos_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

// mostProducts keeps the shop, and so the time of its syncs, from growing throughout a long run.
const mostProducts = 50

const listsQuery = `{ allShopifyProducts(source: "shop") { shopifyId title } allCatalogProducts(limit: 50) { name } }`

// startTraffic keeps the servers busy. Its stop waits until each kind of request has succeeded at least once.
func (w *world) startTraffic() (stop func()) {
	var stops []func()
	for actor, step := range []func(*rand.Rand){w.editShop, w.importProducts, w.pushNote, w.query} {
		random := stream(uint64(actor) + 1)
		stops = append(stops, w.repeat(100*time.Millisecond, func(context.Context) { step(random) }))
	}
	for actor, step := range []func(*rand.Rand){w.editMagento, w.editSpace, w.overrideCopy} {
		random := stream(uint64(actor) + 5)
		stops = append(stops, w.repeat(300*time.Millisecond, func(context.Context) { step(random) }))
	}
	return func() {
		for _, name := range []string{
			"acknowledged: Magento events", "acknowledged: Contentful webhooks", "acknowledged: overrides",
			"acknowledged: shop webhooks", "acknowledged: imports", "acknowledged: pushes", "checked: query replies",
		} {
			apptest.Eventually(w.t, func() error {
				if w.tally.count(name) == 0 {
					return fmt.Errorf("none yet: %s", name)
				}
				return nil
			})
		}
		for _, stop := range stops {
			stop()
		}
	}
}

// answered counts an answer, and reports whether it was an acknowledgement. A fault may cause a 503 or no answer, and nothing else.
func (w *world) answered(what string, status int, err error) bool {
	switch {
	case err != nil:
		w.tally.add("refused: writes with no answer", 1)
	case status == http.StatusServiceUnavailable:
		w.tally.add("refused: writes with a 503", 1)
	case status == http.StatusOK || status == http.StatusAccepted:
		w.tally.add("acknowledged: "+what, 1)
		return true
	default:
		w.tally.add(fmt.Sprintf("refused: %s with a %d", what, status), 1)
		assert.False(w.t, *long, "%s got a %d", what, status)
	}
	return false
}

func (w *world) anyServer(random *rand.Rand) *instance { return w.servers[random.IntN(len(w.servers))] }

// editShop makes any edit of products, markets or content, or hides a product under a new title. Its webhooks are lost or repeated at random.
func (w *world) editShop(random *rand.Rand) {
	products := w.shop.Products()
	chosen := products[random.IntN(len(products))].ID
	switch roll := random.IntN(20); {
	case len(products) > mostProducts:
		assert.NoError(w.t, w.shop.DeleteProduct(chosen))
	case roll == 0:
		assert.NoError(w.t, w.shop.UpdateProduct(chosen, func(p *shopsim.Product) {
			p.Status, p.Title = shopsim.Draft, fmt.Sprint("Draft ", random.Uint32())
		}))
		w.shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Replacement ", random.Uint32())})
	case roll < 5:
		w.shop.RandomMarketEdit(random)
	case roll < 9:
		w.shop.RandomContentEdit(random)
	default:
		w.shop.RandomEdit(random)
	}
	w.titles.allow(w.shop)
	w.tally.add("traffic: shop edits", 1)
	for _, webhook := range w.shop.TakeWebhooks() {
		for range random.IntN(3) {
			status, err := w.anyServer(random).deliver("shop", webhook)
			w.answered("shop webhooks", status, err)
		}
	}
}

// query reads from any instance. Faults may fail it, but what it does return must be fit to show.
func (w *world) query(random *rand.Rand) {
	instances := w.instances()
	result, err := instances[random.IntN(len(instances))].TryGraphQL(listsQuery, nil)
	if err != nil || len(result.Errors) > 0 {
		w.tally.add("refused: queries", 1)
		return
	}
	var data struct{ AllShopifyProducts []titled }
	assert.NoError(w.t, json.Unmarshal(result.Data, &data))
	assert.False(w.t, strings.Contains(string(result.Data), disabledName), "a disabled product was served")
	w.titles.saw("GraphQL", data.AllShopifyProducts...)
	w.tally.add("checked: query replies", 1)
}
