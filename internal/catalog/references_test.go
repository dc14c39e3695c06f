package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

func TestReferencesWaitForTheirTargets(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products,
		`"id":1,"sku":"mug","categoryIds":[3,"3"],"links":[{"productId":2,"position":2},{"type":"upsell","productSku":"pot","position":1}]`)
	assert.Empty(t, s.product("mug").Categories)
	assert.Empty(t, s.product("mug").Links)

	s.send("pim", message.Categories, `"id":3,"urlPath":"kitchen"`)
	s.send("pim", message.Products, `"id":2,"sku":"cup"`, `"id":4,"sku":"pot"`)
	assert.Equal(t, []catalogdoc.Assignment{{Ref: s.ref("kitchen")}}, s.product("mug").Categories)
	assert.Equal(t, []catalogdoc.Link{
		{Type: "upsell", Position: new(int32(1)), Product: s.ref("pot")},
		{Type: "related", Position: new(int32(2)), Product: s.ref("cup")},
	}, s.product("mug").Links)

	s.send("pim", message.Categories, `"id":3,"enabled":false`)
	s.send("pim", message.Products, `"id":2,"enabled":false`, `"id":4,"sku":"pan"`)
	assert.Empty(t, s.product("mug").Categories)
	assert.Empty(t, s.product("mug").Links)
}

func TestACategoryOrdersItsProducts(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM, "cms: {type: catalog, override: [productPositions]}")
	position := func(view string) int32 { return *s.productIn(view, "mug").Categories[0].Position }
	s.send("pim", message.Categories, `"id":3,"urlPath":"kitchen","productPositions":{"2":1}`)
	s.send("pim", message.Products, `"id":1,"sku":"mug","categoryIds":[{"id":3,"position":4}]`, `"id":2,"sku":"cup"`)
	assert.EqualValues(t, 4, position("default"))
	assert.Empty(t, s.product("cup").Categories, "a position assigns nothing")

	s.send("pim", message.Categories, `"id":3,"storeView":"de","productPositions":{"1":8}`, `"id":3,"productPositions":{"1":6}`)
	assert.Equal(t, []int32{6, 8}, []int32{position("default"), position("de")})

	s.send("cms", message.Products, `"id":"p","sku":"mug"`)
	s.send("cms", message.Categories, `"id":"c","urlPath":"kitchen","productPositions":{"p":0}`)
	assert.EqualValues(t, 0, position("de"))

	s.send("cms", message.Categories, `"id":"c","deleted":true`)
	s.send("pim", message.Categories, `"id":3,"productPositions":null`)
	assert.Equal(t, []int32{4, 8}, []int32{position("default"), position("de")})
}

func TestACategoryBelowADisabledOneLeavesTheMenu(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Categories, `"id":2,"urlPath":"men/tops","parentId":1,"image":"tops.jpg"`, `"id":1,"urlPath":"men","parentId":1`)
	assert.Equal(t, s.ref("men"), *s.category("men/tops").Parent)
	assert.Equal(t, "tops.jpg", s.category("men/tops").Image.URL)
	assert.Nil(t, s.category("men").Parent, "a category is not its own parent")
	assert.True(t, s.category("men/tops").IncludeInMenu)

	s.send("pim", message.Categories, `"id":1,"enabled":false`)
	assert.Nil(t, s.category("men/tops").Parent)
	assert.False(t, s.category("men/tops").IncludeInMenu)
}

func TestALinkLeadsOnlyToAProductWithAPage(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM, highERP)
	s.send("pim", message.Products, `"id":1,"sku":"mug","links":[{"productSku":"lid"}]`, `"id":2,"sku":"lid"`)
	s.send("erp", message.Products, `"id":2,"sku":"lid"`)
	require.Len(t, s.product("mug").Links, 1)
	s.send("erp", message.Products, `"id":2,"visibility":"none"`)
	assert.Empty(t, s.product("mug").Links)
	s.configure(lowPIM, "erp: {type: catalog, override: [name]}")
	assert.Len(t, s.product("mug").Links, 1)
}
