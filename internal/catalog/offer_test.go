package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/catalog/message"
)

const rankedERP = "erp: {type: catalog, priority: 1}"

func TestAmountsInAnotherCurrencyDoNotShowThrough(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM, rankedERP)
	s.send("pim", message.Products, `"id":1,"sku":"mug","price":{"regular":10,"final":8,"currency":"EUR","tiers":[{"quantity":5,"price":7}]}`)
	s.send("erp", message.Products, `"id":1,"sku":"mug","price":{"regular":1600,"currency":"JPY"}`)
	assert.Equal(t, "1600.00", s.product("mug").Price.Final.Amount)
	assert.Empty(t, s.product("mug").Price.Tiers)

	s.send("erp", message.Products, `"id":1,"price":{"regular":11,"currency":"EUR"}`)
	assert.Equal(t, "11.00-11.00, regular 11.00-11.00", priceRange(s.product("mug")))
	assert.Empty(t, s.product("mug").Price.Tiers)

	s.send("erp", message.Products, `"id":1,"price":{"regular":null,"final":9}`)
	assert.Equal(t, "9.00-9.00, regular 10.00-10.00", priceRange(s.product("mug")))
	assert.Len(t, s.product("mug").Price.Tiers, 1)
}

func TestASoldOutVariantDoesNotUndercutThoseForSale(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM, rankedERP)
	s.send("pim", message.Products, `"id":1,"sku":"tee"`,
		`"id":2,"sku":"tee-s","price":{"final":20,"estimated":true},"stock":{"inStock":false}`,
		`"id":3,"sku":"tee-m","price":{"final":"23.80"}`)
	s.send("pim", message.Variants, `"id":1,"parentId":1,"productId":2`, `"id":2,"parentId":1,"productId":3`)
	assert.Equal(t, "23.80-23.80, regular 23.80-23.80", priceRange(s.product("tee")))
	assert.False(t, s.product("tee").Price.Estimated)
	assert.True(t, s.product("tee-s").Price.Estimated)

	s.send("pim", message.Products, `"id":3,"price":{"final":21,"estimated":true},"stock":{"inStock":false}`)
	assert.Equal(t, "20.00-21.00, regular 20.00-21.00", priceRange(s.product("tee")))
	assert.True(t, s.product("tee").Price.Estimated)

	s.send("erp", message.Products, `"id":1,"sku":"tee-s","price":{"final":22}`)
	assert.False(t, s.product("tee-s").Price.Estimated, "the mark goes with the amount that was replaced")
}
