package model

// Profile is all that a read needs to know about a source. It is stored as a
// node, so followers get it from the feed.
type Profile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Ready is false until a pulling source has finished its first full sync,
	// and while it is Withheld.
	Ready bool `json:"ready"`
	// FirstSync is true while a pulling source has never finished a full sync.
	FirstSync bool `json:"firstSync,omitempty"`
	// Partial is true while the source's nodes are being removed or put back. It is not Ready meanwhile.
	Partial bool `json:"partial,omitempty"`
	// LeftOut means that this instance answers queries as if the source did not exist. It is never stored.
	LeftOut bool `json:"-"`
	// Withheld means that stored nodes may show more than the config now
	// allows. Nothing of the source may be served, by the feed either.
	Withheld           bool            `json:"withheld"`
	IncludeUnpublished bool            `json:"includeUnpublished"`
	StockQuantities    bool            `json:"stockQuantities"`
	Links              map[string]Link `json:"links,omitempty"`
	Locales            []Locale        `json:"locales,omitempty"`
	// Countries and Locales of a shop name only those whose overlays are all stored.
	Countries []Country `json:"countries,omitempty"`
	// MissingScopes lists the optional access scopes that the source's credentials lack.
	MissingScopes []string `json:"missingScopes,omitempty"`
	// API is the one that a shop's last full sync read. It is empty if that sync was by a release that mirrored no content.
	API string `json:"api,omitempty"`
}

// The values of Profile.API.
const (
	AdminAPI      = "admin"
	StorefrontAPI = "storefront"
)

// ProfileID returns the id of the named source's Profile node.
func ProfileID(name string) string { return NodeID(name, ProfileType, "", name) }

// Link joins a node to the products whose To ("sku" or "handle") equals the
// node's Field.
type Link struct {
	Field string `json:"field"`
	To    string `json:"to"`
}

// StoreView is a partition of the catalogue that a source feeds.
type StoreView struct {
	Code     string `json:"code"`
	Locale   string `json:"locale,omitempty"`
	Currency string `json:"currency,omitempty"`
}

// Country is one that a shop sells to. The base nodes hold the prices of the Default one.
type Country struct {
	// Code is from ISO 3166-1, such as DE.
	Code     string `json:"code"`
	Name     string `json:"name,omitempty"`
	Currency string `json:"currency"`
	Default  bool   `json:"default,omitempty"`
}

// Locale is a language of a content source or a shop.
type Locale struct {
	Code     string `json:"code"`
	Name     string `json:"name,omitempty"`
	Default  bool   `json:"default,omitempty"`
	Fallback string `json:"fallback,omitempty"`
}
