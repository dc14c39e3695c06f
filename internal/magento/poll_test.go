package magento_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestStockAndNameArriveThoughUpdatedAtStandsStill(t *testing.T) {
	t.Parallel()
	for name, noMSI := range map[string]bool{"with MSI": false, "without MSI": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serveShop(t, stocking(append(tee(), simple(4, "mug", 10), simple(5, "cup", 10))...))
			shop.Configure(func(s *sim.Settings) { s.NoMSI = noMSI })
			shop.Tweak(5, func(p *sim.Product) { p.Stock = sim.Stock{Unmanaged: true} })
			b := startBroker(t, shop)
			b.assertField("default", "cup", "stock", `{"inStock":true}`)

			shop.Tweak(4, func(p *sim.Product) { p.Stock.Quantity, p.Name = 0, sim.Plain("Sold out mug") })
			shop.Tweak(5, func(p *sim.Product) { p.Name = sim.Plain("Renamed by a script") })
			b.poll()
			b.assertField("de", "mug", "stock", `{"inStock":false,"quantity":0}`)
			assert.Equal(t, "Sold out mug", *b.product("de", "mug").Name)
			assert.Equal(t, 1, shop.Reads("de", 5), "a poll reads only what differs")
			assert.Equal(t, 1, shop.Reads("de", 3))

			b.reconcile()
			assert.Equal(t, "Renamed by a script", *b.product("de", "cup").Name)
		})
	}
}

func TestOpenOrdersReduceStockWithoutCausingEndlessLookUps(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, stocking(numbered(2)...))
	shop.Configure(func(s *sim.Settings) { s.Denied = []string{"Magento_Sales::actions_view"} })
	shop.Order(2, 1)
	b := startBroker(t, shop)

	shop.Order(1, 2)
	b.poll()
	b.assertField("default", "p1", "stock", `{"inStock":true,"quantity":3}`)
	assert.Equal(t, 1, shop.Reads("default", 2))

	shop.SetClock(time.Now().Add(time.Minute))
	b.poll()
	reads := shop.Reads("default", 1)
	b.poll()
	assert.Equal(t, reads, shop.Reads("default", 1))
	assert.Equal(t, 1, shop.Requests("orders"), "a refusal is not repeated at each poll")
}

func TestQuantitiesStayOutWhenTheyAreTurnedOff(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(1)...)), "stock_quantities: false")
	b.assertField("default", "p1", "stock", `{"inStock":true}`)
}

func TestSwitchingARuleOffRestoresThePrice(t *testing.T) {
	t.Parallel()
	rule := sim.Rule{ID: 1, Percent: 10, Products: []int{1, 4, 5}}
	catalogue := stocking(append(tee(), simple(4, "mug", 100), simple(5, "found-by-search", 50))...)
	catalogue.Products[4].Visibility = sim.InSearch
	catalogue.Rules = []sim.Rule{rule}
	b := startBroker(t, serveShop(t, catalogue))
	prices := func() []string {
		return []string{b.finalPrice("mug"), b.finalPrice("tee-s"), b.finalPrice("tee"), b.finalPrice("found-by-search")}
	}
	require.Equal(t, []string{"90.00", "18.00", "18.00", "45.00"}, prices())

	rule.Inactive = true
	b.shop.SaveRule(rule)
	b.poll()
	assert.Equal(t, []string{"100.00", "20.00", "20.00", "50.00"}, prices())
	assert.Empty(t, b.shop.Searches(), "a search would show among the shop's popular terms")
}

func TestSpecialPricesStartAndEndAtTheAdminsMidnight(t *testing.T) {
	t.Parallel()
	// The rolling sweep alone would take three polls for these.
	products := numbered(300)
	for i := range products {
		code, date := "special_to_date", "2031-06-30 00:00:00"
		if i%2 == 0 {
			code, date = "special_from_date", "2031-07-01 00:00:00"
		}
		products[i].Attributes["special_price"], products[i].Attributes[code] = sim.Plain("8.000000"), sim.Plain(date)
	}
	shop := serveShop(t, stocking(products...))
	shop.Configure(func(s *sim.Settings) { s.AdminTimezone = "Pacific/Auckland" })
	midnight := time.Date(2031, time.June, 30, 12, 0, 0, 0, time.UTC)
	shop.SetClock(midnight.Add(-30 * time.Minute))
	b := startBroker(t, shop, "store_views: [default]")
	const reduced = `SELECT (substr(sku, 2)::int % 2)::text || ' x ' || count(*) FROM nodes
		WHERE data#>>'{price,final,amount}' = '8.00' GROUP BY substr(sku, 2)::int % 2`
	require.Equal(t, []string{"0 x 150"}, b.texts(reduced))

	shop.SetClock(midnight.Add(time.Minute))
	b.poll()
	assert.Equal(t, []string{"1 x 150"}, b.texts(reduced), "though it is still June in the store's own zone")
}

