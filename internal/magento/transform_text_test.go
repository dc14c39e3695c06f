package magento_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestTextArrivesAsTheStorefrontShowsIt(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 10)
	mug.Name = sim.Plain("Lumaflex&trade; Cut&copy &#8211; R&D")
	mug.Attributes["description"] = sim.Plain(`<p>1 &lt; 2</p><div data-content-type="html" data-element="main">` +
		`&lt;a href="{{store url='care'}}"&gt;Wash&amp;nbsp;cold&lt;/a&gt;</div>`)
	shop := serveShop(t, stocking(mug))
	shop.Configure(func(s *sim.Settings) { s.StoreCodeInURLs = true })
	shop.SaveCategory(sim.KitchenCategory, func(c *sim.Category) { c.Name = sim.Plain("Pots &amp; pans") })
	b := startBroker(t, shop)

	assert.Equal(t, "Lumaflex™ Cut&copy – R&D", *b.product("de", "mug").Name)
	assert.Equal(t, `<p>1 &lt; 2</p><div data-content-type="html" data-element="main"><a href="`+shop.url+`/de/care">Wash&nbsp;cold</a></div>`,
		*b.product("de", "mug").Description)
	assert.Equal(t, []string{"Pots & pans"}, b.texts(`SELECT data->>'name' FROM nodes WHERE handle = 'kitchen'`))
}

func TestAttributesAreThoseThatTheStorefrontPrintsOrFiltersBy(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 10)
	mug.Attributes = map[string]sim.Text{
		"tax_class_id": sim.Plain("2"), "margin": sim.Plain("40%"), "color": sim.Choice(sim.Red),
		"deposit": sim.Plain("5.000000"), "manual": sim.Plain(`<a href="{{media url='m.pdf'}}">`),
	}
	shop := serveShop(t, stocking(mug))
	shop.SaveView("de", func(v *sim.View) { v.DisplayCurrency, v.Rate = "CHF", 1.1 })
	shop.SaveAttribute("tax_class_id", func(a *sim.Attribute) { a.InListing, a.Searchable = true, true })
	shop.SaveAttribute("margin", func(a *sim.Attribute) { a.InListing, a.Sortable = true, true })
	shop.SaveAttribute("deposit", func(a *sim.Attribute) { a.Input, a.OnFront = "price", true })
	shop.SaveAttribute("manual", func(a *sim.Attribute) { a.Input, a.OnFront = "textarea", true })

	assert.Equal(t, map[string][]string{"color": {"Rot"}, "deposit": {"5.5"}, "manual": {`<a href="` + shop.url + `/media/m.pdf">`}},
		startBroker(t, shop).labels("de", "mug"))
}

func TestLinksLeaveOutAProductThatHasNoPage(t *testing.T) {
	t.Parallel()
	products := numbered(3)
	products[0].Links = []sim.Link{{Type: "related", Product: 2}, {Type: "related", Product: 3}}
	products[1].Visibility = sim.NotVisible
	b := startBroker(t, serveShop(t, stocking(products...)))
	b.assertField("de", "p1", "links", `[{"type":"related","position":2,"product":"p3"}]`)

	b.shop.Save(2, func(p *sim.Product) { p.Visibility = sim.Everywhere })
	b.shop.Save(3, func(p *sim.Product) { p.Visibility = sim.NotVisible })
	b.poll()
	b.assertField("de", "p1", "links", `[{"type":"related","position":1,"product":"p2"}]`)
}

func TestVariantsKeepTheirLabelsWhenTheirAttributeIsNotPrinted(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, stocking(tee()...))
	shop.SaveAttribute("size", func(a *sim.Attribute) { a.Filterable, a.InListing = false, true })
	parent := startBroker(t, shop).product("de", "tee")
	assert.Equal(t, []string{"Größe", "S"}, []string{parent.Options[0].Label, parent.Variants[0].OptionValues[0].Label})
}
