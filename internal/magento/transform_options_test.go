package magento_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestVariantsFollowTheParentAndItsChildren(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(tee()...)))
	b.assertField("de", "tee", "options", `[{"code":"size","kind":"configurable","label":"Größe","filterable":true,"input":"select","required":true,"multiple":false,"position":0,
		"values":[{"value":"21","label":"S","position":1},{"value":"22","label":"M","position":2}]}]`)
	variants := func() (described []string) {
		for _, variant := range b.product("de", "tee").Variants {
			described = append(described, b.texts(`SELECT sku FROM nodes WHERE id = $1`, variant.Product.ID)[0]+" "+variant.OptionValues[0].Label)
		}
		return described
	}
	assert.Equal(t, []string{"tee-s S", "tee-m M"}, variants())

	b.shop.Save(2, func(p *sim.Product) { p.Attributes["size"], p.Price = sim.Choice(sim.Large), 15 })
	b.announce(2)
	assert.Equal(t, []string{"tee-s S", "tee-m L"}, variants())
	assert.Equal(t, "15.00", b.finalPrice("tee"))

	b.shop.Save(2, func(p *sim.Product) { delete(p.Attributes, "size") })
	b.announce(2)
	assert.Equal(t, []string{"tee-s S"}, variants())

	b.shop.Save(2, func(p *sim.Product) { p.Attributes["size"] = sim.Choice(sim.Medium) })
	b.shop.Save(3, func(p *sim.Product) { p.Children = []int{2} })
	b.publish("product_variants_deleted", 1)
	assert.Equal(t, []string{"tee-m M"}, variants())

	b.shop.Delete(3)
	b.refresh("sku:TEE")
	assert.Equal(t, []string{"tee-m", "tee-s"}, b.skus("de"))
	assert.Empty(t, b.product("de", "tee-m").Parents)
}

func TestBundlesAndGroupsFollowTheirParts(t *testing.T) {
	t.Parallel()
	kit, set := simple(3, "kit", 0), simple(4, "set", 0)
	kit.Type, kit.BundleOptions = "bundle", []sim.BundleOption{{
		ID: 9, Title: sim.Translated("Vessel", "Gefäß"), Type: "multi", Required: true,
		Selections: []sim.Selection{{ID: 5, Product: 1, Quantity: 2, Default: true}, {ID: 6, Product: 2, Quantity: 1}},
	}}
	set.Type, set.Links = "grouped", []sim.Link{{Type: "associated", Product: 2, Quantity: 3}, {Type: "associated", Product: 1}}
	b := startBroker(t, serveShop(t, stocking(simple(1, "mug", 10), simple(2, "pot", 30), kit, set)))

	b.assertField("de", "kit", "options", `[{"code":"bundle-9","kind":"bundle","label":"Gefäß","input":"multi","required":true,"multiple":true,"position":1,"values":[
		{"value":"5","label":"mug","product":"mug","default":true,"position":1,"quantity":2,"quantityEditable":true},
		{"value":"6","label":"pot","product":"pot","position":2,"quantity":1,"quantityEditable":true}]}]`)
	b.assertField("de", "set", "options", `[{"code":"grouped","kind":"grouped","label":"set","required":false,"multiple":true,"position":0,"values":[
		{"value":"pot","label":"pot","product":"pot","position":1,"quantity":3,"quantityEditable":true},
		{"value":"mug","label":"mug","product":"mug","position":2,"quantity":0,"quantityEditable":true}]}]`)
	b.assertField("de", "set", "links", `null`)
	prices := func() []string { return []string{b.finalPrice("kit"), b.finalPrice("set")} }
	assert.Equal(t, []string{"20.00", "10.00"}, prices())

	b.shop.Save(1, func(p *sim.Product) { p.Price = 8 })
	b.announce(1)
	assert.Equal(t, []string{"16.00", "8.00"}, prices())

	b.shop.Configure(func(s *sim.Settings) { s.NoGraphQL = true })
	b.reconcile()
	assert.Equal(t, []string{"16.00", "8.00"}, prices(), "they keep their last quotes")
}