func TestASoldOutConfigurableIsOutOfStockAndNeverFree(t *testing.T) {
	t.Parallel()
	for name, shown := range map[string]bool{"shop hides it": false, "shop shows it at zero": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serveShop(t, stocking(tee()...))
			shop.Configure(func(s *sim.Settings) { s.ShowOutOfStock = shown })
			b := startBroker(t, shop)
			require.True(t, b.product("default", "tee").AvailableForSale)

			shop.Tweak(1, func(p *sim.Product) { p.Stock.Quantity = 0 })
			shop.Tweak(2, func(p *sim.Product) { p.Stock.Quantity = 0 })
			b.poll()
			b.assertField("default", "tee", "stock", `{"inStock":false}`)
			priceRange := `null`
			if shown {
				priceRange = `{"min":"20.00 EUR","max":"30.00 EUR","regularMin":"20.00 EUR","regularMax":"30.00 EUR"}`
			}
			b.assertField("default", "tee", "priceRange", priceRange)
		})
	}
}

func TestAConfigurableSetOutOfStockIsUnavailableWhateverItsChildrenHave(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(tee()...)))
	b.shop.Tweak(3, func(p *sim.Product) { p.Stock.OutOfStock = true })
	b.poll()
	assert.False(t, b.product("default", "tee").AvailableForSale)
	assert.True(t, b.product("default", "tee-s").AvailableForSale)
}

func TestThePollFindsASecondSaveOfACategoryInTheSameSecond(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, sim.Empty()))
	// A stamp a little ahead stays current however slowly the machine runs.
	stamp := time.Now().Add(4 * time.Minute)
	for _, key := range []string{"first", "second"} {
		b.shop.SaveCategory(sim.KitchenCategory, func(c *sim.Category) { c.URLKey, c.UpdatedAt = sim.Plain(key), stamp })
		b.poll()
		assert.Contains(t, b.categoryPaths("default"), key)
	}
}

func TestThePollLooksAgainForALatePriceAndASecondSaveInTheSameSecond(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(2)...)))
	b.shop.Configure(func(s *sim.Settings) { s.LagPrices = true })
	b.shop.Save(1, func(p *sim.Product) { p.Price = 15 })
	b.shop.Save(2, func(p *sim.Product) { p.Name = sim.Plain("first save") })
	b.poll()
	require.Equal(t, "10.00", b.finalPrice("p1"))

	b.shop.Tweak(2, func(p *sim.Product) { p.Name = sim.Plain("second save") })
	b.shop.SetClock(time.Now().Add(time.Minute))
	b.poll()
	assert.Equal(t, "second save", *b.product("default", "p2").Name)

	b.shop.Reindex()
	b.poll()
	assert.Equal(t, "15.00", b.finalPrice("p1"))

	b.shop.SetClock(time.Now().Add(time.Hour))
	b.poll()
	reads := b.shop.Reads("default", 1)
	b.poll()
	assert.Equal(t, reads, b.shop.Reads("default", 1), "the second looks come to an end")
	assert.Empty(t, b.texts(`SELECT name FROM source_state WHERE name LIKE 'recent/%'`))
}

func TestThePollFindsASaveThatCommitsAfterALaterOne(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(2)...)))
	b.shop.Save(1, func(p *sim.Product) { p.Name = sim.Plain("quick") })
	b.poll()

	b.shop.Save(2, func(p *sim.Product) { p.Name, p.UpdatedAt = sim.Plain("slow"), p.UpdatedAt.Add(-2*time.Minute) })
	b.shop.Add(simple(3, "new", 1))
	b.poll()
	assert.Equal(t, "slow", *b.product("default", "p2").Name)
	assert.Contains(t, b.skus("de"), "new")
}

func TestEditsApplyAfterAnInstanceWhoseClockRanAhead(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(1)...)))
	b.exec(`UPDATE source_state SET value = $1::bigint::text WHERE name = 'stamp'`, time.Now().Add(24*time.Hour).UnixMicro())
	for _, name := range []string{"stamped ahead", "after a restart"} {
		b.shop.Tweak(1, func(p *sim.Product) { p.Name = sim.Plain(name) })
		b.refresh("product:1")
		assert.Equal(t, name, *b.product("default", "p1").Name)
		b.Restart()
	}
	b.WaitSQL(`SELECT value::bigint > $1 FROM source_state WHERE name = 'stamp'`, time.Now().Add(time.Second).UnixMicro())
}

func TestEditsAreFoundAfterTheShopsClockRanAhead(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(2)...)))
	b.shop.SetClock(time.Now().Add(24 * time.Hour))
	b.shop.Save(1, func(*sim.Product) {})
	b.poll()
	b.poll()

	b.shop.SetClock(time.Now())
	b.shop.Save(2, func(p *sim.Product) { p.Name, p.UpdatedAt = sim.Plain("renamed"), p.UpdatedAt.Add(-30*time.Minute) })
	b.poll()
	assert.Equal(t, "renamed", *b.product("default", "p2").Name)
}
