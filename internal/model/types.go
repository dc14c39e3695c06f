package model

import "regexp"

// The built-in node types. Catalogue nodes have their store view as scope, and Contentful entries and assets their locale.
const (
	ShopifyProduct    = "ShopifyProduct"
	ShopifyVariant    = "ShopifyProductVariant"
	ShopifyCollection = "ShopifyCollection"
	ShopifyFile       = "ShopifyFile"
	ShopifyLocation   = "ShopifyLocation"

	ShopifyShop                 = "ShopifyShop"
	ShopifyShopPolicy           = "ShopifyShopPolicy"
	ShopifyMenu                 = "ShopifyMenu"
	ShopifyPage                 = "ShopifyPage"
	ShopifyBlog                 = "ShopifyBlog"
	ShopifyArticle              = "ShopifyArticle"
	ShopifyRedirect             = "ShopifyUrlRedirect"
	ShopifyMetaobject           = "ShopifyMetaobject"
	ShopifyMetaobjectDefinition = "ShopifyMetaobjectDefinition"
	ShopifySellingPlanGroup     = "ShopifySellingPlanGroup"

	// Overlays say how another node differs by country or language, and are never served themselves.
	ShopifyPrices      = "ShopifyPrices"
	ShopifyExclusion   = "ShopifyExclusion"
	ShopifyTranslation = "ShopifyTranslation"

	CatalogProduct   = "CatalogProduct"
	CatalogCategory  = "CatalogCategory"
	CatalogAttribute = "CatalogAttribute"

	ContentfulEntry       = "ContentfulEntry"
	ContentfulAsset       = "ContentfulAsset"
	ContentfulContentType = "ContentfulContentType"

	// ProfileType and StoreViewType describe the set-up to readers, and are not content.
	ProfileType   = "UdlSource"
	StoreViewType = "UdlStoreView"
)

// ContentTypes lists the built-in types that hold a shop's content.
func ContentTypes() []string {
	return []string{
		ShopifyProduct, ShopifyVariant, ShopifyCollection, ShopifyFile, ShopifyLocation,
		ShopifyShop, ShopifyShopPolicy, ShopifyMenu, ShopifyPage, ShopifyBlog, ShopifyArticle, ShopifyRedirect,
		ShopifyMetaobject, ShopifyMetaobjectDefinition, ShopifySellingPlanGroup,
		ShopifyPrices, ShopifyExclusion, ShopifyTranslation,
		CatalogProduct, CatalogCategory, CatalogAttribute,
		ContentfulEntry, ContentfulAsset, ContentfulContentType,
	}
}

var (
	vendorType = regexp.MustCompile(`^(Shopify|Catalog|Contentful)[A-Z]`)
	ownType    = regexp.MustCompile(`^(Udl[A-Z].*|Node|PushedNode)$`)
)

// HasVendorPrefix reports whether a type's name begins as those of the built-in content types do.
func HasVendorPrefix(nodeType string) bool { return vendorType.MatchString(nodeType) }

// IsPushedType reports whether nodes of this type can only have come from a push or a custom source.
func IsPushedType(nodeType string) bool {
	return !HasVendorPrefix(nodeType) && !ownType.MatchString(nodeType)
}
