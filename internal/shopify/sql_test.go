package shopify_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestViewsJoinOnShopifysIDs(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	variants := sizes(2)
	variants[1].SKU, variants[1].CompareAtPrice = "SHIRT-2", "20.00"
	product := shop.CreateProduct(shopsim.Product{Title: "Shirt", Tags: []string{"a", "b"}, Options: []string{"Size"}, Variants: variants})
	shop.CreateCollection(shopsim.Collection{Title: "All", Products: []shopsim.ID{product.ID}})
	m := synced(t, shop)

	assert.Equal(t, []string{"all 1 1 shirt {a,b} 10.50 11.50 USD t t SHIRT-2 8.50 5 5 " + shop.Locations()[0].Name}, m.texts(`
		SELECT concat_ws(' ', c.handle, c.products_count, m.position, p.handle, p.tags, p.min_price, p.max_price, p.currency, p.available,
			p.updated_at = $1, v.sku, v.compare_at_price - v.price, v.inventory_quantity, i.available, i.location_name)
		FROM shopify_collections c
		JOIN shopify_collection_products m ON m.collection_id = c.shopify_id
		JOIN shopify_products p ON p.shopify_id = m.product_id
		JOIN shopify_variants v ON v.product_id = p.shopify_id AND v.position = 2
		JOIN shopify_inventory i ON i.variant_id = v.shopify_id`, m.product(product.GID()).UpdatedAt))
}

func TestViewsSurviveJunkInEveryField(t *testing.T) {
	t.Parallel()
	m := synced(t, generatedShop(t, 2))
	views := m.texts(`SELECT viewname::text FROM pg_views WHERE viewname LIKE 'shopify\_%'`)
	require.NotEmpty(t, views)
	products := len(m.snapshot().Products)

	for _, junk := range []string{
		`null`, `"2026-02-31T25:00:00Z"`, `1e400`, `true`, `[1, null, {"available": "many", "location": 3}]`,
		`{"amount": "NaN", "minVariantPrice": {"amount": "1,50"}}`,
	} {
		m.exec(`UPDATE nodes SET data = (SELECT jsonb_object_agg(field, $1::jsonb) FROM jsonb_object_keys(data) field)
			WHERE type LIKE 'Shopify%'`, junk)
		for _, view := range views {
			m.texts(`SELECT whole::text FROM ` + view + ` whole`)
		}
		assert.Equal(t, products, scalar[int](m.database, `SELECT count(*) FROM shopify_products WHERE min_price IS NULL`), junk)
	}
}

func TestEveryRecipeInTheManualGivesRows(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/sql.md")
	require.NoError(t, err)
	section := regexp.MustCompile(`(?s)\n## Recipes\n.*?\n## `).FindString(string(manual))
	recipes := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(section, -1)
	require.NotEmpty(t, recipes)
	shop := generatedShop(t, 80)
	for range 2 {
		shop.CreateProduct(shopsim.Product{Title: "Twin", Variants: []*shopsim.Variant{{SKU: "TWIN"}}})
	}
	doomed := shirt(shop, 1)
	m := synced(t, shop)
	require.NoError(t, shop.DeleteProduct(doomed.ID))
	m.refresh(doomed.GID())

	for _, recipe := range recipes {
		result, err := m.DB.Exec(t.Context(), recipe[1])
		require.NoError(t, err, recipe[1])
		assert.Positive(t, result.RowsAffected(), recipe[1])
	}
}
