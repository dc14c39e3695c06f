package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

func optionLabels(doc catalogdoc.Product) map[string][]string {
	labels := map[string][]string{}
	for _, option := range doc.Options {
		labels[option.Label] = []string{}
		for _, value := range option.Values {
			labels[option.Label] = append(labels[option.Label], value.Label)
		}
	}
	return labels
}

func TestAConfigurableFollowsItsVariants(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"tee","type":"configurable","price":{"regular":0},"stock":{"inStock":true,"quantity":0},
		"options":[{"code":"size","values":["s",{"value":"m","label":"Medium"},"xl"]}]`)
	assert.Equal(t, "none", priceRange(s.product("tee")))
	assert.False(t, s.product("tee").AvailableForSale)

	s.send("pim", message.Variants,
		`"id":"a","parentId":1,"productId":2,"position":2,"optionValues":{"size":"s","color":5}`,
		`"id":"b","parentId":1,"productId":3,"position":1,"optionValues":{"size":"m","color":6}`,
		`"id":"c","parentId":1,"productId":4,"optionValues":{"size":"l","color":6}`,
		`"id":"again","parentId":1,"productId":4`, `"id":"self","parentId":1,"productId":1`, `"id":"half","parentId":1`)
	s.send("pim", message.Attributes, `"id":"color","label":"Colour","options":[{"value":5,"label":"Red"},{"value":6,"label":"Blue"}]`)
	s.send("pim", message.Products,
		`"id":2,"sku":"tee-s","visibility":"none","price":{"regular":25,"final":20,"currency":"EUR"},"stock":{"quantity":0}`,
		`"id":3,"sku":"tee-m","visibility":"none","price":{"regular":30,"currency":"EUR"},"stock":{"quantity":2}`,
		`"id":4,"sku":"tee-l","visibility":"none","price":{"regular":0,"currency":"EUR"},"stock":{"inStock":false}`)

	tee := s.product("tee")
	assert.Equal(t, "30.00-30.00, regular 30.00-30.00", priceRange(tee), "the cheaper variant is sold out")
	assert.Equal(t, catalogdoc.Money{Amount: "30.00", CurrencyCode: "EUR"}, tee.Price.Final)
	assert.Equal(t, &catalogdoc.Stock{InStock: true}, tee.Stock)
	assert.Equal(t, map[string][]string{"size": {"s", "Medium", "l"}, "Colour": {"Red", "Blue"}}, optionLabels(tee))
	require.Len(t, tee.Variants, 3)
	assert.Equal(t, catalogdoc.Variant{Product: s.ref("tee-m"), SKU: new("tee-m"), OptionValues: []catalogdoc.OptionMatch{
		{Code: "color", Value: "6", Label: "Blue"}, {Code: "size", Value: "m", Label: "Medium"},
	}}, tee.Variants[0])
	assert.Equal(t, []model.Ref{s.ref("tee")}, s.product("tee-l").Parents)
	assert.False(t, s.product("tee-l").Listed)

	s.send("pim", message.Products, `"id":3,"stock":{"quantity":0}`)
	assert.False(t, s.product("tee").AvailableForSale)
	assert.Equal(t, "20.00-30.00, regular 25.00-30.00", priceRange(s.product("tee")), "sold out is not free")

	s.send("pim", message.Products, `"id":2,"enabled":false`)
	assert.Equal(t, "30.00-30.00, regular 30.00-30.00", priceRange(s.product("tee")))
	assert.Equal(t, []string{"Blue"}, optionLabels(s.product("tee"))["Colour"])

	s.send("pim", message.Variants, `"id":"b","deleted":true`)
	assert.Equal(t, "none", priceRange(s.product("tee")))
	assert.Empty(t, s.product("tee-m").Parents)
}

func TestBundlesAndGroupsFollowTheirParts(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	const choices = `{"value":1,"productId":1},{"value":2,"productSku":"mat","quantity":2},{"value":3,"productId":404}`
	s.send("pim", message.Products,
		`"id":10,"sku":"kit","price":{"regular":0},"options":[
			{"code":"base","kind":"bundle","required":true,"values":[`+choices+`]},
			{"code":"extras","kind":"bundle","multiple":true,"values":[{"value":1,"productId":1,"price":"1.5"},{"value":2,"productId":2}]},
			{"code":"empty","kind":"bundle"}]`,
		`"id":11,"sku":"set","options":[{"code":"items","kind":"grouped","values":[`+choices+`]}]`,
		`"id":12,"sku":"pick","options":[{"code":"any","kind":"bundle","values":[`+choices+`]}]`,
		`"id":14,"sku":"from-free","price":{"final":0,"maxFinal":16},"options":[{"code":"any","kind":"bundle","values":[`+choices+`]}]`,
		`"id":13,"sku":"fixed","price":{"regular":50,"final":40,"maxRegular":70,"maxFinal":56},"options":[{"code":"any","kind":"bundle","values":[`+choices+`]}]`)
	assert.False(t, s.product("kit").AvailableForSale)
	assert.Equal(t, "none", priceRange(s.product("kit")))

	s.send("pim", message.Products, `"id":1,"sku":"ball","name":"Ball","price":{"regular":10,"final":8}`, `"id":2,"sku":"mat","name":"Mat","price":{"regular":20}`)
	assert.Equal(t, "8.00-61.50, regular 10.00-61.50", priceRange(s.product("kit")))
	assert.Equal(t, "8.00-20.00, regular 10.00-20.00", priceRange(s.product("set")))
	assert.Equal(t, "8.00-40.00, regular 10.00-40.00", priceRange(s.product("pick")))
	assert.Equal(t, "40.00-56.00, regular 50.00-70.00", priceRange(s.product("fixed")))
	assert.Equal(t, "0.00-16.00, regular 0.00-16.00", priceRange(s.product("from-free")))
	assert.True(t, s.product("from-free").AvailableForSale)
	assert.Equal(t, map[string][]string{"items": {"Ball", "Mat"}}, optionLabels(s.product("set")))

	s.send("pim", message.Products, `"id":1,"stock":{"inStock":false}`)
	assert.True(t, s.product("kit").AvailableForSale)
	s.send("pim", message.Products, `"id":2,"stock":{"inStock":false}`)
	assert.False(t, s.product("kit").AvailableForSale)
}

func TestOtherOptionsAndTiersCarryTheCurrency(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"card",
		"price":{"final":0,"currency":"EUR","tiers":[{"quantity":10,"price":8},{"quantity":"5","price":"9.125"}]},
		"options":[{"code":"amount","kind":"giftcard","minAmount":5,"position":2,"values":[{"value":25,"price":25}]},
		           {"code":"note","kind":"customizable","price":-1,"maxCharacters":40,"position":1}]`)

	card := s.product("card")
	euros := func(amount string) catalogdoc.Money { return catalogdoc.Money{Amount: amount, CurrencyCode: "EUR"} }
	assert.Equal(t, euros("0.00"), card.Price.Regular, "a simple product may be free")
	assert.Equal(t, []catalogdoc.Tier{{Quantity: 5, Price: euros("9.125")}, {Quantity: 10, Price: euros("8.00")}}, card.Price.Tiers)
	assert.Equal(t, euros("-1.00"), *card.Options[0].Price)
	assert.Equal(t, euros("5.00"), *card.Options[1].MinAmount)
	assert.Equal(t, euros("25.00"), *card.Options[1].Values[0].Price)
	assert.True(t, card.AvailableForSale)
}

func TestABundleWithNothingRequiredStartsAtItsCheapestChoice(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"ball","price":{"regular":10}`, `"id":2,"sku":"mat","price":{"regular":20}`,
		`"id":3,"sku":"kit","options":[{"code":"a","kind":"bundle","values":[{"value":1,"productId":2}]},{"code":"b","kind":"bundle","values":[{"value":1,"productId":1}]}]`)
	assert.Equal(t, "10.00-30.00, regular 10.00-30.00", priceRange(s.product("kit")))
}

func TestVideosFollowTheirPositions(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.send("pim", message.Products, `"id":1,"sku":"mug","videos":[{"url":"https://video.example/b","position":2},{"url":"https://video.example/a","position":1}]`)
	assert.Equal(t, "https://video.example/a", s.product("mug").Videos[0].URL)
}
