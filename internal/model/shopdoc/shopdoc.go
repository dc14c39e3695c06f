// Package shopdoc defines the stored documents of a Shopify source. The
// connector writes them and the GraphQL resolvers read them, and the JSON
// names are the GraphQL field names.
//
// A document names only nodes that are stored. Times are RFC 3339 in UTC.
package shopdoc

import "github.com/udl-go/udl/internal/model"

// Ref names another node of the same source. model.ShopifyNodeID gives its id.
type Ref = model.ShopifyRef

// NewRef returns a reference to the node with this gid.
func NewRef(gid string) Ref { return Ref{IsRef: true, ShopifyID: gid} }

// Money has a decimal Amount with at least two places.
type Money struct {
	Amount       string `json:"amount"`
	CurrencyCode string `json:"currencyCode"`
}

// Image is embedded where it is shown, so that a listing needs no second node.
type Image struct {
	URL     string  `json:"url"`
	AltText *string `json:"altText"`
	Width   *int32  `json:"width"`
	Height  *int32  `json:"height"`
}

// SEO holds the merchant's overrides for search engines.
type SEO struct {
	Title       *string `json:"title"`
	Description *string `json:"description"`
}

// Metafield is one that storefronts may read. Lists of them are sorted by
// namespace and key.
//
// A reference type's Value and References name stored nodes only, and one that
// is left with no target is dropped.
type Metafield struct {
	Namespace  string `json:"namespace"`
	Key        string `json:"key"`
	Type       string `json:"type"`
	Value      string `json:"value"`
	References []Ref  `json:"references"`
}
