package shopsim_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestAliasesFragmentsAndDirectives(t *testing.T) {
	shop := open(t, shopsim.Options{})
	title := "A \"mug\" <b>\\ & \n é/\x01"
	product := shop.CreateProduct(shopsim.Product{Title: title, Vendor: "Kiln", SEO: shopsim.SEO{Title: "Buy"}})
	got := shop.data(`query($id: ID!, $yes: Boolean = true) {
		node(id: $id) {
			kind: __typename
			...Named
			... on Collection { handle }
			... on Product { seo { description } vendor @skip(if: $yes) status @include(if: $yes) tags @include(if: false) }
		}
	} fragment Named on Product { name: title seo { title } }`, object{"id": product.GID()})
	assert.Equal(t, object{
		"kind": "Product", "name": title, "status": "ACTIVE", "seo": object{"title": "Buy", "description": nil},
	}, at(got, "node"))
}

func TestProductAndInventory(t *testing.T) {
	shop := open(t, shopsim.Options{Currency: "EUR"})
	product := shop.CreateProduct(shopsim.Product{
		Title: "Tee", DescriptionHTML: "<p>Soft &amp; <b>light</b>.</p><p>Wash cool.</p>", Category: "Apparel > Tees",
		HiddenFrom: shopsim.OnlineStore, Options: []string{"Size"},
		Variants: []*shopsim.Variant{
			{Options: []string{"S"}, SKU: "T-S", Price: "9.50", Grams: 120, Stock: []shopsim.Stock{{Available: 4}}},
			{Options: []string{"L"}, Price: "12.00", HiddenFrom: shopsim.Headless},
		},
	})
	got := shop.data(`query($id: ID!, $web: ID!, $app: ID!) { product(id: $id) {
		handle description short: description(truncateAt: 7) publishedAt onlineStoreUrl totalInventory category { name }
		web: publishedOnPublication(publicationId: $web) app: publishedOnPublication(publicationId: $app)
		options { name values } variantsCount { count } priceRangeV2 { maxVariantPrice { amount currencyCode } }
		variants(first: 2048) { nodes {
			displayName sku position availableForSale selectedOptions { name value } publishedOnPublication(publicationId: $app)
			inventoryItem { measurement { weight { value } } inventoryLevels(first: 1) { nodes {
				location { name address { city } } quantities(names: ["available", "incoming"]) { quantity }
			} } }
		} }
	} }`, object{"id": product.GID(), "web": shopsim.OnlineStore.PublicationGID(), "app": shopsim.Headless.PublicationGID()})
	requireJSON(t, `{
		"handle": "tee", "description": "Soft & light. Wash cool.", "short": "Soft...", "publishedAt": null, "onlineStoreUrl": null,
		"totalInventory": 4, "category": {"name": "Tees"}, "web": false, "app": true,
		"options": [{"name": "Size", "values": ["S", "L"]}], "variantsCount": {"count": 2},
		"priceRangeV2": {"maxVariantPrice": {"amount": "12.0", "currencyCode": "EUR"}},
		"variants": {"nodes": [
			{"displayName": "Tee - S", "sku": "T-S", "position": 1, "availableForSale": true, "publishedOnPublication": true,
			 "selectedOptions": [{"name": "Size", "value": "S"}],
			 "inventoryItem": {"measurement": {"weight": {"value": 120}}, "inventoryLevels": {"nodes": [{
				"location": {"name": "Main Warehouse", "address": {"city": "Portland"}}, "quantities": [{"quantity": 4}, {"quantity": 0}]}]}}},
			{"displayName": "Tee - L", "sku": null, "position": 2, "availableForSale": false, "publishedOnPublication": false,
			 "selectedOptions": [{"name": "Size", "value": "L"}],
			 "inventoryItem": {"measurement": {"weight": null}, "inventoryLevels": {"nodes": []}}}
		]}}`, at(got, "product"))

	variant := product.Variants[0]
	item := shop.data(`query($id: ID!) { inventoryItem(id: $id) { inventoryLevels(first: 1) { nodes { id } } } }`,
		object{"id": variant.InventoryItemGID()})
	level := shop.data(`query($id: ID!) { inventoryLevel(id: $id) { item { variants(first: 1) { nodes { id product { id } } } } } }`,
		object{"id": at(item, "inventoryItem.inventoryLevels.nodes.0.id")})
	assert.Equal(t, object{"id": variant.GID(), "product": object{"id": product.GID()}}, at(level, "inventoryLevel.item.variants.nodes.0"))
}

