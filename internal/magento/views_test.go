package magento_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/catalogdoc"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestWebsiteAssignmentDecidesTheViews(t *testing.T) {
	t.Parallel()
	catalogue := stocking(simple(1, "home", 1), simple(2, "abroad", 1))
	catalogue.Products[1].Websites = []int{2}
	catalogue.Websites = append(catalogue.Websites, sim.Website{ID: 2, Code: "world", RootCategory: 20})
	catalogue.Views = append(catalogue.Views, sim.View{ID: 3, Code: "nz", Website: 2, Locale: "en_NZ", Currency: "NZD"})
	catalogue.Categories = append(catalogue.Categories, sim.Category{ID: 20, Parent: 1}, sim.Category{ID: 21, Parent: 20, URLKey: sim.Plain("wool")})
	b := startBroker(t, serveShop(t, catalogue))
	views := func() [][]string { return [][]string{b.skus("default"), b.skus("de"), b.skus("nz")} }
	require.Equal(t, [][]string{{"home"}, {"home"}, {"abroad"}}, views())
	assert.Equal(t, []string{"wool"}, b.categoryPaths("nz"))
	assert.NotContains(t, b.categoryPaths("default"), "wool")

	b.shop.Save(1, func(p *sim.Product) { p.Websites = []int{2} })
	b.shop.Save(2, func(p *sim.Product) { p.Websites, p.DisabledIn = []int{1}, []string{"de"} })
	b.poll()
	assert.Equal(t, [][]string{{"abroad"}, {}, {"home"}}, views())
	assert.True(t, b.product("nz", "home").AvailableForSale)

	b.shop.Save(1, func(p *sim.Product) { p.Websites = []int{} })
	b.poll()
	assert.Empty(t, b.skus("nz"))
}

func TestAddingToAWebsiteIsFoundThoughUpdatedAtStandsStill(t *testing.T) {
	t.Parallel()
	for name, noMSI := range map[string]bool{"with MSI": false, "without MSI": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			catalogue := stocking(append(tee(), simple(4, "mug", 1))...)
			catalogue.Websites = append(catalogue.Websites, sim.Website{ID: 2, Code: "world", RootCategory: sim.RootCategory})
			catalogue.Views = append(catalogue.Views, sim.View{ID: 3, Code: "nz", Website: 2, Locale: "en_NZ", Currency: "NZD"})
			shop := serveShop(t, catalogue)
			shop.Configure(func(s *sim.Settings) { s.NoMSI = noMSI })
			b := startBroker(t, shop)
			for id := 1; id <= 4; id++ {
				shop.Tweak(id, func(p *sim.Product) { p.Websites = []int{1, 2} })
			}
			b.poll()
			assert.Equal(t, []string{"mug", "tee", "tee-m", "tee-s"}, b.skus("nz"))
		})
	}
}

func TestStoreViewsFollowTheShopAndTheConfiguration(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(1)...)))
	waitViews := func(want string) {
		b.WaitSQL(`SELECT string_agg(scope, ' ' ORDER BY scope) IS NOT DISTINCT FROM $1 FROM nodes WHERE type = 'CatalogProduct'`, want)
	}
	assert.Equal(t, catalogdoc.StoreView{Code: "de", Locale: "de-DE", Currency: "EUR"},
		document[catalogdoc.StoreView](b, `id = $1`, catalogdoc.StoreViewID("de")))

	b.shop.SaveView("fr", func(v *sim.View) { v.Locale = "fr_FR" })
	b.shop.SaveView("de", func(v *sim.View) { v.Inactive = true })
	b.poll()
	waitViews("default fr")

	b.RestartWith("sources:" + b.shop.source("magento", "store_views: {default: uk}"))
	b.poll()
	waitViews("uk")
}

