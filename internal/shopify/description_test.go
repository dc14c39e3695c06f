package shopify_test

import (
	"testing"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestStylesAndScriptsAreNotPartOfADescriptionsText(t *testing.T) {
	t.Parallel()
	const markup = `<STYLE>.zebra{color:red}</STYLE><p>Vom B&auml;cker</p><script src="a.js">tracker()</script>`
	shop := newShop(t)
	shop.CreateProduct(shopsim.Product{Title: "Bread", DescriptionHTML: markup})
	shop.CreateCollection(shopsim.Collection{Title: "Bakery", DescriptionHTML: markup})
	m := synced(t, shop)

	m.answers(`{ shopifyProduct(handle: "bread") { description } shopifyCollection(handle: "bakery") { description } }`,
		`{"shopifyProduct":{"description":"Vom Bäcker"},"shopifyCollection":{"description":"Vom Bäcker"}}`)
	m.answers(`{ shown: searchShopifyProducts(text: "bäcker") { totalCount } unseen: searchShopifyProducts(text: "zebra tracker") { totalCount } }`,
		`{"shown":{"totalCount":1},"unseen":{"totalCount":0}}`)
}
