package outbound_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/testkit/feedtest"
)

const (
	mug        = "s:ShopifyProduct::Product/1"
	mugVariant = "s:ShopifyProductVariant::ProductVariant/1"
	mugImage   = "s:ShopifyFile::MediaImage/1"
	kitchen    = "s:ShopifyCollection::Collection/1"
)

func shopifyRef(key string) string {
	return `{"_shopifyRef":true,"shopifyId":"gid://shopify/` + key + `"}`
}

func mugNamed(handle string) string {
	return fmt.Sprintf(`{"handle":%q,"variants":[%s],"media":[%s]}`, handle, shopifyRef("ProductVariant/1"), shopifyRef("MediaImage/1"))
}

func newShop(t *testing.T) *rig {
	r := newRig(t, nil)
	r.put(mug, mugNamed("mug"))
	r.put(mugVariant, `{"sku":"MUG-1","product":`+shopifyRef("Product/1")+`}`)
	r.put(mugImage, `{}`)
	r.put(kitchen, `{"handle":"kitchen","products":[`+shopifyRef("Product/1")+`,`+shopifyRef("Product/2")+`]}`)
	r.put("s:ShopifyProduct::Product/2", `{"handle":"pan"}`)
	r.put("s:ShopifyCollection::Collection/2", `{"handle":"sale","products":[`+shopifyRef("Product/2")+`]}`)
	r.deliverOne()
	return r
}

func (r *rig) touch(id string) {
	feedtest.Exec(r.t, r.db, `UPDATE nodes SET data = data || jsonb_build_object('edit', seq) WHERE id = $1`, id)
}

func (r *rig) expectTags(want ...string) {
	r.t.Helper()
	assert.ElementsMatch(r.t, want, r.deliverOne().Tags)
}

func withMugPages(tags ...string) []string {
	return append(tags, "ShopifyProduct", "ShopifyProduct:mug", "ShopifyCollection", "ShopifyCollection:kitchen")
}

func TestShopifyTags(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	r.touch(kitchen)
	r.expectTags("ShopifyCollection", "ShopifyCollection:kitchen")
	r.touch(mug)
	r.expectTags(withMugPages()...)
	r.touch(mugImage)
	r.expectTags(withMugPages("ShopifyFile")...)
	r.touch(mugVariant)
	r.expectTags(withMugPages("ShopifyProductVariant")...)
	feedtest.Delete(t, r.db, mugVariant)
	r.expectTags(withMugPages("ShopifyProductVariant")...)

	r.put(mug, mugNamed("cup"))
	r.put(mug, mugNamed("beaker"))
	r.expectTags(withMugPages("ShopifyProduct:cup", "ShopifyProduct:beaker")...)

	r.cfg.Remote.Webhooks.Trigger[0].Types = []string{"ShopifyProduct"}
	r.restart()
	feedtest.Delete(t, r.db, mug)
	r.put(kitchen, `{"handle":"kitchen","products":[]}`)
	r.expectTags("ShopifyProduct", "ShopifyProduct:beaker", "ShopifyCollection", "ShopifyCollection:kitchen")
}

func TestALinkedNodeTagsItsProduct(t *testing.T) {
	t.Parallel()
	const review = "reviews:Review::1"
	r := newShop(t)
	feedtest.PutProfile(t, r.db, "reviews", "push", `"links":{"Review":{"field":"sku","to":"sku"}}`)
	r.put(review, `{"data":{"sku":"MUG-1"}}`)
	r.expectTags(withMugPages("Review", "ShopifyProductVariant")...)
	r.put(review, `{"data":{"sku":"UNKNOWN"}}`)
	r.expectTags(withMugPages("Review", "ShopifyProductVariant")...)
	feedtest.Delete(t, r.db, review)
	r.expectTags("Review")
}

func TestCatalogTags(t *testing.T) {
	t.Parallel()
	const product, category = "catalog:CatalogProduct:default:", "catalog:CatalogCategory:default:"
	ref := func(id string) string { return `{"_ref":"` + id + `"}` }
	r := newRig(t, nil)
	r.put(category+"men", `{"urlPath":"men"}`)
	r.put(category+"tops", `{"urlPath":"men/tops","parent":`+ref(category+"men")+`}`)
	r.put(category+"sale", `{"urlPath":"sale"}`)
	r.put(product+"tee", `{"urlKey":"tee","categories":[`+ref(category+"tops")+`],"variants":[{"product":`+ref(product+"tee-s")+`}]}`)
	r.put(product+"tee-s", `{"urlKey":"tee-s","listed":false,"parents":[`+ref(product+"tee")+`]}`)
	r.put(product+"cap", `{"urlKey":"cap","links":[{"product":`+ref(product+"tee")+`}]}`)
	r.put(product+"bag", `{"urlKey":"bag","links":[{"product":`+ref(product+"cap")+`}]}`)
	r.deliverOne()
	withTeePages := func(tags ...string) []string {
		return append(tags, "CatalogProduct", "CatalogProduct:tee", "CatalogCategory", "CatalogCategory:men/tops", "CatalogCategory:men")
	}

	r.touch(product + "tee-s")
	r.expectTags(withTeePages("CatalogProduct:tee-s")...)
	r.put(product+"tee", `{"urlKey":"tee","categories":[`+ref(category+"sale")+`]}`)
	r.expectTags(withTeePages("CatalogCategory:sale", "CatalogProduct:cap")...)
}

func TestAnOverlayTagsItsOwnerInEveryLanguage(t *testing.T) {
	t.Parallel()
	const german = "s:ShopifyTranslation:de:Product/1"
	r := newShop(t)
	r.put("s:ShopifyTranslation:de:Collection/1", `{"handle":"kueche"}`)
	r.expectTags("ShopifyCollection", "ShopifyCollection:kitchen", "ShopifyCollection:kueche")
	pages := func(tags ...string) []string {
		return withMugPages(append(tags, "ShopifyProductVariant", "ShopifyCollection:kueche")...)
	}

	r.cfg.Remote.Webhooks.Trigger[0].Types, r.cfg.Remote.Webhooks.Trigger[0].Events = []string{"ShopifyProduct"}, []string{"node:updated"}
	r.restart()
	r.put(german, `{"handle":"becher"}`)
	r.expectTags(pages("ShopifyProduct:becher")...)
	r.put("s:ShopifyPrices::Product/1", `{}`)
	r.expectTags(pages("ShopifyProduct:becher")...)
	r.put(german, `{"handle":"tasse"}`)
	r.expectTags(pages("ShopifyProduct:becher", "ShopifyProduct:tasse")...)
	feedtest.Delete(t, r.db, german)
	r.expectTags(pages("ShopifyProduct:tasse")...)
	r.put("s:ShopifyExclusion::Product/1", `{"countries":["DE"]}`)
	r.expectTags(pages()...)
	r.touch("s:ShopifyTranslation:de:Collection/1")
	assert.Empty(t, r.deliver())
}

func TestAnotherCountryTagsEveryPage(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	feedtest.PutProfile(t, r.db, "s", "shopify")
	feedtest.PutProfile(t, r.db, "s", "shopify", `"countries":[{"code":"US"}]`)
	assert.Empty(t, r.deliver(), "no page changes when a shop first reports its one country")
	feedtest.PutProfile(t, r.db, "s", "shopify", `"countries":[{"code":"US"},{"code":"DE"}]`)
	r.expectTags("udl")
	feedtest.PutProfile(t, r.db, "s", "shopify", `"countries":[{"code":"US"},{"code":"DE"}]`, `"missingScopes":["read_content"]`)
	assert.Empty(t, r.deliver())
}
