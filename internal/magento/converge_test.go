package magento_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

// randomEdit makes one change that a poll can find, saved or silent, and returns the product's id.
func randomEdit(shop upstream, random *rand.Rand, turn int) int {
	products := shop.Products()
	pick := func() sim.Product { return products[random.IntN(len(products))] }
	id := pick().ID
	save := func(change func(*sim.Product)) { shop.Save(id, change) }
	switch random.IntN(9) {
	case 0:
		save(func(p *sim.Product) { p.Disabled = !p.Disabled })
	case 1:
		save(func(p *sim.Product) { p.SKU = fmt.Sprint("renamed-", turn) })
	case 2:
		save(func(p *sim.Product) { p.Attributes["color"] = sim.Choice(sim.Blue + random.IntN(3)) })
	case 3:
		save(func(p *sim.Product) { p.Links = []sim.Link{{Type: "related", Product: pick().ID}} })
	case 4:
		save(func(p *sim.Product) { p.Children = p.Children[len(p.Children)/2:] })
	case 5:
		shop.Tweak(id, func(p *sim.Product) {
			p.Stock = sim.Stock{Quantity: float64(random.IntN(2)), Reserved: float64(random.IntN(2))}
		})
	case 6:
		shop.SaveRule(sim.Rule{ID: 1, Percent: float64(random.IntN(50)), Products: []int{id}, Categories: []int{sim.ShirtsCategory}})
	case 7:
		save(func(p *sim.Product) { p.Visibility = 1 + random.IntN(4) })
	default:
		shop.Delete(id)
	}
	return id
}

func (b *broker) everyProduct() map[string]any {
	b.t.Helper()
	products := map[string]any{}
	for _, view := range []string{"default", "de"} {
		for _, sku := range b.skus(view) {
			product := document[map[string]any](b, `type = 'CatalogProduct' AND scope = $1 AND sku = $2`, view, sku)
			products[view+" "+sku] = b.readable(product)
		}
	}
	return products
}

func TestPollsAndStrayEventsEndEqualToAFreshSync(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			shop := serveShop(t, sim.Generate(9))
			b := startBroker(t, shop)
			start := time.Now()
			for turn := 1; turn <= 45; turn++ {
				// Twenty edits share each updated_at, and polls fall between them.
				shop.StopClock(start.Add(time.Duration(turn/20) * time.Second))
				id := randomEdit(shop, random, turn)
				if random.IntN(3) == 0 {
					require.NoError(t, b.subscriber().Publish(t.Context(), "products_updated", id))
				}
				if turn%9 == 0 {
					b.poll()
				}
			}
			require.Equal(t, startBroker(t, shop).everyProduct(), b.everyProduct())
		})
	}
}
