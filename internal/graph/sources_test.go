package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/refusal"
)

func requireNotReady(t *testing.T, in *instance) {
	t.Helper()
	for _, field := range []string{
		`shopifyProduct(handle: "mug") { title }`,
		`shopifyProduct(shopifyId: "1", source: "shop") { title }`,
		`node(id: "shop:ShopifyProduct::Product/1") { id }`,
		`node(id: "shop:ShopifyProduct::Product/404") { id }`,
		`allShopifyProducts { title }`,
		`allShopifyCollections { title }`,
		`searchShopifyProducts { totalCount }`,
	} {
		r := in.expectError("{ "+field+" }", refusal.NotReady, "not ready")
		assert.NotContains(t, string(r.body), "Mug")
	}
}

func TestSourceThatIsNotReadyIsNotServed(t *testing.T) {
	t.Parallel()
	in := start(t, func(cfg *config.Config) { cfg.Public = true })
	for _, profile := range []model.Profile{{}, {Withheld: true}, {Ready: true, IncludeUnpublished: true}} {
		requireNotReady(t, in.save(smallShop("shop").profile(profile)))
		assert.Len(t, in.save(smallShop("shop")).handles("allShopifyProducts"), 3)
	}
}

func TestFollowerWithoutItsFirstCopyIsNotServed(t *testing.T) {
	t.Parallel()
	waiting := (&shop{name: "remote"}).add(model.ProfileID("remote"), model.ProfileType, model.Profile{Type: "remote", Withheld: true})
	requireNotReady(t, start(t).save(waiting))
}

func TestTwoSources(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("eu")).save(newShop("us").product(1, shopdoc.Product{Title: "MUG"}))
	in.expectError(`{ shopifyProduct(handle: "mug") { id } }`, refusal.Ambiguous, "eu and us")
	in.expectError(`{ shopifyProduct(shopifyId: "1") { id } }`, refusal.Ambiguous, "argument source")
	in.expectError(`{ allShopifyProducts(source: "uk") { id } }`, refusal.BadInput, "eu, us")
	in.expect(`{
		us: shopifyProduct(handle: "mug", source: "us") { title collections { handle } }
		only: shopifyProduct(handle: "teapot") { title }
		other: node(id: "eu:ShopifyProduct::Product/1", source: "us") { id }
	}`, `{"us": {"title": "MUG", "collections": []}, "only": {"title": "Teapot"}, "other": null}`)
	assert.Len(t, in.handles(`allShopifyProducts`), 4)
	assert.Len(t, in.handles(`searchShopifyProducts(source: "us")`), 1)

	in.save(newShop("us").profile(model.Profile{}))
	in.expectError(`{ allShopifyProducts { id } }`, refusal.NotReady, `"us"`)
	in.expectError(`{ shopifyProduct(handle: "unknown") { id } }`, refusal.NotReady, `"us"`)
	in.expect(`{ shopifyProduct(handle: "teapot") { title } }`, `{"shopifyProduct": {"title": "Teapot"}}`)
	assert.Len(t, in.handles(`allShopifyProducts(source: "eu")`), 3)
}

func TestDamagedDocumentFailsAlone(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	in.exec(`UPDATE nodes SET data = data || jsonb_build_object(
		'tags', 5, 'options', '[1, {"name": null}, {"name": "x", "values": {"a": [1]}}]'::jsonb, 'metafields', 'x', 'skus', '{}'::jsonb,
		'createdAt', '2026-02-30T00:00:00Z', 'priceRange', '{"minVariantPrice": {"amount": "1e999999"}}'::jsonb,
		'vendor', (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 400) n),
		'description', (SELECT string_agg(md5(n::text), ' ') FROM generate_series(1, 40000) n)) WHERE handle = 'teapot'`)
	in.exec(`UPDATE nodes SET data = data || '{"price": "free", "selectedOptions": 1, "product": [], "position": 1e30}' WHERE sku = 'MUG-L'`)

	r := in.expectError(`{ bad: shopifyProduct(handle: "teapot") { title } good: shopifyProduct(handle: "apron") { title } }`,
		refusal.InvalidDocument, `"shop:ShopifyProduct::Product/2" is damaged`)
	assert.JSONEq(t, `{"bad": null, "good": {"title": "apron"}}`, string(r.Data))
	assert.Equal(t, []any{"bad"}, r.Errors[0].Path)

	r = in.ask(`{ allShopifyProducts { variants { sku } } }`, nil)
	assert.JSONEq(t, `{"allShopifyProducts": [{"variants": [{"sku": "MUG-S"}]}, {"variants": [{"sku": "APRON"}]}]}`, string(r.Data))
	require.Len(t, r.Errors, 2)
}

func TestASourceThatOnlyAnotherInstanceConfiguresIsLeftOutUntilItHasSynced(t *testing.T) {
	t.Parallel()
	added := newShop("us").product(9, shopdoc.Product{Title: "Jug"}).profile(model.Profile{FirstSync: true})
	in := start(t).save(smallShop("eu")).save(added)
	assert.Len(t, in.handles(`allShopifyProducts`), 3)
	assert.Len(t, in.handles(`searchShopifyProducts`), 3)
	in.expect(`{ a: shopifyProduct(handle: "jug") { id } b: shopifyProduct(shopifyId: "9") { id } c: node(id: "us:ShopifyProduct::Product/9") { id } }`,
		`{"a": null, "b": null, "c": null}`)

	in.save(added.profile(model.Profile{Ready: true}))
	assert.Len(t, in.handles(`allShopifyProducts`), 4)
}

func TestASourceThatIsHalfRemovedIsLeftOut(t *testing.T) {
	t.Parallel()
	leaving := newShop("us").product(9, shopdoc.Product{Title: "Jug"}).profile(model.Profile{Partial: true})
	in := start(t).save(smallShop("eu")).save(leaving)
	assert.Len(t, in.handles(`allShopifyProducts`), 3)
	assert.Len(t, in.handles(`searchShopifyProducts`), 3)
	in.expect(`{ a: shopifyProduct(handle: "jug") { id } b: node(id: "us:ShopifyProduct::Product/9") { id } }`, `{"a": null, "b": null}`)
}
