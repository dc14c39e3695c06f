package magento_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/magento"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

// exporting is a shop whose integration may use the export module and nothing else.
func exporting(t *testing.T, catalogue sim.Catalogue) upstream {
	t.Helper()
	shop := serveShop(t, catalogue)
	shop.Configure(func(s *sim.Settings) {
		s.Export, s.NoGraphQL = true, true
		s.Denied = []string{"Magento_Backend::store", "Magento_Catalog::products", "Magento_Catalog::categories",
			"Magento_Catalog::attributes_attributes", "Magento_InventoryApi::stock"}
	})
	shop.Scan()
	return shop
}

func route(t *testing.T, shop upstream) string {
	t.Helper()
	return magento.New(oauthConfig(shop.url)).Check(t.Context())[0].Detail
}

func TestTheExportModuleAlonePricesWhatGraphQLCannot(t *testing.T) {
	t.Parallel()
	catalogue := discounted()
	catalogue.Views[1].TaxPercent = 21
	catalogue.Products[0].Stock.Quantity = 0
	catalogue.Products[3].Visibility, catalogue.Products[3].Tiers = sim.NotVisible, []sim.Tier{{Group: sim.AllGroups, Quantity: 5, Price: 50}}
	b := startBroker(t, exporting(t, catalogue))

	b.assertField("de", "tee-s", "price", `{"regular":"24.20 EUR","final":"21.78 EUR","currency":"EUR"}`)
	b.assertField("de", "mug", "price", `{"regular":"121.00 EUR","final":"108.90 EUR","currency":"EUR","tiers":[{"quantity":5,"price":"60.50 EUR"}]}`)
	b.assertField("de", "mug", "stock", `{"inStock":true,"quantity":5}`)
	assert.Empty(t, b.warnings())
	assert.Empty(t, failedChecks(t, oauthConfig(b.shop.url)))
}

func TestChangesArePulledFromTheExportModule(t *testing.T) {
	t.Parallel()
	b := startBroker(t, exporting(t, discounted()))
	var requests atomic.Int64
	b.shop.Intercept(func(string, *http.Request) *sim.Fault { requests.Add(1); return nil })
	b.poll()
	assert.EqualValues(t, 1, requests.Load(), "a quiet poll")

	// No event tells of these.
	b.shop.Order(4, 2)
	b.shop.Delete(5)
	b.shop.SaveCategory(sim.KitchenCategory, func(c *sim.Category) { c.Inactive = true })
	b.shop.Scan()
	b.poll()
	b.assertField("de", "mug", "stock", `{"inStock":true,"quantity":3}`)
	assert.NotContains(t, b.skus("de"), "imported")
	assert.NotContains(t, b.categoryPaths("default"), "kitchen")
	assert.Equal(t, 1, b.shop.Reads("de", 3), "what did not change is not read")

	b.shop.SaveRule(sim.Rule{ID: 1, Percent: 50, Products: []int{4}})
	b.shop.Scan()
	require.NoError(t, b.subscriber().Publish(t.Context(), "export_changed"))
	b.settle()
	assert.Equal(t, []string{"50.00", "20.00"}, []string{b.finalPrice("mug"), b.finalPrice("tee")})

	// The module never sees a change that is undone between two scans.
	b.shop.Tweak(4, func(p *sim.Product) { p.Price = 2 })
	b.refresh("mug")
	b.shop.Tweak(4, func(p *sim.Product) { p.Price = 100 })
	b.shop.SetClock(time.Now().Add(time.Hour))
	b.poll()
	assert.Equal(t, "50.00", b.finalPrice("mug"))
	assert.Contains(t, strings.Join(b.warnings(), "\n"), "cron runs the group udl_export")

	b.shop.Tweak(4, func(p *sim.Product) { p.Unpriceable = true })
	b.shop.Scan()
	b.pollPartly("export module gave no price")
	assert.Equal(t, "50.00", b.finalPrice("mug"))
}

func TestInstallingAndRemovingTheExportModuleKeepsEveryNode(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, sim.Generate(3)))
	before := b.rowVersions()
	switchTo := func(export bool, says string) {
		b.shop.Configure(func(s *sim.Settings) { s.Export = export })
		b.poll()
		b.poll()
		assert.Contains(t, route(t, b.shop), says)
		assert.Equal(t, before, b.rowVersions())
	}
	switchTo(true, "export module")
	assert.Positive(t, b.shop.Requests("offers"))
	switchTo(false, "stock API")
	switchTo(true, "export module")

	b.shop.Tweak(1, func(p *sim.Product) { p.Price = 3 })
	b.shop.ReinstallExport()
	b.poll()
	b.poll()
	assert.Equal(t, "3.00", b.finalPrice("harbour-mug-1"), "numbers that began again lead to a full read")
}
