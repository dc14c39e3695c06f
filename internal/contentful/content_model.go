package contentful

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/source"
)

// contentModel is the space's locales and content types, neither of which is in the stream.
type contentModel struct {
	locales       []model.Locale
	defaultLocale string
	fallbacks     map[string]string
	types         map[string]contentType
}

type locale struct {
	Code         string `json:"code"`
	Default      bool   `json:"default"`
	FallbackCode string `json:"fallbackCode"`
}

type contentType struct {
	Sys struct {
		ID        string `json:"id"`
		CreatedAt string `json:"createdAt"`
	} `json:"sys"`
	Name         string  `json:"name"`
	Description  *string `json:"description"`
	DisplayField *string `json:"displayField"`
	Fields       []field `json:"fields"`
}

type field struct {
	ID        string  `json:"id"`
	Name      string  `json:"name"`
	Type      string  `json:"type"`
	LinkType  *string `json:"linkType"`
	Items     *field  `json:"items"`
	Localized bool    `json:"localized"`
	Required  bool    `json:"required"`
	Omitted   bool    `json:"omitted"`

	Validations []struct {
		// LinkContentType is a list of ids, or one bare id.
		LinkContentType any `json:"linkContentType"`
	} `json:"validations"`
}

// linkContentTypes returns the content types that a link may point to, and nothing if any will do.
func (f field) linkContentTypes() []string {
	var ids []string
	for _, validation := range f.Validations {
		named, isList := validation.LinkContentType.([]any)
		if !isList {
			named = []any{validation.LinkContentType}
		}
		for _, value := range named {
			if id, ok := value.(string); ok && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func (s *Source) readModel(ctx context.Context) (*contentModel, error) {
	locales, err := list[locale](ctx, s.client, "/locales", url.Values{})
	if err != nil {
		return nil, err
	}
	types, err := list[contentType](ctx, s.client, "/content_types", url.Values{"order": {"sys.id"}})
	if err != nil {
		return nil, err
	}
	m := &contentModel{fallbacks: map[string]string{}, types: map[string]contentType{}}
	slices.SortFunc(locales, func(a, b locale) int { return strings.Compare(a.Code, b.Code) })
	for _, l := range locales {
		m.locales = append(m.locales, model.Locale{Code: l.Code, Default: l.Default, Fallback: l.FallbackCode})
		m.fallbacks[l.Code] = l.FallbackCode
		if l.Default {
			m.defaultLocale = l.Code
		}
	}
	if m.defaultLocale == "" {
		return nil, errors.New("read locales: the space has no default locale")
	}
	for _, t := range types {
		m.types[t.Sys.ID] = t
	}
	return m, nil
}

// documentFormat is raised when a release stores items differently, so that an upgraded mirror reads them again.
const documentFormat = "format 3"

// fingerprint covers all that decides how an item is stored. Contentful does
// not send entries again when one of these changes.
func (m *contentModel) fingerprint() string {
	facts := []string{documentFormat, fmt.Sprint(m.locales)}
	for id, t := range m.types {
		for _, f := range t.Fields {
			facts = append(facts, fmt.Sprintf("%q %q %t %t", id, f.ID, f.Localized, f.Omitted))
		}
	}
	slices.Sort(facts)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(facts, "\n"))))
}

// localize picks a locale's value, and names the locale that has it, if any. Only an absent value falls back: null and "" are answers.
func (m *contentModel) localize(values map[string]any, code string) (value any, origin string) {
	// The bound ends a circular chain.
	for range m.locales {
		if value, ok := values[code]; ok {
			return value, code
		}
		code = m.fallbacks[code]
	}
	return nil, ""
}

// entities returns the content types as they are stored.
func (m *contentModel) entities() ([]source.Entity, error) {
	var entities []source.Entity
	for _, id := range slices.Sorted(maps.Keys(m.types)) {
		node, err := newNode(model.ContentfulContentType, "", id, m.types[id].document())
		if err != nil {
			return nil, err
		}
		entities = append(entities, source.Entity{Key: source.Key{Kind: kindContentType, ID: id}, Nodes: []source.Node{node}})
	}
	return entities, nil
}

func (t contentType) field(id string) (field, bool) {
	for _, f := range t.Fields {
		if f.ID == id {
			return f, true
		}
	}
	return field{}, false
}

func (t contentType) document() contentdoc.ContentType {
	fields := []contentdoc.Field{}
	for _, f := range t.Fields {
		if f.Omitted {
			continue
		}
		value, isList := f, f.Type == "Array" && f.Items != nil
		if isList {
			value = *f.Items
		}
		fields = append(fields, contentdoc.Field{
			ID: f.ID, Name: f.Name, List: isList, Localized: f.Localized, Required: f.Required,
			Type: value.Type, LinkType: value.LinkType, LinkContentTypes: value.linkContentTypes(),
		})
	}
	return contentdoc.ContentType{
		ContentfulID: t.Sys.ID, CreatedAt: t.Sys.CreatedAt,
		Name: t.Name, Description: t.Description, DisplayField: t.DisplayField, Fields: fields,
	}
}
