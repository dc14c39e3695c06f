package magento_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestAProductsFieldsArriveTranslatedAndAreClearedWhenMagentoOmitsThem(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 10)
	mug.Name, mug.Weight = sim.Translated("Mug", "Becher"), 0.25
	mug.Attributes = map[string]sim.Text{
		"url_key": sim.Translated("mug", "becher"), "meta_title": sim.Plain("A mug"), "meta_keyword": sim.Plain("tea"),
		"description":       sim.Plain(`<img src="{{media url=&quot;wysiwyg/a.png&quot;}}"><a href="{{store direct_url='care'}}">`),
		"short_description": sim.Translated("Holds tea", "Für Tee"),
		"color":             sim.Choice(sim.Green), "material": sim.Choice(sim.Wool, sim.Steel), "recycled": sim.Plain("0"),
	}
	mug.Media = []sim.Media{
		{File: "/m/u/mug 1.jpg", Label: "Front", Roles: []string{"image"}}, {File: "/hidden.jpg", Disabled: true},
		{File: "/preview.jpg", Label: "Film", VideoURL: "https://video.example/1"}, {File: "no_selection"},
	}
	mug.Links = []sim.Link{{Type: "upsell", Product: 2}, {Type: "related", Product: 3}}
	disabled := simple(3, "draft", 1)
	disabled.Disabled = true
	b := startBroker(t, serveShop(t, stocking(mug, simple(2, "pot", 1), disabled)))
	media := b.shop.url + "/media/"

	got := b.product("de", "mug")
	assert.Equal(t, []string{"Becher", "becher", "Für Tee", "2024-01-01T00:00:00Z"}, []string{*got.Name, *got.URLKey, *got.ShortDescription, *got.CreatedAt})
	assert.Equal(t, fmt.Sprintf(`<img src="%swysiwyg/a.png"><a href="%s/care">`, media, b.shop.url), *got.Description)
	assert.Equal(t, map[string][]string{"color": {"Grün"}, "material": {"Wolle", "Stahl"}, "recycled": {"No"}, "weight": {"0.25"}}, b.labels("de", "mug"))
	b.assertField("de", "mug", "seo", `{"title":"A mug","keywords":"tea"}`)
	b.assertField("de", "mug", "images", `[{"url":"`+media+`catalog/product/m/u/mug%201.jpg","label":"Front","roles":["image"],"position":1}]`)
	b.assertField("de", "mug", "videos", `[{"url":"https://video.example/1","title":"Film","previewUrl":"`+media+`catalog/product/preview.jpg","position":3}]`)
	b.assertField("de", "mug", "links", `[{"type":"upsell","position":1,"product":"pot"}]`)

	b.shop.Save(2, func(p *sim.Product) { p.SKU = "teapot" })
	b.announce(2)
	b.assertField("de", "mug", "links", `[{"type":"upsell","position":1,"product":"teapot"}]`)

	b.shop.Add(simple(1, "mug", 10))
	b.announce(1)
	for _, field := range []string{"urlKey", "description", "shortDescription", "seo", "images", "videos", "links", "attributes"} {
		b.assertField("de", "mug", field, `null`)
	}
}

func TestLooseTypesAndVisibilitiesAreRead(t *testing.T) {
	t.Parallel()
	products := numbered(5)
	for i := range 4 {
		products[i].Visibility = i + 1
	}
	products[0].Raw = map[string]any{
		"id": "1", "status": "1", "price": "7.500000", "name": 1984, "created_at": "0000-00-00 00:00:00", "options": nil,
		"extension_attributes":  map[string]any{"website_ids": []string{"1"}},
		"media_gallery_entries": []any{map[string]any{"file": "/a.jpg", "position": "2", "disabled": "0", "extension_attributes": []any{}}},
		"custom_attributes": []any{
			map[string]any{"attribute_code": "material", "value": []int{sim.Cotton, sim.Wool}},
			map[string]any{"attribute_code": "recycled", "value": true},
			map[string]any{"attribute_code": "color", "value": map[string]any{}},
		},
	}
	products[4].Raw = map[string]any{"extension_attributes": []any{}}
	b := startBroker(t, serveShop(t, stocking(products...)))

	assert.Equal(t, []string{"none", "catalog", "search", "both"},
		b.texts(`SELECT data->>'visibility' FROM nodes WHERE type = 'CatalogProduct' AND scope = 'de' ORDER BY sku`))
	odd := b.product("default", "p1")
	assert.Equal(t, "1984", *odd.Name)
	assert.Len(t, odd.Images, 1)
	assert.Equal(t, map[string][]string{"material": {"Cotton", "Wool"}, "recycled": {"Yes"}}, b.labels("default", "p1"))
	assert.Empty(t, b.warnings())
}

