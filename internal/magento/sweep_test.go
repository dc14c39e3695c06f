package magento_test

import (
	"bytes"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

// startQuiet returns a broker that owes no round of prices and remembers no recent edit.
func startQuiet(t *testing.T, catalogue sim.Catalogue) *broker {
	t.Helper()
	shop := serveShop(t, catalogue)
	shop.StopClock(time.Date(2031, time.June, 2, 8, 0, 0, 0, time.UTC))
	b := startBroker(t, shop)
	shop.StopClock(time.Date(2031, time.June, 2, 9, 0, 0, 0, time.UTC))
	b.poll()
	b.poll()
	require.Empty(t, b.texts(`SELECT name FROM source_state WHERE name LIKE 'recent/%'`))
	return b
}

func TestAQuietPollAsksOneViewOfEachWebsiteAndSharesTheQuantities(t *testing.T) {
	t.Parallel()
	catalogue := stocking(numbered(39)...)
	catalogue.Websites = append(catalogue.Websites, sim.Website{ID: 2, Code: "world", RootCategory: sim.RootCategory})
	catalogue.Views = append(catalogue.Views, sim.View{ID: 3, Code: "nz", Website: 2, Locale: "en_NZ", Currency: "NZD"})
	for i := range catalogue.Products {
		catalogue.Products[i].Websites = []int{1, 2}
	}
	b := startQuiet(t, catalogue)

	// Five polls make a round of quantities, in which one slot holds only seven products.
	before := b.shop.Requests("salable quantity")
	for range 5 {
		prices, quantities := b.shop.Requests("price"), b.shop.Requests("salable quantity")
		b.poll()
		assert.Equal(t, 2*39, b.shop.Requests("price")-prices)
		assert.LessOrEqual(t, b.shop.Requests("salable quantity")-quantities, 16)
	}
	assert.Equal(t, 2*39, b.shop.Requests("salable quantity")-before)
}

func TestAChangeInOneViewIsFoundOnItsTurn(t *testing.T) {
	t.Parallel()
	b := startQuiet(t, stocking(numbered(2)...))
	b.shop.SaveView("de", func(v *sim.View) { v.TaxPercent = 20 })
	b.poll()
	b.poll()
	assert.Equal(t, "12.00", b.product("de", "p1").Price.Final.Amount)
	assert.Equal(t, "10.00", b.finalPrice("p1"))
}

func TestAProductThatOneViewLacksIsComparedInTheOther(t *testing.T) {
	t.Parallel()
	products := numbered(2)
	products[0].DisabledIn, products[1].DisabledIn = []string{"de"}, []string{"default"}
	b := startQuiet(t, stocking(products...))
	b.shop.SaveRule(sim.Rule{ID: 1, Percent: 50, Products: []int{1, 2}})
	b.poll()
	assert.Equal(t, "5.00", b.finalPrice("p1"))
	assert.Equal(t, "5.00", b.product("de", "p2").Price.Final.Amount)
}

func TestAWarningAboutOneViewOutlastsItsTurn(t *testing.T) {
	t.Parallel()
	b := startQuiet(t, stocking(numbered(2)...))
	b.shop.Intercept(func(route string, r *http.Request) *sim.Fault {
		if route == "graphql" && r.Header.Get("Store") == "de" && !asksFor(t, r, "ByAddress") {
			return &sim.Fault{Status: http.StatusOK, Body: `{"data":{"products":{"items":[],"total_count":0}}}`}
		}
		return nil
	})
	b.poll()
	for range 2 {
		b.poll()
		assert.Len(t, b.warnings(), 1)
	}

	b.shop.Intercept(nil)
	b.poll()
	assert.Empty(t, b.warnings())
}

func TestASweepListsABundlesPartsOnlyIfOneIsInvisible(t *testing.T) {
	t.Parallel()
	for name, visibility := range map[string]int{"visible": sim.Everywhere, "invisible": sim.NotVisible} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The strap is neither the cheapest choice nor the dearest, so the kit's range does not show its price.
			strap, kit := simple(2, "strap", 20), simple(4, "kit", 0)
			strap.Visibility = visibility
			kit.Type, kit.BundleOptions = "bundle", []sim.BundleOption{{ID: 1, Type: "radio", Required: true, Selections: []sim.Selection{
				{ID: 1, Product: 1, Quantity: 1}, {ID: 2, Product: 2, Quantity: 1}, {ID: 3, Product: 3, Quantity: 1},
			}}}
			b := startQuiet(t, stocking(simple(1, "ball", 5), strap, simple(3, "mat", 30), kit))
			var listed atomic.Bool
			b.shop.Intercept(func(route string, r *http.Request) *sim.Fault {
				if route == "graphql" && asksFor(t, r, "BundleProduct") {
					listed.Store(true)
				}
				return nil
			})
			b.poll()
			assert.Equal(t, visibility == sim.NotVisible, listed.Load())

			b.shop.SaveRule(sim.Rule{ID: 1, Percent: 50, Products: []int{2}})
			b.poll()
			assert.Equal(t, "10.00", b.finalPrice("strap"))
		})
	}
}

func asksFor(t *testing.T, r *http.Request, word string) bool {
	body, err := io.ReadAll(r.Body)
	assert.NoError(t, err)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(word))
}
