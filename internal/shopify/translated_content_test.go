package shopify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

func inGerman[T any](d database, gid string) (decoded T) {
	d.t.Helper()
	return scalar[T](d, `SELECT udl_patch(n.data, t.data -> 'patch') FROM nodes n
		JOIN nodes t ON t.id = 'shop:ShopifyTranslation:de:' || split_part(n.id, ':', 4) WHERE n.shopify_id = $1`, gid)
}

func german(shop *shopsim.Shop, resource, key, value string) {
	shop.Translate(resource, shopsim.Translation{Locale: "de", Key: key, Value: value})
}

func TestContentIsTranslatedByAFullSyncAndByAPoll(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 14)
	shop.GenerateContent()
	blog := &shopsim.Blog{Title: "News"}
	shop.Save(blog)
	article := &shopsim.Article{Text: shopsim.Text{Title: "Opening"}, Blog: blog.ID, Image: &shopsim.Image{URL: "/door.png", AltText: "Door"}}
	shop.Save(article)
	shop.Localize(1, 2)
	m := abroad(t, shop, "languages: [de]")
	id := func(condition string) string {
		return scalar[string](m.database, `SELECT shopify_id FROM nodes WHERE `+condition)
	}

	about := inGerman[shopdoc.Page](m.database, id(`handle = 'about'`))
	assert.Equal(t, []string{"Über uns", "über-uns", "Wir fertigen wenig, und das mit Ruhe."}, []string{about.Title, about.Handle, about.BodySummary})
	assert.Equal(t, "Empfohlen", inGerman[shopdoc.Menu](m.database, id(`handle = 'main-menu'`)).Items[0].Items[0].Title)
	assert.Contains(t, inGerman[shopdoc.Policy](m.database, id(`handle = 'refund-policy'`)).Body, "Wir erstatten")
	assert.Equal(t, "T-Shirts und Kapuzenpullover", *inGerman[shopdoc.Metaobject](m.database, id(`handle = 'tops'`)).Fields[3].Value)
	group := inGerman[shopdoc.SellingPlanGroup](m.database, id(`type = 'ShopifySellingPlanGroup'`))
	assert.Equal(t, "Im Abo sparen", group.Name)
	assert.Equal(t, []shopdoc.SelectedOption{{Name: "Lieferung", Value: "Monatlich"}}, group.SellingPlans[0].Options)
	assert.Empty(t, m.mentioning("Händler"), "the hidden page and its menu item")

	before := m.version()
	m.delta()
	assert.Empty(t, operations(shop, "MenusByID", "PagesByID", "ArticlesByID", "MetaobjectsByID", "SellingPlanGroupsByID"))
	m.reconcile()
	assert.Equal(t, before, m.version())

	german(shop, article.ImageGID(), "alt", "Tür")
	german(shop, blog.GID(), "title", "Neues")
	german(shop, about.ShopifyID, "title", "")
	m.delta()
	assert.Equal(t, "Tür", *inGerman[shopdoc.Article](m.database, article.GID()).Image.AltText)
	assert.Equal(t, "Neues", inGerman[shopdoc.Blog](m.database, blog.GID()).Title)
	assert.Equal(t, "About", inGerman[shopdoc.Page](m.database, about.ShopifyID).Title)
}

func TestTranslationsThatTellOfAHiddenProductComeAndGoWithIt(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 1, 1, 2)
	product := shop.CreateProduct(shopsim.Product{Title: "Launch", Status: shopsim.Draft})
	menu := &shopsim.Menu{Title: "Main", Items: []shopsim.MenuItem{{Title: "Home", URL: "/"}, {Title: "Launch", Resource: product.GID()}}}
	group := &shopsim.SellingPlanGroup{Name: "Pre-order", Products: []shopsim.ID{product.ID}, Plans: []shopsim.SellingPlan{{Name: "Deposit"}}}
	shop.Save(menu)
	shop.Save(group)
	german(shop, menu.Items[0].LinkGID(), "title", "Start")
	german(shop, menu.Items[1].LinkGID(), "title", "Geheim")
	german(shop, group.GID(), "name", "Geheim vorbestellen")
	m := abroad(t, shop, "languages: all").listening()
	assert.Empty(t, m.mentioning("Geheim"))

	for _, step := range []struct {
		status   shopsim.Status
		mentions int
	}{{shopsim.Active, 2}, {shopsim.Draft, 0}} {
		require.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Status = step.status }))
		m.settle()
		assert.Len(t, m.mentioning("Geheim"), step.mentions)
		assert.Equal(t, "Start", inGerman[shopdoc.Menu](m.database, menu.GID()).Items[0].Title)
	}
}