func TestMediaOfEveryKind(t *testing.T) {
	shop := open(t, shopsim.Options{ImageBaseURL: "https://cdn.example"})
	fresh := shop.CreateFile(shopsim.File{URL: "/a.png", Processing: true})
	product := shop.CreateProduct(shopsim.Product{Title: "Lamp", Media: []shopsim.ID{
		fresh.ID,
		shop.CreateFile(shopsim.File{Kind: shopsim.Video, URL: "/b.mp4"}).ID,
		shop.CreateFile(shopsim.File{Kind: shopsim.ExternalVideo, URL: "https://youtu.be/c"}).ID,
		shop.CreateFile(shopsim.File{Kind: shopsim.Model3d, URL: "/d.glb"}).ID,
	}})
	media := func() any {
		return at(shop.data(`query($id: ID!) { product(id: $id) { media(first: 9) { nodes {
			mediaContentType status
			... on MediaImage { image { url } } ... on ExternalVideo { embedUrl }
			... on Video { sources { mimeType } } ... on Model3d { sources { format } }
		} } } }`, object{"id": product.GID()}), "product.media.nodes")
	}
	requireJSON(t, `[
		{"mediaContentType": "IMAGE", "status": "PROCESSING", "image": null},
		{"mediaContentType": "VIDEO", "status": "READY", "sources": [{"mimeType": "video/mp4"}]},
		{"mediaContentType": "EXTERNAL_VIDEO", "status": "READY", "embedUrl": "https://www.youtube.com/embed/c"},
		{"mediaContentType": "MODEL_3D", "status": "READY", "sources": [{"format": "glb"}]}]`, media())

	require.NoError(t, shop.UpdateFile(fresh.ID, func(f *shopsim.File) { f.Processing = false }))
	assert.Equal(t, "https://cdn.example/a.png", at(media(), "0.image.url"))
	require.NoError(t, shop.DeleteFile(fresh.ID))
	assert.Len(t, media(), 3)
	assert.Len(t, shop.Files(), 3)
}

func TestMetafieldsIncludePrivateOnesAndDrafts(t *testing.T) {
	shop := open(t, shopsim.Options{})
	draft := shop.CreateProduct(shopsim.Product{Title: "Draft", Status: shopsim.Draft})
	manual := shop.CreateFile(shopsim.File{Kind: shopsim.GenericFile})
	product := shop.CreateProduct(shopsim.Product{Title: "Mug", Metafields: []shopsim.Metafield{
		{Key: "margin", Type: "number_integer", Value: "40", Access: shopsim.Private},
		{Key: "manual", Type: "file_reference", Value: manual.GID(), Access: shopsim.Undefined},
		{Key: "with", Type: "list.product_reference", Value: shopsim.ReferenceList(draft.GID(), "gid://shopify/Product/1")},
	}})
	got := shop.data(`query($id: ID!) { product(id: $id) {
		metafield(namespace: "custom", key: "margin") { jsonValue }
		metafields(first: 9) { nodes {
			definition { access { storefront } }
			reference { ... on GenericFile { mimeType } } references(first: 9) { nodes { ... on Product { title } } }
		} }
	} }`, object{"id": product.GID()})
	requireJSON(t, `{"metafield": {"jsonValue": 40}, "metafields": {"nodes": [
		{"definition": {"access": {"storefront": "NONE"}}, "reference": null, "references": null},
		{"definition": null, "reference": {"mimeType": "application/pdf"}, "references": null},
		{"definition": {"access": {"storefront": "PUBLIC_READ"}}, "reference": null, "references": {"nodes": [{"title": "Draft"}]}}
	]}}`, at(got, "product"))
}

