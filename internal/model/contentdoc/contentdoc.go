// Package contentdoc defines the documents that a Contentful source stores.
package contentdoc

import (
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/model"
)

// Entry is an entry in one locale.
type Entry struct {
	ContentfulID string `json:"contentfulId"`
	ContentType  string `json:"contentType"`
	Locale       string `json:"locale"`
	CreatedAt    string `json:"createdAt"`
	UpdatedAt    string `json:"updatedAt"`
	// Tags holds the ids of the public tags.
	Tags []string `json:"tags"`
	// Data holds the fields after fallback. Links and rich text are as Contentful sent them.
	Data map[string]any `json:"data"`
	// Inherited names, for each field whose value is another locale's, that locale.
	Inherited map[string]string `json:"inherited,omitempty"`
	// Links repeats the links in Data in the form that Postgres indexes.
	Links []model.Ref `json:"links,omitempty"`
}

// Asset is an asset in one locale. It need not have a file.
type Asset struct {
	ContentfulID string  `json:"contentfulId"`
	Locale       string  `json:"locale"`
	CreatedAt    string  `json:"createdAt"`
	UpdatedAt    string  `json:"updatedAt"`
	Title        *string `json:"title"`
	Description  *string `json:"description"`
	URL          *string `json:"url"`
	FileName     *string `json:"fileName"`
	MimeType     *string `json:"mimeType"`
	// Size is a float because a GraphQL Int stops at 2 GB.
	Size   *float64 `json:"size"`
	Width  *int32   `json:"width"`
	Height *int32   `json:"height"`
	// Tags is as on Entry.
	Tags []string `json:"tags"`
}

// ContentType is one type of the content model, without its omitted fields.
type ContentType struct {
	ContentfulID string  `json:"contentfulId"`
	CreatedAt    string  `json:"createdAt"`
	Name         string  `json:"name"`
	Description  *string `json:"description"`
	DisplayField *string `json:"displayField"`
	Fields       []Field `json:"fields"`
}

// Field describes a field of a content type.
type Field struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Type is that of the items when List is set.
	Type      string  `json:"type"`
	List      bool    `json:"list"`
	LinkType  *string `json:"linkType"`
	Localized bool    `json:"localized"`
	Required  bool    `json:"required"`
	// LinkContentTypes lists the content types that a link to an entry may point to. Empty allows any.
	// Contentful checks this only when an entry is published, so an older link may break the rule.
	LinkContentTypes []string `json:"linkContentTypes,omitempty"`
}

// LinkTarget returns the id of the node that value links to, if it is a link to an entry or an asset.
func LinkTarget(value any, sourceName, locale string) (id string, ok bool) {
	object, _ := value.(map[string]any)
	sys, _ := object["sys"].(map[string]any)
	key, _ := sys["id"].(string)
	if sys["type"] != "Link" || key == "" {
		return "", false
	}
	switch sys["linkType"] {
	case "Entry":
		return model.NodeID(sourceName, model.ContentfulEntry, locale, key), true
	case "Asset":
		return model.NodeID(sourceName, model.ContentfulAsset, locale, key), true
	default:
		return "", false
	}
}

// LinkTargets returns the targets of all links at or below value, those of rich text in reading order.
func LinkTargets(value any, sourceName, locale string) []string {
	var ids []string
	Walk(value, func(object map[string]any) {
		if id, ok := LinkTarget(object, sourceName, locale); ok {
			ids = append(ids, id)
		}
	})
	return ids
}

// Walk visits each object in decoded JSON: lists in order, and an object's members by name.
func Walk(value any, visit func(object map[string]any)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			Walk(item, visit)
		}
	case map[string]any:
		visit(value)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			Walk(value[name], visit)
		}
	}
}
