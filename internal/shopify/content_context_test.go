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

func localizedContent(t *testing.T) *shopsim.Shop {
	shop := shopWithContent(t)
	shop.Localize(3, 2)
	return shop
}

func TestContentIsReadInTheLanguageOfTheRequest(t *testing.T) {
	t.Parallel()
	shop := localizedContent(t)
	m := abroad(t, shop, "countries: all, languages: all")

	m.answers(`query @inContext(country: DE, language: DE) {
		shopifyMenu(handle: "footer") { items { title url } }
		shopifyPage(handle: "über-uns") { title alternates { locale handle } }
		shopifyArticle(blog: "journal", handle: "wolle-richtig-waschen") { title }
		allShopifyPages(sort: [{field: TITLE}], filter: {title: {contains: "Rückgabe"}}) { handle }
		allShopifyMetaobjectSizeGuide(filter: {title: {startsWith: "T-Shirts"}}) { title }
		allShopifyProducts(filter: {handle: {contains: "kerze"}}, limit: 1) { sellingPlanGroups { name sellingPlans { options { name value } } } }
	}`, `{"shopifyMenu":{"items":[{"title":"Versand und Rückgabe","url":"/pages/versand-und-rückgabe"},
		{"title":"Datenschutz","url":"/policies/privacy-policy"},{"title":"Erstattungen","url":"/policies/refund-policy"}]},
		"shopifyPage":{"title":"Über uns","alternates":[{"locale":"en","handle":"about"},{"locale":"de","handle":"über-uns"}]},
		"shopifyArticle":{"title":"Wolle richtig waschen"},"allShopifyPages":[{"handle":"versand-und-rückgabe"}],
		"allShopifyMetaobjectSizeGuide":[{"title":"T-Shirts und Kapuzenpullover"}],
		"allShopifyProducts":[{"sellingPlanGroups":[{"name":"Im Abo sparen","sellingPlans":[
		{"options":[{"name":"Lieferung","value":"Monatlich"}]},{"options":[{"name":"Lieferung","value":"Alle 3 Monate"}]}]}]}]}`)
}

func TestContentDoesNotLeadToAProductThatTheCountryHides(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.Localize(3, 1)
	product := shop.CreateProduct(shopsim.Product{Title: "Knife", NotSoldIn: []string{"DE"}})
	shop.Save(&shopsim.Menu{Title: "Main", Items: []shopsim.MenuItem{{Title: "Knife", Resource: product.GID()}}})
	enter(shop, define(shop, "look", fieldDefinitions{{Key: "hero", Type: "product_reference"}}), "one", fieldValues{"hero": product.GID()})
	group := shopsim.Saved(shop, &shopsim.SellingPlanGroup{Name: "Club", Variants: []shopsim.ID{product.Variants[0].ID}})
	m := abroad(t, shop, "countries: all, languages: all")
	query := `{ shopifyMenu(handle: "main") { items { title } } allShopifyMetaobjects { fields { value references { id } } }
		shopifyMetaobjectLook(handle: "one") { hero { title } } allShopifyMetaobjectLook(filter: {hero: {eq: "` + product.GID() + `"}}) { handle }
		node(id: "shop:ShopifySellingPlanGroup::SellingPlanGroup/` + group.ID.String() + `") { ... on ShopifySellingPlanGroup { variants { product { title } } } }
		allNodes(type: "ShopifySellingPlanGroup") { id } }`

	assert.Equal(t, 3, strings.Count(m.Query(`query @inContext(country: CA) `+query), "Knife"))
	m.answers(`query @inContext(country: DE) `+query, `{"shopifyMenu":{"items":[]},"allShopifyMetaobjects":[{"fields":[{"value":null,"references":[]}]}],
		"shopifyMetaobjectLook":{"hero":null},"allShopifyMetaobjectLook":[],"node":null,"allNodes":[]}`)
}

func TestExamplesInTheDocsFindSomething(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/queries.md")
	require.NoError(t, err)
	m := abroad(t, localizedContent(t), "countries: all, languages: all")

	aboutShopify, _, _ := strings.Cut(string(manual), "\n## The catalogue\n")
	examples := regexp.MustCompile("(?s)```graphql\n(.*?)```").FindAllStringSubmatch(aboutShopify, -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		var data map[string]any
		m.QueryInto(example[1], &data)
		for field, value := range data {
			assert.NotEmpty(t, value, field)
		}
	}
}