func TestCollectionMembership(t *testing.T) {
	shop := open(t, shopsim.Options{})
	p := shop.createProducts("A", "B", "C")
	manual := shop.CreateCollection(shopsim.Collection{Title: "Picks", Products: []shopsim.ID{p[2].ID, p[0].ID, p[1].ID}})
	sale := shop.CreateCollection(shopsim.Collection{Title: "Sale", Rule: shopsim.Rule{Tag: "sale"}, SortOrder: "PRICE_DESC"})
	members := func(collection *shopsim.Collection) any {
		return at(shop.data(`query($id: ID!) { collection(id: $id) { products(first: 9) { nodes { title } } } }`,
			object{"id": collection.GID()}), "collection.products.nodes.title")
	}
	assert.Equal(t, []any{"C", "A", "B"}, members(manual))
	assert.Empty(t, members(sale))

	for i, price := range []string{"100.00", "9.00"} {
		require.NoError(t, shop.UpdateProduct(p[i].ID, func(p *shopsim.Product) { p.Tags, p.Variants[0].Price = []string{"Sale"}, price }))
	}
	require.NoError(t, shop.DeleteProduct(p[2].ID))
	assert.Equal(t, []any{"A", "B"}, members(manual))
	assert.Equal(t, []any{"A", "B"}, members(sale))
	got := shop.data(`query($id: ID!) { product(id: $id) { collections(first: 9) { nodes { title } } } }`, object{"id": p[0].GID()})
	assert.Equal(t, []any{"Picks", "Sale"}, at(got, "product.collections.nodes.title"))
}

func TestPagingSurvivesDeletions(t *testing.T) {
	shop := open(t, shopsim.Options{})
	p := shop.createProducts("D", "C", "B", "A", "E")
	page := func(arguments string) any {
		return at(shop.data(`{ products(`+arguments+`) { nodes { title } pageInfo { hasNextPage endCursor } } }`, nil), "products")
	}
	first := page("first: 2")
	require.NoError(t, shop.DeleteProduct(p[0].ID))
	require.NoError(t, shop.DeleteProduct(p[1].ID))
	second := page(fmt.Sprintf("first: 2, after: %q", at(first, "pageInfo.endCursor")))
	assert.Equal(t, []any{"B", "A"}, at(second, "nodes.title"))
	assert.Equal(t, true, at(second, "pageInfo.hasNextPage"))
	assert.Equal(t, []any{"B"}, at(page(fmt.Sprintf("last: 5, before: %q", at(second, "pageInfo.endCursor"))), "nodes.title"))

	reversed := page("first: 1, sortKey: TITLE, reverse: true")
	rest := page(fmt.Sprintf("first: 9, sortKey: TITLE, reverse: true, after: %q", at(reversed, "pageInfo.endCursor")))
	assert.Equal(t, []any{"B", "A"}, at(rest, "nodes.title"))
	assert.Equal(t, false, at(rest, "pageInfo.hasNextPage"))

	requireJSON(t, `{"some": {"count": 2, "precision": "AT_LEAST"}, "all": {"count": 3, "precision": "EXACT"}}`,
		shop.data(`{ some: productsCount(limit: 2) { count precision } all: productsCount(limit: null) { count precision } }`, nil))
}

func TestPublicationsAndLocations(t *testing.T) {
	shop := open(t, shopsim.Options{})
	closed := shop.CreateLocation(shopsim.Location{Name: "Annex"})
	require.NoError(t, shop.UpdateLocation(closed.ID, func(l *shopsim.Location) { l.Inactive = true }))
	got := shop.data(`{
		publications(first: 9, catalogType: APP) { nodes { channels(first: 1) { nodes { name } } } }
		open: locations(first: 9) { nodes { name } }
		all: locations(first: 9, includeInactive: true) { nodes { isActive } }
	}`, nil)
	assert.Equal(t, []any{"Online Store", "Headless", "Point of Sale"}, at(got, "publications.nodes.channels.nodes.0.name"))
	assert.Equal(t, []any{"Main Warehouse", "Town Shop"}, at(got, "open.nodes.name"))
	assert.Equal(t, []any{false, true, true}, at(got, "all.nodes.isActive"))
}
