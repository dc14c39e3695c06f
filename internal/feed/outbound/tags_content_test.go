package outbound_test

import "testing"

func TestContentTags(t *testing.T) {
	t.Parallel()
	const (
		guide, size = "s:ShopifyMetaobject::Metaobject/1", "s:ShopifyMetaobject::Metaobject/2"
		page, plans = "s:ShopifyPage::Page/1", "s:ShopifySellingPlanGroup::SellingPlanGroup/1"
	)
	r := newShop(t)
	r.put(mug, `{"handle":"mug","metafields":[`+shopifyRef("Metaobject/1")+`]}`)
	r.put(guide, `{"handle":"guide","fields":[`+shopifyRef("Metaobject/2")+`]}`)
	r.put(size, `{"handle":"size","fields":[`+shopifyRef("Metaobject/1")+`,`+shopifyRef("Page/1")+`]}`)
	r.put(page, `{"handle":"about"}`)
	r.put(plans, `{"products":[`+shopifyRef("Product/1")+`]}`)
	r.put("s:ShopifyMenu::Menu/1", `{"handle":"main","items":[`+shopifyRef("Collection/1")+`,`+shopifyRef("Page/1")+`]}`)
	r.deliverOne()

	r.touch(mug)
	r.expectTags(withMugPages()...)
	r.touch(page)
	r.expectTags(withMugPages("ShopifyPage", "ShopifyPage:about", "ShopifyMenu", "ShopifyMenu:main",
		"ShopifyMetaobject", "ShopifyMetaobject:size", "ShopifyMetaobject:guide")...)
	r.touch(plans)
	r.expectTags(withMugPages("ShopifySellingPlanGroup")...)
	r.put("s:ShopifyShopPolicy::ShopPolicy/1", `{"handle":"refund-policy"}`)
	r.expectTags("ShopifyShop", "ShopifyShopPolicy", "ShopifyShopPolicy:refund-policy")
}
