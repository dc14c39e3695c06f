package magento_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

// discounted is a shop that takes 10% off tee (ids 1 to 3), mug (4) and imported (5), which has no address.
func discounted() sim.Catalogue {
	catalogue := stocking(append(tee(), simple(4, "mug", 100), simple(5, "imported", 50))...)
	catalogue.Products[4].NoRewrite = true
	catalogue.Rules = []sim.Rule{{ID: 1, Percent: 10, Products: []int{1, 2, 4, 5}}}
	return catalogue
}

func TestPricesAndEditsSurviveAShopThatCannotList(t *testing.T) {
	t.Parallel()
	for says, settings := range map[string]sim.Settings{
		"search engine lists no product":     {SearchDown: true},
		"Use in Search to Yes for the attri": {SKUNotSearchable: true},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			b := startBroker(t, serveShop(t, discounted()))
			before := b.rowVersions()
			b.shop.Configure(func(s *sim.Settings) { *s = settings })
			b.reconcile()
			assert.Equal(t, before, b.rowVersions())
			assert.Contains(t, strings.Join(b.warnings(), "\n"), says)
			assert.Contains(t, failedChecks(t, oauthConfig(b.shop.url))["prices"], says)

			b.shop.Save(4, func(p *sim.Product) { p.Price = 200 })
			b.shop.Save(5, func(p *sim.Product) { p.Price, p.Name, p.Stock.Quantity = 60, sim.Plain("renamed"), 2 })
			b.poll()
			assert.Equal(t, "180.00", b.finalPrice("mug"), "its page still quotes it")
			assert.Equal(t, "45.00", b.finalPrice("imported"))
			assert.Equal(t, "renamed", *b.product("default", "imported").Name)
			b.assertField("default", "imported", "stock", `{"inStock":true,"quantity":2}`)

			b.shop.Configure(func(s *sim.Settings) { *s = sim.Settings{} })
			b.poll()
			assert.Equal(t, "54.00", b.finalPrice("imported"))
			assert.Empty(t, b.warnings())
		})
	}
}

func TestAPriceOutageKeepsTheLastQuotesAndHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, discounted()))
	b.shop.Intercept(func(route string, _ *http.Request) *sim.Fault {
		if route == "graphql" {
			return &sim.Fault{Status: http.StatusOK, Body: `{"errors":[{"message":"No alive nodes"}],"data":{"products":null}}`}
		}
		return nil
	})

	b.shop.Save(4, func(p *sim.Product) { p.Price, p.Stock.Quantity = 200, 1 })
	b.shop.Add(simple(6, "new", 1))
	b.pollPartly("No alive nodes")
	b.assertField("default", "mug", "price", `{"regular":"100.00 EUR","final":"90.00 EUR","currency":"EUR","estimated":true}`)
	b.assertField("default", "mug", "stock", `{"inStock":true,"quantity":1}`)
	assert.NotContains(t, b.skus("default"), "new", "a new product waits for its price")
	assert.Regexp(t, "prices stay as they were last quoted.*No alive nodes", strings.Join(b.warnings(), "\n"))

	b.shop.Intercept(nil)
	b.hurry()
	b.poll()
	assert.Equal(t, []string{"180.00", "1.00"}, []string{b.finalPrice("mug"), b.finalPrice("new")})
	assert.Empty(t, b.warnings())
}

func TestAShopWithoutGraphQLHasNoPricesAndSaysSo(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, discounted())
	shop.Configure(func(s *sim.Settings) { s.NoGraphQL = true })
	b := startBroker(t, shop)
	assert.Nil(t, b.product("default", "mug").Price)
	require.Len(t, b.warnings(), 1)
	assert.Contains(t, b.warnings()[0], "no /graphql")
}

func TestAProductThatTheCatalogueRejectsStaysAFailingKey(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(2)...)))
	b.shop.Save(1, func(p *sim.Product) { p.Price = -5 })
	b.shop.Save(2, func(p *sim.Product) { p.Price = 12 })
	b.pollPartly("price.final: must not be negative")
	b.WaitSQL(`WITH due AS (UPDATE pending_keys SET due_at = now() WHERE key = '2' RETURNING 1) SELECT count(*) = 0 FROM due`)
	assert.Equal(t, []string{"10.00", "12.00"}, []string{b.finalPrice("p1"), b.finalPrice("p2")})
	b.request(false)
	b.WaitSQL(`SELECT requested_at IS NULL FROM sources WHERE name = 'magento'`)
	b.WaitSQL(`SELECT EXISTS (SELECT FROM pending_keys WHERE key = '1' AND failures > 0 AND last_error LIKE '%rejected%price%')`)

	b.shop.Tweak(1, func(p *sim.Product) { p.Price = 5 })
	b.hurry()
	assert.Equal(t, "5.00", b.finalPrice("p1"))
}
