package shopsim_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestStorefrontTokens(t *testing.T) {
	shop := open(t, shopsim.Options{})
	status := func(header, token string) int { return shop.post(storefrontPath, header, token, shopQuery, nil).status }
	assert.Equal(t, http.StatusOK, status("X-Shopify-Storefront-Access-Token", shopsim.StorefrontToken))
	assert.Equal(t, http.StatusOK, status("Shopify-Storefront-Private-Token", shopsim.StorefrontPrivateToken))
	assert.Equal(t, http.StatusUnauthorized, status("X-Shopify-Storefront-Access-Token", shopsim.StorefrontPrivateToken))
	assert.Equal(t, http.StatusUnauthorized, status("X-Shopify-Access-Token", shopsim.AdminToken))
}

func TestStorefrontAndSnapshotHideTheSameThings(t *testing.T) {
	shop := open(t, shopsim.Options{})
	draft := shop.CreateProduct(shopsim.Product{Title: "Draft", Status: shopsim.Draft})
	elsewhere := shop.CreateProduct(shopsim.Product{Title: "Elsewhere", HiddenFrom: shopsim.Headless})
	unlisted := shop.CreateProduct(shopsim.Product{Title: "Unlisted", Status: shopsim.Unlisted})
	shown := shop.CreateProduct(shopsim.Product{
		Title:    "Shown",
		Variants: []*shopsim.Variant{{Price: "19.90"}, {Price: "1.00", HiddenFrom: shopsim.Headless, Untracked: true}},
		Metafields: []shopsim.Metafield{
			{Key: "secret", Value: "x", Access: shopsim.Private},
			{Key: "with", Type: "list.product_reference", Value: shopsim.ReferenceList(draft.GID(), unlisted.GID())},
		},
	})
	all := shop.CreateCollection(shopsim.Collection{Title: "All", Products: []shopsim.ID{draft.ID, elsewhere.ID, unlisted.ID, shown.ID}})
	shop.CreateCollection(shopsim.Collection{Title: "Hidden", Products: []shopsim.ID{shown.ID}, HiddenFrom: shopsim.Headless})

	answer := shop.storefront(`query($hidden: [ID!]!) {
		nodes(ids: $hidden) { id }
		product(handle: "unlisted") { title }
		collections(first: 9) { nodes { products(first: 9) { nodes { title } } } }
		products(first: 9) { nodes {
			availableForSale priceRange { minVariantPrice { amount } } variants(first: 9) { nodes { price { amount } } }
			collections(first: 9) { nodes { title } }
			metafields(identifiers: [{namespace: "custom", key: "secret"}, {namespace: "custom", key: "with"}]) {
				references(first: 9) { nodes { ... on Product { title } } }
			}
		} }
	}`, object{"hidden": []string{draft.GID(), draft.Variants[0].GID(), elsewhere.GID(), shown.Variants[1].GID()}})
	requireJSON(t, `{"data": {
		"nodes": [null, null, null, null],
		"product": {"title": "Unlisted"},
		"collections": {"nodes": [{"products": {"nodes": [{"title": "Shown"}]}}]},
		"products": {"nodes": [{
			"availableForSale": false, "priceRange": {"minVariantPrice": {"amount": "19.9"}},
			"variants": {"nodes": [{"price": {"amount": "19.9"}}]}, "collections": {"nodes": [{"title": "All"}]},
			"metafields": [null, {"references": {"nodes": [{"title": "Unlisted"}]}}]
		}]}}}`, answer.body)

	expected := shop.Expect(shopsim.Headless)
	assert.Len(t, expected.Products, 2)
	assert.Len(t, expected.Variants, 2)
	assert.False(t, expected.Products[unlisted.GID()].Listed)
	assert.Equal(t, shopsim.ExpectedProduct{
		Handle: "shown", Title: "Shown", Listed: true, MinPrice: "19.90", MaxPrice: "19.90", Variants: []string{shown.Variants[0].GID()},
		Metafields: []shopsim.ExpectedMetafield{
			{Namespace: "custom", Key: "with", Type: "list.product_reference", References: []string{unlisted.GID()}},
		},
	}, expected.Products[shown.GID()])
	assert.Equal(t, map[string]shopsim.ExpectedCollection{
		all.GID(): {Handle: "all", Title: "All", Products: []string{shown.GID()}},
	}, expected.Collections)
	assert.Len(t, shop.Expect(shopsim.OnlineStore).Products, 3)
}

func TestStorefrontPageLimit(t *testing.T) {
	shop := open(t, shopsim.Options{StorefrontPageLimit: 3})
	shop.createProducts("A", "B", "C", "D")
	const query = `query($after: String) { products(first: 2, after: $after) { pageInfo { endCursor } } }`
	cursor := shop.storefront(query, nil).at("data.products.pageInfo.endCursor")
	assert.Contains(t, shop.storefront(query, object{"after": cursor}).at("errors.0.message"), "Platform limit for pagination")
	assert.Len(t, shop.search(""), 4)
}
