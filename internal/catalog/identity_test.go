package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

const (
	highERP = "erp: {type: catalog, priority: 5, described_attributes_only: false}"
	lowPIM  = "pim: {type: catalog}"
	textCMS = "cms: {type: catalog, override: [description, attributes.color]}"
)

func TestTwoShopsWhoseIDsCollide(t *testing.T) {
	t.Parallel()
	s := newShop(t, highERP, lowPIM)
	s.send("erp", message.Categories, `"id":1,"urlPath":"kitchen"`)
	s.send("pim", message.Categories, `"id":1,"urlPath":"garden"`, `"id":2,"urlPath":"kitchen","name":"Kitchen"`)
	s.send("erp", message.Products, `"id":1,"sku":"mug","name":"ERP mug"`, `"id":2,"sku":"pan","categoryIds":[1]`)
	s.send("pim", message.Products, `"id":1,"sku":"hoe","categoryIds":[1]`, `"id":2,"sku":"mug","name":"PIM mug","categoryIds":[2],"links":[{"productId":1}]`)

	assert.Equal(t, []string{"hoe", "mug", "pan"}, s.skus("default"))
	mug := s.product("mug")
	assert.Equal(t, "ERP mug", *mug.Name)
	assert.Equal(t, []catalogdoc.ExternalID{{Source: "erp", ID: "1"}, {Source: "pim", ID: "2"}}, mug.ExternalIDs)
	assert.Equal(t, s.ref("hoe"), mug.Links[0].Product)
	assert.Equal(t, s.ref("kitchen"), mug.Categories[0].Ref)
	assert.Equal(t, s.ref("kitchen"), s.product("pan").Categories[0].Ref)
	assert.Equal(t, s.ref("garden"), s.product("hoe").Categories[0].Ref)

	s.send("erp", message.Products, `"id":1,"name":null`)
	assert.Equal(t, "PIM mug", *s.product("mug").Name)
}

func TestAJoinKeepsTheOlderIDAndASplitFavoursRank(t *testing.T) {
	t.Parallel()
	s := newShop(t, highERP, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug"`)
	s.send("erp", message.Products, `"id":7,"name":"No SKU yet"`)
	older, alone := s.id("mug"), s.column(`SELECT id FROM catalog_products WHERE sku IS NULL`)

	s.send("erp", message.Products, `"id":7,"sku":"cup"`)
	assert.Equal(t, alone, []string{s.id("cup")})

	s.send("erp", message.Products, `"id":7,"sku":"mug"`)
	assert.Equal(t, []string{"mug"}, s.skus("default"))
	assert.Equal(t, older, s.id("mug"))

	s.send("erp", message.Products, `"id":7,"sku":"beaker"`)
	assert.Equal(t, older, s.id("beaker"))
	assert.NotContains(t, []string{"", older, alone[0]}, s.id("mug"))
}

func TestAnIDOutlivesDisablingAndASwapOfSKUs(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"a"`, `"id":2,"sku":"b"`)
	first, second := s.id("a"), s.id("b")

	s.send("pim", message.Products, `"id":1,"enabled":false`)
	assert.Equal(t, []string{"b"}, s.skus("default"))
	s.send("pim", message.Products, `"id":1,"enabled":true,"sku":"b"`, `"id":2,"sku":"a"`)
	assert.Equal(t, []string{first, second}, []string{s.id("b"), s.id("a")})
}

func TestAProductMadeAgainWinsOverItsFormerSelf(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":10,"sku":"mug","name":"New"`, `"id":9,"sku":"mug","name":"Old"`)
	id := s.id("mug")
	assert.Equal(t, "New", *s.product("mug").Name)
	s.send("pim", message.Products, `"id":9,"deleted":true`)
	assert.Equal(t, id, s.id("mug"))
}

func TestAnOverrideSetsOnlyItsFieldsAndHasNoClaimOnIDs(t *testing.T) {
	t.Parallel()
	s := newShop(t, highERP, textCMS)
	s.send("cms", message.Products,
		`"id":"x","sku":"mug","name":"Unlisted","description":"CMS","enabled":false,"attributes":{"color":"teal","size":"XL"}`,
		`"id":"y","sku":"cup","description":"Other"`)
	assert.Empty(t, s.skus("default"))

	s.send("erp", message.Products, `"id":1,"sku":"mug","name":"Mug","description":"ERP","attributes":{"color":"blue","size":"S"}`)
	mug, id := s.product("mug"), s.id("mug")
	assert.Equal(t, []string{"Mug", "CMS"}, []string{*mug.Name, *mug.Description})
	assert.Equal(t, map[string]string{"color": "teal", "size": "S"}, attributeLabels(mug.Attributes))

	s.send("erp", message.Products, `"id":1,"sku":"cup"`)
	assert.Equal(t, id, s.id("cup"))
	assert.Equal(t, "Other", *s.product("cup").Description)
	assert.Equal(t, []string{"cup"}, s.skus("default"))

	s.send("cms", message.Products, `"id":"y","deleted":true`)
	assert.Equal(t, "ERP", *s.product("cup").Description)
}
