package shopify_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// storefrontMirror names every public metafield that the shop has.
func storefrontMirror(t *testing.T, shop *shopsim.Shop) mirror {
	names := map[string]bool{}
	note := func(metafields []shopsim.Metafield) {
		for _, metafield := range metafields {
			names[metafield.Namespace+"."+metafield.Key] = true
		}
	}
	for _, product := range shop.Products() {
		note(product.Metafields)
		for _, variant := range product.Variants {
			note(variant.Metafields)
		}
	}
	for _, collection := range shop.Collections() {
		note(collection.Metafields)
	}
	named := "metafields: [" + strings.Join(slices.Sorted(maps.Keys(names)), ", ") + "]"
	return startWith(t, shop, quickDebounce+sourceYAML(shop, storefrontKeys, named))
}

func TestStorefrontModeStoresWhatAdminModeDoes(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.Generate(shopsim.Catalog{Products: 60, Seed: 1, NoHidden: true})
	shirt(shop, 300)
	storefront, admin := storefrontMirror(t, shop).ready(), synced(t, shop)

	// The Storefront API lacks these, and gives a variant without an image its product's.
	const inBothAPIs = `SELECT id || (data - '{inventoryLevels,inventoryTracked,inventoryPolicy,sortOrder,mimeType}'::text[] - CASE WHEN data ? 'product' THEN 'image' ELSE '' END)
		FROM nodes WHERE type LIKE 'Shopify%' AND type NOT IN ('ShopifyLocation', 'ShopifyShop') ORDER BY id`
	assert.Equal(t, admin.texts(inBothAPIs), storefront.texts(inBothAPIs))

	version := storefront.version()
	storefront.refresh(storefront.texts(`SELECT shopify_id FROM nodes WHERE type LIKE 'Shopify%'`)...)
	storefront.reconcile()
	assert.Equal(t, version, storefront.version())
}

func TestStorefrontModeFindsEditsDeletionsAndUnlistedProducts(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	products, ids := titled(shop, "Edited", "Deleted", "Unlisted", "Hidden", "Unlisted later")
	collection := shop.CreateCollection(shopsim.Collection{Title: "All", Products: ids})
	shop.Advance(overlapAndMore)
	m := storefrontMirror(t, shop).ready()
	unlist := func(p *shopsim.Product) { p.Status = shopsim.Unlisted }

	retitle(t, shop, products[0], "Newer")
	require.NoError(t, shop.DeleteProduct(ids[1]))
	require.NoError(t, shop.UpdateProduct(ids[2], unlist))
	require.NoError(t, shop.UpdateProduct(ids[3], func(p *shopsim.Product) { p.HiddenFrom = shopsim.Headless }))
	m.delta()
	assert.Equal(t, []string{"Newer", "Unlisted later"}, m.members(collection))

	require.NoError(t, shop.UpdateProduct(ids[4], unlist))
	m.reconcile()
	m.listening()
	shop.CreateProduct(shopsim.Product{Title: "Created"})
	shop.CreateProduct(shopsim.Product{Title: "Created unlisted", Status: shopsim.Unlisted})
	m.settle()
	assert.Equal(t, []string{"Created", "Newer"}, m.texts(`SELECT title FROM shopify_products ORDER BY title`))
}

func TestStorefrontModeWithoutTheInventoryScopeLeavesQuantitiesOut(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	shop.RevokeScopes("unauthenticated_read_product_inventory")
	m := storefrontMirror(t, shop).ready()

	m.requireFaithful(cmpopts.IgnoreFields(shopsim.ExpectedVariant{}, "Quantity", "Stock"))
	assert.Nil(t, m.variant(product.Variants[0].GID()).InventoryQuantity)
	assert.Contains(t, m.status("warnings"), "unauthenticated_read_product_inventory")
}

func TestStorefrontModeNamesThePagingCap(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{StorefrontPageLimit: 50})
	for i := range 60 {
		shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Product ", i)})
	}
	m := storefrontMirror(t, shop)

	m.wait(`SELECT state = 'failing' AND NOT ready FROM sync_status`)
	assert.Contains(t, m.status("last_error"), "use Admin credentials")
	assert.Empty(t, m.documents())
}
