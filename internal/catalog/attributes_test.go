package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

func TestAttributesTakeTheirLabelsFromEachView(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","attributes":{"color":[5,"6",7],"litres":0.50}`)
	s.send("pim", message.Attributes,
		`"id":93,"code":"color","label":"Colour","filterable":true,"options":[{"value":5,"label":"Red"},{"value":6,"label":"Blue"}]`,
		`"id":93,"storeView":"de","label":"Farbe","options":[{"value":5,"label":"Rot"},{"value":6,"label":"Blau"}]`)

	assert.Equal(t, map[string]string{"Colour": "Red,Blue,7", "litres": "0.5"}, attributeLabels(s.product("mug").Attributes))
	assert.Equal(t, map[string]string{"Farbe": "Rot,Blau,7", "litres": "0.5"}, attributeLabels(s.productIn("de", "mug").Attributes))
	var color catalogdoc.Attribute
	s.find("de", "color", &color)
	assert.Equal(t, []any{"Farbe", true, 2}, []any{color.Label, color.Filterable, len(color.Options)})
}

func TestAHiddenAttributeLeavesEveryNode(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Attributes, `"id":1,"code":"margin","visible":false`)
	s.send("pim", message.Products, `"id":1,"sku":"mug","attributes":{"margin":"secret-1","cost":"secret-2","supplier":"Acme"}`)
	s.send("pim", message.Categories, `"id":1,"attributes":{"margin":"secret-3","supplier":"Acme"}`)
	assert.False(t, s.holds("secret"))
	assert.False(t, s.holds("margin"))
	assert.True(t, s.holds("Acme"))

	s.send("pim", message.Attributes, `"id":"supplier","visible":false`, `"id":1,"deleted":true`)
	assert.False(t, s.holds("Acme"))
	assert.False(t, s.holds("secret"), "deleting an attribute must not uncover its values")

	s.send("pim", message.Attributes, `"id":2,"code":"cost","visible":true`)
	assert.Equal(t, map[string]string{"cost": "secret-2"}, attributeLabels(s.product("mug").Attributes))
}

func TestAnotherSourcesLabelDoesNotUncoverADeletedAttribute(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM, "erp: {type: catalog}")
	s.send("pim", message.Attributes, `"id":"margin","visible":false`)
	s.send("pim", message.Products, `"id":1,"sku":"mug","attributes":{"margin":"secret"}`)
	s.send("erp", message.Attributes, `"id":"margin","label":"Margin"`)
	s.send("pim", message.Attributes, `"id":"margin","deleted":true`)
	assert.False(t, s.holds("secret"))

	s.send("pim", message.Attributes, `"id":2,"code":"margin"`)
	assert.True(t, s.holds("secret"), "the source described it anew")
}

func TestAnAllowListShowsNothingBeforeItsMetadata(t *testing.T) {
	t.Parallel()
	for _, configured := range []string{oneMagento, "shop: {type: catalog, described_attributes_only: true}"} {
		s := newShop(t, configured)
		s.setViews("shop", model.StoreView{Code: "default"})
		s.pull(message.Products, `"id":1,"sku":"mug","attributes":{"color":"red","note":"secret","margin":"secret"}`)
		assert.Empty(t, s.product("mug").Attributes)

		s.pull(message.Attributes, `"id":1,"code":"color","visible":true`, `"id":2,"code":"note"`)
		assert.Equal(t, map[string]string{"color": "red"}, attributeLabels(s.product("mug").Attributes))
		assert.False(t, s.holds("note"))
	}
}

func TestMetadataForOneViewLeavesTheOthersAlone(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","attributes":{"color":"red","size":"L"}`)
	s.send("pim", message.Attributes, `"id":"color","storeView":"de","label":"Farbe"`, `"id":"size","storeView":"de","deleted":true`)
	assert.Equal(t, map[string]string{"color": "red", "size": "L"}, attributeLabels(s.product("mug").Attributes))
	assert.Equal(t, map[string]string{"Farbe": "red"}, attributeLabels(s.productIn("de", "mug").Attributes))
}

func TestOneShopsMarkDoesNotUncoverAnothersValues(t *testing.T) {
	t.Parallel()
	s := newShop(t, oneMagento, "main: {type: magento, base_url: 'https://main.example.com', bearer_token: secret, priority: 1}")
	s.setViews("shop", model.StoreView{Code: "default"})
	s.setViews("main", model.StoreView{Code: "default"})
	s.send("shop", message.Attributes, `"id":"supplier","visible":false`)
	s.send("shop", message.Products, `"id":1,"sku":"mug","attributes":{"supplier":"secret"}`)
	s.send("main", message.Attributes, `"id":"supplier","visible":true`)
	s.send("main", message.Products, `"id":1,"sku":"cup","attributes":{"supplier":"Acme"}`)
	assert.True(t, s.holds("Acme"))
	assert.False(t, s.holds("secret"))

	s.send("shop", message.Attributes, `"id":"supplier","visible":true`)
	assert.True(t, s.holds("secret"))
}
