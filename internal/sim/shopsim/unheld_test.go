package shopsim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestUnheldProductsAreTheSameHoweverTheyAreRead(t *testing.T) {
	const count = 450
	shop := open(t, shopsim.Options{Unheld: count})
	const fields = "id sku price product { id title }"
	exported := shop.export("{ productVariants { edges { node { " + fields + " } } } }")
	require.Len(t, exported, count)
	assert.Equal(t, exported[:250], at(shop.data("{ productVariants(first: 250) { nodes { "+fields+" } } }", nil), "productVariants.nodes"))

	last := shop.UnheldProduct(count - 1)
	assert.Equal(t, last.Title, at(exported[count-1], "product.title"))
	assert.Equal(t, exported[count-1], at(shop.data(`query ($id: ID!) { productVariant(id: $id) { `+fields+` } }`,
		object{"id": last.Variants[0].GID()}), "productVariant"))

	collections := shop.export("{ collections { edges { node { id products { edges { node { id } } } } } } }")
	assert.Len(t, collections, len(shop.Collections())+count)
	assert.Empty(t, shop.Products(), "reading them must not keep them")
	assert.Equal(t, "NOT_SIMULATED", shop.admin(`{ products(first: 1, query: "title:Tee") { nodes { id } } }`, nil).code())
}
