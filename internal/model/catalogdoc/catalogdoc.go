// Package catalogdoc defines the documents of the catalogue's nodes. Field
// names are those of the GraphQL schema, and a document names only nodes of its
// own store view. All are stored, except for the seconds in which the thousands
// of documents that name a removed node are being rewritten.
package catalogdoc

import (
	"encoding/json"

	"github.com/udl-go/udl/internal/model"
)

// Source owns every node of the catalogue. A node's scope is its store view.
const Source = "catalog"

// DefaultView is the store view of a read that names none.
const DefaultView = "default"

// StoreView is the document of a model.StoreViewType node.
type StoreView = model.StoreView

// StoreViewID returns the id of a store view's node.
func StoreViewID(code string) string { return model.NodeID(Source, model.StoreViewType, code, code) }

// Category is the document of a model.CatalogCategory node. Its children and products
// are the nodes that refer to it.
type Category struct {
	Name          *string          `json:"name,omitempty"`
	URLKey        *string          `json:"urlKey,omitempty"`
	URLPath       *string          `json:"urlPath,omitempty"`
	Description   *string          `json:"description,omitempty"`
	Position      int32            `json:"position"`
	IncludeInMenu bool             `json:"includeInMenu"`
	Anchor        bool             `json:"anchor"`
	Image         *Image           `json:"image,omitempty"`
	SEO           *SEO             `json:"seo,omitempty"`
	Attributes    []AttributeValue `json:"attributes,omitempty"`
	// Parent may form a cycle, since sources can say anything. Bound each walk.
	Parent      *model.Ref   `json:"parent,omitempty"`
	ExternalIDs []ExternalID `json:"externalIds"`
}

// Attribute is the document of an model.CatalogAttribute node.
type Attribute struct {
	Code        string        `json:"code"`
	Label       string        `json:"label"`
	Type        *string       `json:"type,omitempty"`
	Position    int32         `json:"position"`
	Options     []LabeledText `json:"options,omitempty"`
	Filterable  bool          `json:"filterable"`
	Searchable  bool          `json:"searchable"`
	Sortable    bool          `json:"sortable"`
	ExternalIDs []ExternalID  `json:"externalIds"`
}

// AttributeValue is an attribute of a product or category. It repeats the
// metadata that search and facets need.
type AttributeValue struct {
	Code  string `json:"code"`
	Label string `json:"label"`
	// Value is what the source sent: a string, number or boolean, or a list of them.
	Value json.RawMessage `json:"value"`
	// Values holds each of them as text, with its option's label if there is one.
	Values     []LabeledText `json:"values"`
	Filterable bool          `json:"filterable,omitempty"`
	Searchable bool          `json:"searchable,omitempty"`
	Sortable   bool          `json:"sortable,omitempty"`
}

// LabeledText is a value with the words that a shopper sees for it.
type LabeledText struct {
	Value  string  `json:"value"`
	Label  string  `json:"label"`
	Swatch *string `json:"swatch,omitempty"`
}

// ExternalID is the id that one source has for an entity.
type ExternalID struct {
	Source string `json:"source"`
	ID     string `json:"id"`
}

// SEO holds a page's metadata.
type SEO struct {
	Title        *string `json:"title,omitempty"`
	Description  *string `json:"description,omitempty"`
	Keywords     *string `json:"keywords,omitempty"`
	CanonicalURL *string `json:"canonicalUrl,omitempty"`
}

// Image is a picture of a product or category.
type Image struct {
	URL      string   `json:"url"`
	Label    *string  `json:"label,omitempty"`
	Roles    []string `json:"roles,omitempty"`
	Position *int32   `json:"position,omitempty"`
	Width    *int32   `json:"width,omitempty"`
	Height   *int32   `json:"height,omitempty"`
}
