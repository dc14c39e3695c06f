package magento_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestInvisiblePartsAreQuotedThroughTheirGroupOrBundle(t *testing.T) {
	t.Parallel()
	strap, ball, set, kit := simple(1, "Strap", 10), simple(2, "ball", 20), simple(3, "set", 0), simple(4, "kit", 0)
	strap.Visibility, ball.Visibility = sim.NotVisible, sim.NotVisible
	set.Type, set.Links = "grouped", []sim.Link{{Type: "associated", Product: 1}}
	kit.Type, kit.BundleOptions = "bundle", []sim.BundleOption{{
		ID: 1, Type: "radio", Required: true, Selections: []sim.Selection{{ID: 1, Product: 2, Quantity: 1}},
	}}
	catalogue := stocking(strap, ball, kit)
	catalogue.Rules = []sim.Rule{{ID: 1, Percent: 10, Products: []int{1, 2}}}
	b := startBroker(t, serveShop(t, catalogue))
	assert.Equal(t, "18.00", b.finalPrice("ball"))
	assert.Nil(t, b.product("default", "Strap").Price, "nothing leads GraphQL to it yet")

	b.shop.Add(set)
	b.announce(3)
	prices := func() []string { return []string{b.finalPrice("Strap"), b.finalPrice("set"), b.finalPrice("ball")} }
	assert.Equal(t, []string{"9.00", "9.00", "18.00"}, prices())
	assert.False(t, b.product("default", "set").Price.Estimated)

	b.refresh("2")
	assert.Equal(t, "18.00", b.finalPrice("ball"), "a part that is read alone keeps its rule")

	b.shop.SaveRule(sim.Rule{ID: 1, Percent: 50, Products: []int{1, 2}})
	b.poll()
	assert.Equal(t, []string{"5.00", "5.00", "10.00"}, prices())
}

func TestASoldOutChildNeverPricesItsParent(t *testing.T) {
	t.Parallel()
	for name, shown := range map[string]bool{"shop hides it": false, "shop quotes it": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serveShop(t, discounted())
			shop.Configure(func(s *sim.Settings) { s.ShowOutOfStock = shown })
			shop.Tweak(1, func(p *sim.Product) { p.Stock.Quantity = 0 })
			b := startBroker(t, shop)
			b.assertField("default", "tee", "price", `{"regular":"30.00 EUR","final":"27.00 EUR","currency":"EUR"}`)
			assert.Equal(t, shown, b.product("default", "tee-s").Price != nil, "a price that was never quoted is not guessed")
		})
	}
}

func TestASoldOutProductIsQuotedOrHasNoPrice(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, discounted()))
	for _, id := range []int{1, 4} {
		b.shop.Tweak(id, func(p *sim.Product) { p.Stock.Quantity = 0 })
	}
	b.poll()
	b.assertField("default", "mug", "price", `{"regular":"100.00 EUR","final":"90.00 EUR","currency":"EUR"}`)
	assert.Nil(t, b.product("default", "tee-s").Price, "nothing would tell when its rule ends")

	b.shop.Save(4, func(p *sim.Product) { p.Price = 45 })
	b.shop.Tweak(1, func(p *sim.Product) { p.Stock.Quantity = 1 })
	b.poll()
	assert.Equal(t, "18.00", b.finalPrice("tee-s"))
	assert.Equal(t, "40.50", b.finalPrice("mug"))
}

func TestVariantsFollowARulesDaysThoughTheShopCachesThem(t *testing.T) {
	t.Parallel()
	for name, searchDown := range map[string]bool{"from lists": false, "from pages": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			now := time.Now()
			day := func(after int) string { return now.AddDate(0, 0, after).Format(time.DateOnly) }
			catalogue := stocking(tee()...)
			catalogue.Rules = []sim.Rule{{ID: 1, Percent: 10, Products: []int{1}, To: day(2)}, {ID: 2, Percent: 50, Products: []int{2}, From: day(3)}}
			b := startBroker(t, serveShop(t, catalogue))
			b.shop.Configure(func(s *sim.Settings) { s.SearchDown = searchDown })
			prices := func() []string { return []string{b.finalPrice("tee-s"), b.finalPrice("tee-m"), b.finalPrice("tee")} }
			assert.Equal(t, []string{"18.00", "30.00", "18.00"}, prices())

			b.shop.SetClock(now.AddDate(0, 0, 5))
			b.poll()
			assert.Equal(t, []string{"20.00", "15.00", "15.00"}, prices())
		})
	}
}
