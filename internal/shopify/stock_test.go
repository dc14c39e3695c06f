package shopify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestAnUntrackedVariantHasNoQuantity(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shop.CreateProduct(shopsim.Product{Title: "Print", Variants: []*shopsim.Variant{
		{Untracked: true, Stock: []shopsim.Stock{{Available: -7}}},
		{SellsWhenOutOfStock: true, Stock: []shopsim.Stock{{Available: -2}}},
	}})
	const stock = `SELECT concat_ws(' ', data ->> 'inventoryTracked', data ->> 'inventoryPolicy', data ->> 'inventoryQuantity',
		data #>> '{inventoryLevels,0,available}') FROM nodes WHERE data ? 'product' ORDER BY id`
	want := []string{"false DENY", "true CONTINUE -2 -2"}
	m := atRest(t, shop)
	assert.Equal(t, want, m.texts(stock))

	m.delta()
	assert.Zero(t, shop.Reads(product.GID()), "the sweep must agree")
	m.refresh(product.GID())
	assert.Equal(t, want, m.texts(stock))
	assert.Equal(t, []string{"", "-2"}, storefrontMirror(t, shop).ready().texts(stock))
}

func TestTheSweepComparesEachVariant(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	soldOut, fewer, cheaper := shirt(shop, 2), shirt(shop, 2), shirt(shop, 2)
	m := atRest(t, shop)

	require.NoError(t, shop.SetStock(soldOut.Variants[1].ID, 0, 0, shopsim.Untraced))
	require.NoError(t, shop.SetStock(fewer.Variants[1].ID, 0, 3, shopsim.Untraced))
	require.NoError(t, shop.UpdateVariant(cheaper.Variants[1].ID, func(v *shopsim.Variant) { v.Price = "1.00" }, shopsim.Untraced))
	m.delta()

	assert.False(t, m.variant(soldOut.Variants[1].GID()).AvailableForSale)
	m.requireFaithful()
}

func TestAStockEventReadsOnlyStock(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 300)
	m := atRest(t, shop).listening()

	require.NoError(t, shop.SetStock(product.Variants[299].ID, 0, 0))
	m.settle()
	assert.Equal(t, operations(shop, "StockByID"), shop.Requests())
	assert.Equal(t, 10, points(shop.Requests()), "the docs give this price")
	m.requireFaithful()

	require.NoError(t, shop.SetStock(product.Variants[7].ID, shop.CreateLocation(shopsim.Location{Name: "New"}).ID, 9, shopsim.Silent))
	m.delta()
	assert.Empty(t, operations(shop, "Products", "ProductsByID"), "a poll reads only stock too")
	m.requireFaithful()
}

func TestAStockEventForWhatTheMirrorHasWrongMendsTheProduct(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	drafted, hidden, grown := shirt(shop, 1), shirt(shop, 2), shirt(shop, 1)
	m := atRest(t, shop).listening()
	require.NoError(t, shop.UpdateProduct(drafted.ID, func(p *shopsim.Product) { p.Status = shopsim.Draft }, shopsim.Silent))
	require.NoError(t, shop.UpdateVariant(hidden.Variants[1].ID, func(v *shopsim.Variant) { v.HiddenFrom = shopsim.Headless }))
	require.NoError(t, shop.UpdateProduct(grown.ID, func(p *shopsim.Product) { p.Variants = append(p.Variants, sizes(2)[1]) }, shopsim.Silent))
	shop.CreateProduct(shopsim.Product{Title: "New"}, shopsim.Silent)

	for _, product := range shop.Products() {
		require.NoError(t, shop.SetStock(product.Variants[len(product.Variants)-1].ID, 0, 77))
	}
	m.settle()

	m.requireFaithful()
}

func TestStockEventsAloneGiveWhatAFullSyncDoes(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 15)
	m := atRest(t, shop).listening()
	products, locations, random := shop.Products(), shop.Locations(), rand.New(rand.NewPCG(1, 0))

	for range 150 {
		variants := products[random.IntN(len(products))].Variants
		variant, location := variants[random.IntN(len(variants))], locations[random.IntN(len(locations))]
		require.NoError(t, shop.UpdateVariant(variant.ID, func(v *shopsim.Variant) {
			v.Stock = []shopsim.Stock{{Location: location.ID, Available: random.IntN(3) - 1}}
		}))
	}
	m.settle()

	assert.Equal(t, synced(t, shop).documents(), m.documents())
}

func TestAnEditGoesBeforeEightHundredStockEventsWhichFitTheBudget(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	for i := range 200 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Shirt ", i), Options: []string{"Size"}, Variants: sizes(4)})
	}
	products, drafted := shop.Products(), shirt(shop, 1)
	m := atRest(t, shop).listening()
	// Nothing is looked up until all the events are waiting.
	m.exec(`UPDATE sources SET paused = true`)
	for _, product := range products {
		for _, variant := range product.Variants {
			require.NoError(t, shop.SetStock(variant.ID, 0, 4))
		}
	}
	require.NoError(t, shop.UpdateProduct(drafted.ID, func(p *shopsim.Product) { p.Status = shopsim.Draft }))
	require.NoError(t, shop.FlushWebhooks(t.Context()))
	m.exec(`UPDATE pending_keys SET first_marked_at = first_marked_at - interval '1 minute'`)
	m.exec(`UPDATE sources SET paused = false`)
	m.settle()

	m.requireFaithful()
	assert.Zero(t, slices.IndexFunc(shop.Requests(), func(r shopsim.Request) bool { return r.Operation == "ProductsByID" }))
	spent := points(operations(shop, "Stock", "StockByID"))
	assert.Less(t, spent, 15*shopsim.StandardBudget().RestoreRate, "a Standard plan must refill that within 15 s")
	t.Log(spent, "points")
}
