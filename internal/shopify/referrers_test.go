package shopify_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestAGuideThatEveryProductHasGoesAtOnceAndItsReferencesInSteps(t *testing.T) {
	t.Parallel()
	const products = 1300
	shop := newShop(t)
	sizes := define(shop, "size", nil)
	guides := define(shop, "guide", fieldDefinitions{{Key: "sizes", Type: "list.metaobject_reference", Targets: []shopsim.ID{sizes.ID}}})
	// It wants more than a product does, so a merge writes it after them all.
	guide := enter(shop, guides, "tees", fieldValues{"sizes": shopsim.ReferenceList(enter(shop, sizes, "s", nil).GID(), enter(shop, sizes, "m", nil).GID())})
	for n := range products {
		shop.CreateProduct(shopsim.Product{
			Title: fmt.Sprint("Tee ", n), Metafields: []shopsim.Metafield{{Key: "guide", Type: "metaobject_reference", Value: guide.GID()}},
		})
	}
	const referrers = `SELECT count(*) FROM nodes WHERE type = 'ShopifyProduct' AND data::text LIKE '%Metaobject%'`
	m := synced(t, shop)
	assert.Equal(t, products, scalar[int](m.database, referrers+` AND seq < (SELECT seq FROM nodes WHERE type = 'UdlSource')`))

	// Postponed keys fail until the trigger is dropped, which shows the state between two steps.
	m.exec(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not yet'; END $$;
		CREATE TRIGGER refuse BEFORE DELETE ON pending_keys FOR EACH ROW WHEN (OLD.kind = 'udl:references') EXECUTE FUNCTION refuse()`)
	guide.Draft = true
	shop.Save(guide)
	m.exec(`SELECT udl_refresh('shop', $1)`, guide.GID())
	m.wait(`SELECT EXISTS (SELECT FROM pending_keys WHERE failures > 0)`)
	assert.False(t, m.has(guide.GID()))
	assert.Equal(t, products-500, scalar[int](m.database, referrers))
	handle := scalar[string](m.database, `SELECT min(handle) FROM nodes WHERE type = 'ShopifyProduct' AND data::text LIKE '%Metaobject%'`)
	m.answers(`{ shopifyProduct(handle: "`+handle+`") { metafields { reference { __typename } references { __typename } } } }`,
		`{"shopifyProduct":{"metafields":[{"reference":null,"references":[]}]}}`)

	m.exec(`DROP TRIGGER refuse ON pending_keys`)
	m.drain()
	assert.Zero(t, scalar[int](m.database, referrers))

	guide.Draft = false
	shop.Save(guide)
	read := len(operations(shop, "Products", "ProductsByID"))
	m.refresh(guide.GID())
	assert.Equal(t, products, scalar[int](m.database, referrers))
	assert.Len(t, operations(shop, "Products", "ProductsByID"), read)
	assert.Equal(t, 500, scalar[int](m.database,
		`SELECT max(written) FROM (SELECT count(*) AS written FROM nodes WHERE type = 'ShopifyProduct' GROUP BY xmin::text) commits`))
}
