package shopify_test

import (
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
