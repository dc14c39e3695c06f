package shopdoc

// Product is a ShopifyProduct. What it says about its variants is computed
// from the stored ones alone.
type Product struct {
	ShopifyID       string   `json:"shopifyId"`
	Handle          string   `json:"handle"`
	Title           string   `json:"title"`
	Description     string   `json:"description"`
	DescriptionHTML string   `json:"descriptionHtml"`
	Vendor          string   `json:"vendor"`
	ProductType     string   `json:"productType"`
	Tags            []string `json:"tags"`
	// Status is ACTIVE or UNLISTED, and with include_unpublished also DRAFT or ARCHIVED.
	Status string `json:"status"`
	// Published says whether the sales channel shows it. Only include_unpublished stores one that it does not.
	Published bool `json:"published"`
	// Listed is false for an UNLISTED product, and otherwise absent.
	Listed    *bool  `json:"listed,omitempty"`
	CreatedAt string `json:"createdAt"`
	// UpdatedAt is Shopify's time as of the last change to what is stored, stock
	// quantities aside. Following every touch would turn each sale into a rebuild.
	UpdatedAt string `json:"updatedAt"`
	// PublishedAt is when the product was put on the mirrored channel.
	PublishedAt      *string   `json:"publishedAt"`
	OnlineStoreURL   *string   `json:"onlineStoreUrl"`
	IsGiftCard       bool      `json:"isGiftCard"`
	Category         *Category `json:"category"`
	AvailableForSale bool      `json:"availableForSale"`
	SEO              SEO       `json:"seo"`
	// PriceRange is nil when no variant is stored.
	PriceRange    *PriceRange `json:"priceRange"`
	Options       []Option    `json:"options"`
	FeaturedImage *Image      `json:"featuredImage"`
	Images        []Image     `json:"images"`
	Media         []Ref       `json:"media"`
	Metafields    []Metafield `json:"metafields"`
	Variants      []Ref       `json:"variants"`
	// RequiresSellingPlan is absent if false, and in Storefront mode.
	RequiresSellingPlan bool `json:"requiresSellingPlan,omitempty"`
	// SKUs repeats the variants' own, so that search needs only this document.
	SKUs []string `json:"skus"`
}

// Category is a place in Shopify's standard product taxonomy.
type Category struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// PriceRange spans the prices of a product's variants.
type PriceRange struct {
	MinVariantPrice Money `json:"minVariantPrice"`
	MaxVariantPrice Money `json:"maxVariantPrice"`
}

// Option has the values that a stored variant has, in the merchant's order.
type Option struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	// Swatches has one for each of Values, and is absent if none of them has a swatch.
	Swatches []Swatch `json:"swatches,omitempty"`
}

// Variant is a ShopifyProductVariant.
type Variant struct {
	ShopifyID string  `json:"shopifyId"`
	Title     string  `json:"title"`
	SKU       *string `json:"sku"`
	Barcode   *string `json:"barcode"`
	// Position counts the stored variants from 1.
	Position int32 `json:"position"`
	// Listed and Published are as on Product.
	Listed         *bool  `json:"listed,omitempty"`
	Published      bool   `json:"published"`
	Price          Money  `json:"price"`
	CompareAtPrice *Money `json:"compareAtPrice"`
	UnitPrice      *Money `json:"unitPrice,omitempty"`
	// UnitPriceMeasurement is there when UnitPrice is.
	UnitPriceMeasurement *Measurement     `json:"unitPriceMeasurement,omitempty"`
	AvailableForSale     bool             `json:"availableForSale"`
	Taxable              bool             `json:"taxable"`
	RequiresShipping     *bool            `json:"requiresShipping"`
	Weight               *Weight          `json:"weight"`
	SelectedOptions      []SelectedOption `json:"selectedOptions"`
	// Image is the variant's own, and nil where it has none.
	Image      *Image      `json:"image"`
	Metafields []Metafield `json:"metafields"`
	Product    Ref         `json:"product"`

	// InventoryTracked and InventoryPolicy, DENY or CONTINUE, are nil where the credentials cannot read them.
	InventoryTracked *bool   `json:"inventoryTracked"`
	InventoryPolicy  *string `json:"inventoryPolicy"`

	// A change of stock quantity alone touches these two fields and no other,
	// on any node. They are absent without stock_quantities or the scope,
	// and on an untracked variant, for which Shopify's figures mean nothing.
	InventoryQuantity *int32           `json:"inventoryQuantity,omitempty"`
	InventoryLevels   []InventoryLevel `json:"inventoryLevels,omitzero"`
}

// SelectedOption is a variant's value for one of its product's options.
type SelectedOption struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Measurement says how much a variant holds, and how much its unit price buys.
type Measurement struct {
	MeasuredType   *string `json:"measuredType"`
	QuantityValue  float64 `json:"quantityValue"`
	QuantityUnit   *string `json:"quantityUnit"`
	ReferenceValue int32   `json:"referenceValue"`
	ReferenceUnit  *string `json:"referenceUnit"`
}

// Weight has a Unit of GRAMS, KILOGRAMS, OUNCES or POUNDS.
type Weight struct {
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
}

// InventoryLevel is a variant's stock at one location.
type InventoryLevel struct {
	Location  Ref   `json:"location"`
	Available int32 `json:"available"`
}

// Location is a ShopifyLocation.
type Location struct {
	ShopifyID            string `json:"shopifyId"`
	Name                 string `json:"name"`
	IsActive             bool   `json:"isActive"`
	FulfillsOnlineOrders bool   `json:"fulfillsOnlineOrders"`
}