func TestCostsPaidLinksAndOtherGroupsPricesAreStoredNowhere(t *testing.T) {
	t.Parallel()
	film := simple(1, "film", 10)
	film.Type = "downloadable"
	film.Attributes = map[string]sim.Text{
		"cost": sim.Plain("1.6180339"), "special_price": sim.Plain("2.7182818"), "special_from_date": sim.Plain("2999-01-01 00:00:00"),
	}
	film.Tiers = []sim.Tier{{Group: 2, Quantity: 31415926, Price: 3}}
	film.Downloads = []sim.Download{{ID: 1, Title: "HD", URL: "https://files.example/paid.mp4", SampleURL: "https://files.example/paid.mp4?t=10"}}
	shop := serveShop(t, stocking(film))
	shop.SaveAttribute("cost", func(a *sim.Attribute) { a.OnFront, a.InListing = true, true })
	b := startBroker(t, shop)

	var stored []string
	for _, table := range b.texts(`SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()`) {
		stored = append(stored, b.texts(`SELECT t::text FROM `+table+` t`)...)
	}
	everything := strings.Join(stored, "\n")
	require.Contains(t, everything, "linkSample/link_id/1")
	for _, private := range []string{"6180339", "7182818", "31415926", "paid.mp4", "Cost", sim.AccessToken} {
		assert.NotContains(t, everything, private)
	}
}

func TestEachKindOfPriceIsQuotedInTheViewsCurrency(t *testing.T) {
	t.Parallel()
	mug, cup, card, kit := simple(1, "mug", 10), simple(2, "cup", 10), simple(3, "card", 0), simple(4, "kit", 50)
	mug.Attributes["special_price"] = sim.Plain("9.000000")
	mug.Tiers = []sim.Tier{
		{Group: sim.AllGroups, Quantity: 10, Percent: 25}, {Group: sim.GuestGroup, Website: 1, Quantity: 5, Price: 8},
		{Group: sim.AllGroups, Quantity: 2, Price: 9.5}, {Group: 1, Quantity: 3, Price: 1}, {Group: sim.AllGroups, Website: 2, Quantity: 4, Price: 1},
	}
	cup.Attributes["special_price"] = sim.Plain("11")
	cup.Tiers = []sim.Tier{{Group: sim.GuestGroup, Quantity: 1, Price: 7}}
	card.Type, card.GiftAmounts = "giftcard", []sim.GiftAmount{{Value: 50}, {Website: 1, Value: 25}, {Website: 2, Value: 5}}
	kit.Type, kit.Attributes = "bundle", map[string]sim.Text{"price_type": sim.Plain("1"), "special_price": sim.Plain("50")}
	kit.BundleOptions = []sim.BundleOption{
		{ID: 1, Type: "radio", Required: true, Selections: []sim.Selection{{ID: 1, Product: 1, Quantity: 2, Price: 3}, {ID: 2, Product: 2, Quantity: 1, Price: 20, Percent: true}}},
		{ID: 2, Type: "checkbox", Selections: []sim.Selection{{ID: 3, Product: 2, Quantity: 1, Price: 4}}},
	}

	shop := serveShop(t, stocking(mug, cup, card, kit))
	shop.SaveView("de", func(v *sim.View) { v.DisplayCurrency, v.Rate = "CHF", 1.111 })
	b := startBroker(t, shop)

	b.assertField("default", "mug", "price", `{"regular":"10.00 EUR","final":"9.00 EUR","currency":"EUR",
		"tiers":[{"quantity":5,"price":"8.00 EUR"},{"quantity":10,"price":"7.50 EUR"}]}`)
	b.assertField("de", "mug", "price", `{"regular":"11.11 CHF","final":"10.00 CHF","currency":"CHF",
		"tiers":[{"quantity":5,"price":"8.89 CHF"},{"quantity":10,"price":"8.33 CHF"}]}`)
	b.assertField("default", "cup", "price", `{"regular":"10.00 EUR","final":"7.00 EUR","currency":"EUR"}`)
	b.assertField("default", "card", "priceRange", `{"min":"25.00 EUR","max":"50.00 EUR","regularMin":"25.00 EUR","regularMax":"50.00 EUR"}`)
	b.assertField("default", "kit", "priceRange", `{"min":"28.00 EUR","max":"32.00 EUR","regularMin":"56.00 EUR","regularMax":"64.00 EUR"}`)
}
