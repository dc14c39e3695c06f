// Package contentfulsim simulates one environment of a Contentful space: the
// Delivery API with its sync stream, and signed webhooks.
package contentfulsim

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// What a client needs to reach the simulated space.
const (
	SpaceID     = "simulated"
	Environment = "master"
	AccessToken = "simulated-delivery-token"
)

// The kinds of item.
const (
	Entry = "Entry"
	Asset = "Asset"
)

// Locale is a language of the space.
type Locale struct {
	Code     string
	Fallback string
}

// ContentType is one type of the content model.
type ContentType struct {
	ID, Name, Description string
	Fields                []Field

	createdAt time.Time
}

// Field is a field of a content type. With List, Type, LinkType and LinkContentTypes describe its items.
type Field struct {
	ID, Name, Type, LinkType           string
	List, Localized, Required, Omitted bool
	// LinkContentTypes becomes a linkContentType validation. Entries are not checked against it.
	LinkContentTypes []string
}

// Fields holds an item's values by field, then by locale.
type Fields map[string]map[string]any

type itemKey struct{ kind, id string }

// record is the latest state of an item. Changes are numbered across the space.
type record struct {
	itemKey
	contentType          string
	fields               Fields
	tags                 []string
	published            bool
	revision, change     int
	createdAt, updatedAt time.Time
}

// Space is an http.Handler, and is safe for concurrent use.
type Space struct {
	mu      sync.Mutex
	locales []Locale
	types   map[string]ContentType
	records map[itemKey]record
	changes int
	// typesCreated dates each content type a second after the last.
	typesCreated int
	// Tokens of an earlier epoch are refused.
	epoch int
	faults
}

// New returns an empty space. The first locale is the default.
func New(locales ...Locale) *Space {
	return &Space{locales: locales, types: map[string]ContentType{}, records: map[itemKey]record{}}
}

// SetLocales replaces the locales. As in Contentful, the stream does not say so.
func (s *Space) SetLocales(locales ...Locale) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.locales = locales
}

// SetContentType adds or replaces a content type. Its entries are not sent again.
func (s *Space) SetContentType(contentType ContentType) {
	s.mu.Lock()
	defer s.mu.Unlock()
	contentType.Fields = slices.Clone(contentType.Fields)
	if contentType.createdAt = s.types[contentType.ID].createdAt; contentType.createdAt.IsZero() {
		s.typesCreated++
		contentType.createdAt = time.Date(2025, time.January, 1, 0, 0, s.typesCreated, 0, time.UTC)
	}
	s.types[contentType.ID] = contentType
}

// DeleteContentType removes a content type.
func (s *Space) DeleteContentType(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.types, id)
}

// PublishEntry creates or replaces an entry, with the ids of its public tags.
func (s *Space) PublishEntry(id, contentType string, fields Fields, tags ...string) {
	s.write(itemKey{Entry, id}, contentType, fields, tags, true)
}

// PublishAsset creates or replaces an asset. Its fields are title, description and file.
func (s *Space) PublishAsset(id string, fields Fields, tags ...string) {
	s.write(itemKey{Asset, id}, "", fields, tags, true)
}

// Unpublish shows in the stream as a deletion. The id may be published again.
func (s *Space) Unpublish(kind, id string) {
	s.write(itemKey{kind, id}, "", nil, nil, false)
}

// Repoint makes the environment's name an alias of one that has only these of the
// entries. The stream says nothing of the others, and old tokens go on working.
func (s *Space) Repoint(keptEntries ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.records, func(key itemKey, _ record) bool { return key.kind == Entry && !slices.Contains(keptEntries, key.id) })
}

func (s *Space) write(key itemKey, contentType string, fields Fields, tags []string, published bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changes++
	// A clock that follows the changes gives a space built the same way the same content.
	now := time.Date(2026, time.January, 1, 0, 0, s.changes, 0, time.UTC)
	r, exists := s.records[key]
	if !exists {
		r = record{itemKey: key, createdAt: now}
	}
	r.contentType, r.fields, r.tags, r.published = contentType, maps.Clone(fields), slices.Clone(tags), published
	r.revision++
	r.change, r.updatedAt = s.changes, now
	s.records[key] = r
}

// Link is the value of a link to an Entry or an Asset.
func Link(kind, id string) map[string]any {
	return object{"sys": object{"type": "Link", "linkType": kind, "id": id}}
}

// Image is the value of an asset's file. Contentful's own URLs begin with "//".
func Image(url, fileName, mimeType string, width, height int) map[string]any {
	return object{
		"url": url, "fileName": fileName, "contentType": mimeType,
		"details": object{"size": width * height / 8, "image": object{"width": width, "height": height}},
	}
}

// Document is a rich text value.
func Document(blocks ...any) map[string]any { return richNode("document", object{}, blocks) }

// Paragraph is a rich text block of plain text.
func Paragraph(text string) map[string]any {
	return richNode("paragraph", object{}, []any{object{"nodeType": "text", "value": text, "marks": []any{}, "data": object{}}})
}

// Embedded is a rich text block that shows an Entry or an Asset.
func Embedded(kind, id string) map[string]any {
	nodeType := "embedded-entry-block"
	if kind == Asset {
		nodeType = "embedded-asset-block"
	}
	return richNode(nodeType, object{"target": Link(kind, id)}, nil)
}

type object = map[string]any

func richNode(nodeType string, data object, content []any) object {
	return object{"nodeType": nodeType, "data": data, "content": append([]any{}, content...)}
}