func TestCategoriesFollowEditsMovesAndDeletions(t *testing.T) {
	t.Parallel()
	shirt := simple(1, "shirt", 1)
	shirt.Categories = map[int]int{sim.ShirtsCategory: 7, sim.RootCategory: 0}
	catalogue := stocking(shirt, simple(2, "mug", 1))
	catalogue.Categories[2].Attributes = map[string]sim.Text{
		"description": sim.Translated("Ironed", "Gebügelt"), "image": sim.Plain("/media/catalog/category/a b.png"), "meta_keywords": sim.Plain("shirts"),
	}
	catalogue.Categories[3].Attributes = map[string]sim.Text{"image": sim.Plain("pots.png")}
	catalogue.Categories[3].OutOfMenu, catalogue.Categories[3].NotAnchored = true, true
	b := startBroker(t, serveShop(t, catalogue))
	category := func(path string) catalogdoc.Category {
		return document[catalogdoc.Category](b, `type = 'CatalogCategory' AND handle = $1`, path)
	}

	require.Equal(t, []string{"kleidung", "kleidung/hemden", "kueche"}, b.categoryPaths("de"))
	b.assertField("de", "shirt", "categories", `[{"_ref":"kleidung/hemden","position":7}]`)
	shirts, kitchen := category("kleidung/hemden"), category("kitchen")
	assert.Equal(t, []string{"Hemden", "Gebügelt", "shirts"}, []string{*shirts.Name, *shirts.Description, *shirts.SEO.Keywords})
	assert.Equal(t, b.shop.url+"/media/catalog/category/a%20b.png", shirts.Image.URL)
	assert.Equal(t, b.shop.url+"/media/catalog/category/pots.png", kitchen.Image.URL)
	assert.True(t, shirts.Anchor && shirts.IncludeInMenu && shirts.Parent != nil)
	assert.False(t, kitchen.Anchor || kitchen.IncludeInMenu || kitchen.Parent != nil)

	// The category's page assigns products without touching them.
	b.shop.Tweak(1, func(p *sim.Product) { p.Categories = nil })
	b.shop.Tweak(2, func(p *sim.Product) { p.Categories[sim.ShirtsCategory] = 0 })
	b.shop.SaveCategory(sim.ShirtsCategory, func(c *sim.Category) { c.Parent = sim.KitchenCategory })
	b.poll()
	b.assertField("default", "shirt", "categories", `null`)
	b.assertField("default", "mug", "categories", `[{"_ref":"kitchen/shirts","position":0}]`)

	b.shop.SaveCategory(sim.KitchenCategory, func(c *sim.Category) { c.Inactive = true })
	b.publish("categories_updated", sim.KitchenCategory)
	assert.Equal(t, []string{"clothing", "kitchen/shirts"}, b.categoryPaths("default"), "what is below a disabled category keeps its page")
	assert.False(t, category("kitchen/shirts").IncludeInMenu)

	b.shop.DeleteCategory(sim.ClothingCategory)
	b.publish("categories_deleted", sim.ClothingCategory)
	assert.Equal(t, []string{"kitchen/shirts"}, b.categoryPaths("default"))
}

func TestAttributeMetadataDecidesLabelsAndWhatIsShown(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 1)
	mug.Attributes = map[string]sim.Text{"color": sim.Choice(sim.Blue), "supplier_note": sim.Plain("late")}
	b := startBroker(t, serveShop(t, stocking(mug)))
	colour := document[catalogdoc.Attribute](b, `type = 'CatalogAttribute' AND scope = 'de' AND data->>'code' = 'color'`)
	assert.Equal(t, "Farbe", colour.Label)
	assert.Len(t, colour.Options, 3, "the blank first option is dropped")
	assert.True(t, colour.Filterable)

	b.shop.SaveAttribute("color", func(a *sim.Attribute) {
		a.Options = append(a.Options, sim.AttributeOption{ID: 14, Label: sim.Translated("Black &amp; white", "Schwarzweiß")})
	})
	b.shop.SaveAttribute("care", func(a *sim.Attribute) { a.OnFront = true })
	b.shop.Save(1, func(p *sim.Product) {
		p.Attributes["color"], p.Attributes["care"] = sim.Choice(14), sim.Plain("Hand wash")
	})
	b.announce(1)
	assert.Equal(t, map[string][]string{"color": {"Black & white"}, "care": {"Hand wash"}}, b.labels("default", "mug"))

	b.shop.SaveAttribute("color", func(a *sim.Attribute) { a.Filterable, a.Searchable = false, true })
	b.shop.SaveAttribute("supplier_note", func(a *sim.Attribute) { a.OnFront = true })
	b.shop.SaveAttribute("care", func(a *sim.Attribute) { a.Code = "washing" })
	b.refresh("attributes")
	assert.Equal(t, map[string][]string{"supplier_note": {"late"}}, b.labels("default", "mug"))
}

func TestAnOptionThatWasDeletedIsDroppedAndAskedAboutOnce(t *testing.T) {
	t.Parallel()
	mug := simple(1, "mug", 1)
	mug.Attributes = map[string]sim.Text{"color": sim.Choice(99), "material": sim.Choice(98, sim.Steel), "unlisted": sim.Plain("x")}
	b := startBroker(t, serveShop(t, stocking(mug)))
	assert.Equal(t, map[string][]string{"material": {"Steel"}}, b.labels("default", "mug"))

	asked := b.shop.Requests("attributes")
	b.refresh("1")
	assert.Equal(t, asked, b.shop.Requests("attributes"))
}
