package shopify_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestOnePollBringsEveryCountryAndLanguageUpToDateWithWebhooksLost(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			shop := localizedShop(t, 10, 5, 3)
			s := &storm{mirror: abroad(t, shop, everywhere).listening(), random: rand.New(rand.NewPCG(seed, 2))}
			shop.CaptureWebhooks(true)
			for range 5 {
				for range 30 {
					t.Log(shop.RandomMarketEdit(s.random))
					if s.random.IntN(3) == 0 {
						t.Log(shop.RandomEdit(s.random))
						s.backlog = append(s.backlog, shop.TakeWebhooks()...)
						s.deliverSome()
					}
				}
				require.NoError(t, s.trySync(false))
				s.drain()

				s.requireFaithfulEverywhere()
				assert.Empty(t, s.mentioning(shopsim.HiddenPrice))
				assert.Empty(t, s.mentioning(shopsim.HiddenText))
			}
			assert.Equal(t, abroad(t, shop, everywhere).documents("updatedAt"), s.documents("updatedAt"), "a mirror with no history")
		})
	}
}

func TestARateMoveWritesOnlyThePricesThatItChanges(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.CreateProduct(shopsim.Product{Title: "Pen", Variants: []*shopsim.Variant{{Price: "5.00"}}})
	sofa := shop.CreateProduct(shopsim.Product{Title: "Sofa", Variants: []*shopsim.Variant{{Price: "1000.50"}}})
	shop.UpdateMarkets(func(m *shopsim.Markets) { m.Market("DE").Rounding = true })
	m := abroad(t, shop, "countries: [de]")
	before := m.version()

	shop.UpdateMarkets(func(m *shopsim.Markets) { m.Rates["EUR"] = "0.9001" })
	m.delta()
	assert.Equal(t, before, m.version())

	unchanged := m.documents()
	shop.UpdateMarkets(func(m *shopsim.Markets) { m.Rates["EUR"] = "0.91" })
	m.delta()
	assert.Equal(t, []string{fmt.Sprint("shop:ShopifyPrices::Product/", sofa.ID)},
		m.texts(`SELECT id FROM nodes WHERE type <> 'UdlSource' AND id || ' ' || data::text <> ALL($1)`, unchanged))
	m.requireFaithfulEverywhere()
}

func TestALargeShopIsRepricedByAFullSyncAndHiddenByOnePoll(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	var last *shopsim.Product
	for i := range 1300 {
		last = shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Pen ", i)})
	}
	shop.CreateProduct(shopsim.Product{Title: "Home only", NotSoldIn: []string{"DE"}})
	m := abroad(t, shop, "countries: [DE]")

	require.NoError(t, shop.UpdateProduct(last.ID, func(p *shopsim.Product) { p.NotSoldIn = []string{"DE"} }))
	shop.UpdateMarkets(func(m *shopsim.Markets) { m.Rates["JPY"] = "150" })
	m.delta()
	assert.Equal(t, 2, scalar[int](m.database, `SELECT count(*) FROM nodes WHERE type = 'ShopifyExclusion'`))

	shop.UpdateMarkets(func(m *shopsim.Markets) { m.Rates["EUR"] = "0.5" })
	require.NoError(t, m.trySync(false))
	m.settle()
	assert.Len(t, m.mentioning(`"5.00"`), 1299)
	m.delta()
}
