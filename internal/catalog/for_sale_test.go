package catalog_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestAProductWithoutAPriceIsNotForSale(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"tee"`, `"id":2,"sku":"tee-s","stock":{"quantity":3}`,
		`"id":3,"sku":"tee-m","price":{"regular":9},"stock":{"quantity":0}`, `"id":4,"sku":"sample","price":{"regular":0}`)
	s.send("pim", message.Variants, `"id":1,"parentId":1,"productId":2`, `"id":2,"parentId":1,"productId":3`)
	const forSale = `SELECT sku FROM catalog_products WHERE in_stock ORDER BY 1`
	assert.Equal(t, []string{"sample"}, s.column(forSale))

	s.send("pim", message.Products, `"id":2,"price":{"regular":9}`)
	assert.Equal(t, []string{"sample", "tee", "tee-s"}, s.column(forSale))
}

func TestAQuantityWithoutInStockSetsIt(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM, highERP)
	for _, step := range []struct {
		source, stock string
		want          bool
	}{
		{"pim", `{"inStock":true,"quantity":5}`, true},
		{"pim", `{"quantity":0}`, false},
		{"pim", `{"inStock":true}`, true},
		{"pim", `{"quantity":0}`, false},
		{"pim", `{"inStock":false,"quantity":2}`, false},
		{"erp", `{"quantity":7}`, true},
	} {
		require.Equal(t, 1, s.send(step.source, message.Products, `"id":1,"sku":"mug","price":{"regular":1},"stock":`+step.stock).Applied)
		require.Equal(t, step.want, s.product("mug").AvailableForSale, "%+v", step)
	}
}

func TestADescriptionRevivesNothingThatAShopDoesNotSell(t *testing.T) {
	t.Parallel()
	s := twoCurrencyShop(t, onePIM)
	s.pull(message.Products, `"id":7,"storeView":"default","sku":"mug","price":{"regular":9}`, `"id":7,"storeView":"de","deleted":true`)
	result := s.send("pim", message.Products, `"id":1,"sku":"mug","name":"PIM","enabled":true`, `"id":2,"sku":"tee"`, `"id":3,"sku":"tee-s"`)
	s.send("pim", message.Variants, `"id":1,"parentId":2,"productId":3`)
	assert.Equal(t, 2, result.Unmatched)
	assert.Equal(t, "PIM", *s.product("mug").Name)
	assert.Equal(t, []string{"mug"}, s.skus("default"))
	assert.Empty(t, s.skus("de"))

	s.pull(message.Products, `"id":7,"storeView":"default","enabled":false`)
	assert.Empty(t, s.skus("default"), "the PIM outranks the shop and says enabled")
	s.pull(message.Products, `"id":7,"deleted":true`)
	assert.Empty(t, s.skus("default"))

	s.send("pim", message.Products, `"id":3,"storeView":"de","price":{"regular":20}`)
	assert.Equal(t, []string{"tee", "tee-s"}, s.skus("de"), "with a price the source sells it itself")
	assert.Empty(t, s.skus("default"))
	s.send("pim", message.Variants, `"id":1,"deleted":true`)
	assert.Equal(t, []string{"tee-s"}, s.skus("de"))

	s.configure(onePIM, "shop: {type: magento, base_url: 'https://shop.example.com', enabled: false}")
	assert.Equal(t, []string{"mug", "tee", "tee-s"}, s.skus("default"))
}

func TestOfTwoIDsWithOneSKUOneWinsWhole(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"x","name":"Kettle","price":{"regular":80}`, `"id":5,"sku":"lid","links":[{"productId":1}]`)
	s.send("pim", message.Variants, `"id":1,"parentId":1,"productId":5`)
	result := s.send("pim", message.Products, `"id":2,"sku":"x","name":"Spoon"`)

	assert.Equal(t, []catalog.Clash{{SKU: "x", Winner: "2", Losers: []string{"1"}}}, result.Clashes)
	spoon := s.product("x")
	assert.Equal(t, "Spoon", *spoon.Name)
	assert.Nil(t, spoon.Price)
	assert.Empty(t, spoon.Variants)
	assert.Empty(t, s.product("lid").Links)

	assert.Empty(t, s.send("pim", message.Products, `"id":2,"sku":"y"`).Clashes)
	assert.Equal(t, "Kettle", *s.product("x").Name)
	assert.Len(t, s.product("x").Variants, 1)
}

func TestAnOlderImportIsCountedAsStale(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	yesterday, today := mugAt(1, `"sku":"mug","name":"Old"`), mugAt(2, `"sku":"mug","name":"New"`)
	s.post("pim", message.Products, yesterday, today)

	result := s.post("pim", message.Products, yesterday, mugAt(1, `"deleted":true`), today, mugAt(1, `"sku":"mug"`))
	assert.Equal(t, []int{0, 2, 2}, []int{result.Applied, result.Stale, result.Ignored})
	assert.Contains(t, result.StaleReason, "later modifiedAt")
}

func TestUndescribedAttributesAreHiddenAndListed(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM, textCMS)
	s.send("pim", message.Attributes, `"id":"size","visible":true`, `"id":"color","label":"Colour"`)
	result := s.send("pim", message.Products, `"id":1,"sku":"mug","attributes":{"purchase_price":"secret","supplier":"secret","size":"L"}`)
	assert.Equal(t, []string{"purchase_price", "supplier"}, result.HiddenAttributes)
	assert.False(t, s.holds("secret"))

	assert.Empty(t, s.send("cms", message.Products, `"id":1,"sku":"mug","attributes":{"color":"teal"}`).HiddenAttributes)
	assert.Equal(t, map[string]string{"size": "L", "Colour": "teal"}, attributeLabels(s.product("mug").Attributes))
}

func TestTheReplyAndStatusNameWhatHasNoEffect(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, routeConfig)
	importAs(s, "pim-token", "pim/products", mugAt(1, `"sku":"mug"`)+`{"id":10,"modifiedAt":"2024-01-01T00:00:00Z","sku":"mug"}`)
	reply := importAs(s, "cms-token", "cms/products", mugAt(1, `"sku":"cup","description":"Tall","name":"Cup","price":{"regular":1}`))
	assert.JSONEq(t, `{"applied":1,"ignored":0,"rejected":[],"unmatched":1,"ignoredFields":["name","price.regular"]}`, reply.Body)

	var status struct{ Sources []jobs.SourceStatus }
	require.NoError(t, json.Unmarshal([]byte(s.Admin(http.MethodGet, "/admin/status", "").Body), &status))
	var warnings []string
	for _, each := range status.Sources {
		warnings = append(warnings, each.Warnings...)
	}
	assert.Equal(t, []string{
		"these fields are not in the source's override list, and have no effect: name, price.regular",
		`SKU "mug" has several ids: "10" is shown and "1" is not; change the SKU of one, or delete it`,
	}, warnings)
}