func TestCustomizableDownloadableAndGiftCardOptions(t *testing.T) {
	t.Parallel()
	mug, film, album, card := simple(1, "mug", 10), simple(2, "film", 5), simple(3, "album", 5), simple(4, "card", 0)
	mug.CustomOptions = []sim.CustomOption{
		{ID: 1, Title: sim.Translated("Engraving", "Gravur"), Type: "field", Required: true, Price: 2.5, SKU: "eng", MaxCharacters: 20},
		{ID: 2, Title: sim.Plain("Logo"), Type: "file", Price: 10, Percent: true, Extensions: "png, jpg"},
		{ID: 3, Title: sim.Plain("Extras"), Type: "checkbox", Values: []sim.CustomOption{{ID: 7, Title: sim.Plain("No box"), Price: -1, SKU: "nb"}}},
	}
	film.Type, film.Attributes = "downloadable", map[string]sim.Text{"links_purchased_separately": sim.Plain("1"), "links_title": sim.Plain("Formats")}
	film.Downloads = []sim.Download{{ID: 4, Title: "HD", Price: 3, URL: "https://files.example/hd"}}
	film.Samples = []sim.Download{{ID: 8, Title: "Trailer", SampleFile: "/t/r/trailer.mp4"}}
	album.Type, album.Downloads = "downloadable", film.Downloads
	card.Type, card.GiftAmounts = "giftcard", []sim.GiftAmount{{Value: 25}, {Website: 1, Value: 25}}
	card.Attributes = map[string]sim.Text{"allow_open_amount": sim.Plain("1"), "open_amount_min": sim.Plain("5"), "open_amount_max": sim.Plain("200")}
	b := startBroker(t, serveShop(t, stocking(mug, film, album, card)))

	b.assertField("de", "mug", "options", `[
		{"code":"custom-1","kind":"customizable","label":"Gravur","input":"field","required":true,"multiple":false,"position":1,"price":"2.50 EUR","sku":"eng","maxCharacters":20},
		{"code":"custom-2","kind":"customizable","label":"Logo","input":"file","required":false,"multiple":false,"position":2,"pricePercent":10,"fileExtensions":["png","jpg"]},
		{"code":"custom-3","kind":"customizable","label":"Extras","input":"checkbox","required":false,"multiple":true,"position":3,
		 "values":[{"value":"7","label":"No box","position":1,"price":"-1.00 EUR","sku":"nb"}]}]`)
	b.assertField("de", "film", "options", `[
		{"code":"links","kind":"downloadable","label":"Formats","input":"checkbox","required":true,"multiple":true,"position":0,
		 "values":[{"value":"4","label":"HD","position":1,"price":"3.00 EUR"}]},
		{"code":"samples","kind":"downloadable","label":"Samples","required":false,"multiple":false,"position":1,
		 "values":[{"value":"8","label":"Trailer","position":1,"sampleUrl":"`+b.shop.url+`/downloadable/download/sample/sample_id/8/"}]}]`)
	b.assertField("de", "album", "options", `[{"code":"links","kind":"downloadable","label":"Links","input":"checkbox","required":false,"multiple":true,"position":0,
		"values":[{"value":"4","label":"HD","position":1,"default":true}]}]`)
	b.assertField("de", "card", "options", `[{"code":"amount","kind":"giftcard","label":"Amount","input":"field","required":true,"multiple":false,"position":0,
		"minAmount":"5.00 EUR","maxAmount":"200.00 EUR","values":[{"value":"25.00","label":"25.00","position":0,"price":"25.00 EUR"}]}]`)

}

func TestAConfigurableMayVaryByYesOrNo(t *testing.T) {
	t.Parallel()
	products := tee()
	products[0].Attributes["recycled"], products[1].Attributes["recycled"] = sim.Plain("0"), sim.Plain("1")
	products[2].VariesBy = []string{"recycled", "deleted_attribute"}
	b := startBroker(t, serveShop(t, stocking(products...)))
	b.assertField("default", "tee", "variants", `[
		{"product":"tee-s","sku":"tee-s","optionValues":[{"code":"recycled","value":"false","label":"No"}]},
		{"product":"tee-m","sku":"tee-m","optionValues":[{"code":"recycled","value":"true","label":"Yes"}]}]`)
}
