package shopdoc

// Collection is a ShopifyCollection.
type Collection struct {
	ShopifyID       string `json:"shopifyId"`
	Handle          string `json:"handle"`
	Title           string `json:"title"`
	Description     string `json:"description"`
	DescriptionHTML string `json:"descriptionHtml"`
	// Published and UpdatedAt are as on Product.
	Published bool   `json:"published"`
	UpdatedAt string `json:"updatedAt"`
	// SortOrder, such as MANUAL or PRICE_ASC, is nil in Storefront mode.
	SortOrder  *string     `json:"sortOrder"`
	Image      *Image      `json:"image"`
	SEO        SEO         `json:"seo"`
	Metafields []Metafield `json:"metafields"`
	// Products holds the stored, listed members in the merchant's order.
	Products      []Ref `json:"products"`
	ProductsCount int32 `json:"productsCount"`
}
