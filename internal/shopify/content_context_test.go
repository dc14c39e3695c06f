package shopify_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func mirroredAbroad(t *testing.T, shop *shopsim.Shop) mirror {
	return startWith(t, shop, quickDebounce+sourceYAML(shop, adminKeys, "countries: all", "languages: all")).ready()
}

func localizedContent(t *testing.T) *shopsim.Shop {
	shop := generatedShop(t, 12)
	shop.Localize(3, 2)
	shop.GenerateContent()
	return shop
}

func TestContentIsReadInTheLanguageOfTheRequest(t *testing.T) {
	t.Parallel()
	shop := localizedContent(t)
	m := mirroredAbroad(t, shop)

	m.answers(`query @inContext(country: DE, language: DE) {
		shopifyMenu(handle: "footer") { title items { title url } }
		shopifyPage(handle: "ueber-uns") { title alternates { locale handle } }
		shopifyArticle(blog: "magazin", handle: "wolle-richtig-waschen") { title }
		allShopifyPages(sort: [{field: TITLE}], filter: {title: {contains: "Rückgabe"}}) { handle }
		allShopifyMetaobjectSizeGuide(filter: {title: {startsWith: "T-Shirts"}}) { title }
		allShopifyProducts(filter: {handle: {contains: "kerze"}}, limit: 1) { sellingPlanGroups { name sellingPlans { options { name value } } } }
	}`, `{"shopifyMenu":{"title":"Fußzeile","items":[{"title":"Versand und Rückgabe","url":"/pages/versand-und-rueckgabe"},
		{"title":"Datenschutz","url":"/policies/privacy-policy"},{"title":"Erstattung","url":"/policies/refund-policy"}]},
		"shopifyPage":{"title":"Über uns","alternates":[{"locale":"en","handle":"about"},{"locale":"de","handle":"ueber-uns"}]},
		"shopifyArticle":{"title":"Wolle richtig waschen"},"allShopifyPages":[{"handle":"versand-und-rueckgabe"}],
		"allShopifyMetaobjectSizeGuide":[{"title":"T-Shirts und Hoodies"}],
		"allShopifyProducts":[{"sellingPlanGroups":[{"name":"Im Abo günstiger","sellingPlans":[
		{"options":[{"name":"Lieferung","value":"Monatlich"}]},{"options":[{"name":"Lieferung","value":"Alle 3 Monate"}]}]}]}]}`)
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE data::text ~ 'Händler|Impressum'`), "translations of what is hidden")

	version := m.version()
	m.delta()
	assert.Equal(t, version, m.version())
	shop.Translate(m.texts(`SELECT shopify_id FROM shopify_pages WHERE handle = 'about'`)[0], shopsim.Translation{Locale: "de", Key: "title", Value: "Wir"})
	m.delta()
	m.answers(`query @inContext(language: DE) { shopifyPage(handle: "about") { title } }`, `{"shopifyPage":{"title":"Wir"}}`)
}

func TestContentDoesNotLeadToAProductThatTheCountryHides(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.Localize(3, 1)
	product := shop.CreateProduct(shopsim.Product{Title: "Knife", NotSoldIn: []string{"DE"}})
	shop.Save(&shopsim.Menu{Title: "Main", Items: []shopsim.MenuItem{{Title: "Knife", Resource: product.GID()}}})
	enter(shop, define(shop, "look", fieldDefinitions{{Key: "hero", Type: "product_reference"}}), "one", fieldValues{"hero": product.GID()})
	group := shopsim.Saved(shop, &shopsim.SellingPlanGroup{Name: "Club", Variants: []shopsim.ID{product.Variants[0].ID}})
	m := mirroredAbroad(t, shop)
	query := `{ shopifyMenu(handle: "main") { items { title } } allShopifyMetaobjects { fields { value references { id } } }
		shopifyMetaobjectLook(handle: "one") { hero { title } } allShopifyMetaobjectLook(filter: {hero: {eq: "` + product.GID() + `"}}) { handle }
		node(id: "shop:ShopifySellingPlanGroup::SellingPlanGroup/` + group.ID.String() + `") { ... on ShopifySellingPlanGroup { variants { product { title } } } } }`

	assert.Equal(t, 3, strings.Count(m.Query(`query @inContext(country: CA) `+query), "Knife"))
	m.answers(`query @inContext(country: DE) `+query, `{"shopifyMenu":{"items":[]},"allShopifyMetaobjects":[{"fields":[{"value":null,"references":[]}]}],
		"shopifyMetaobjectLook":{"hero":null},"allShopifyMetaobjectLook":[],"node":{"variants":[]}}`)
}

func TestExamplesInTheDocsFindSomething(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/shopify-content.md")
	require.NoError(t, err)
	m := mirroredAbroad(t, localizedContent(t))

	examples := regexp.MustCompile("(?s)```graphql\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		var data map[string]any
		m.QueryInto(example[1], &data)
		for field, value := range data {
			assert.NotEmpty(t, value, field)
		}
	}
}
