package contentful

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/source"
)

// entities turns items into one node for each locale, and deletions into none.
// Items of a type that is unknown here are passed over.
func (s *Source) entities(m *contentModel, items []item) ([]source.Entity, error) {
	entities := make([]source.Entity, 0, len(items))
	for _, it := range items {
		kind, deleted := strings.CutPrefix(it.Sys.Type, "Deleted")
		if kind != kindEntry && kind != kindAsset {
			continue
		}
		entity := source.Entity{Key: source.Key{Kind: kind, ID: it.Sys.ID}}
		if !deleted {
			for _, locale := range m.locales {
				node, err := s.node(m, it, locale.Code)
				if err != nil {
					return nil, err
				}
				entity.Nodes = append(entity.Nodes, node)
			}
		}
		entities = append(entities, entity)
	}
	return entities, nil
}

func (s *Source) node(m *contentModel, it item, locale string) (source.Node, error) {
	if it.Sys.Type == kindAsset {
		return newNode(model.ContentfulAsset, locale, it.Sys.ID, assetDocument(m, it, locale))
	}
	return newNode(model.ContentfulEntry, locale, it.Sys.ID, s.entryDocument(m, it, locale))
}

func newNode(nodeType, locale, id string, document any) (source.Node, error) {
	data, err := json.Marshal(document)
	if err != nil {
		return source.Node{}, fmt.Errorf("encode %s %s: %w", nodeType, id, err)
	}
	return source.Node{Type: nodeType, Scope: locale, Key: id, Data: data}, nil
}

func (s *Source) entryDocument(m *contentModel, it item, locale string) contentdoc.Entry {
	entry := contentdoc.Entry{
		ContentfulID: it.Sys.ID,
		ContentType:  it.Sys.ContentType.Sys.ID,
		Locale:       locale,
		CreatedAt:    it.Sys.CreatedAt,
		UpdatedAt:    it.Sys.UpdatedAt,
		Tags:         it.tags(),
		Data:         make(map[string]any, len(it.Fields)),
		Inherited:    map[string]string{},
	}
	for name, values := range it.Fields {
		definition, _ := m.types[entry.ContentType].field(name)
		if definition.Omitted {
			continue
		}
		from := m.defaultLocale
		// A field that the model lacks was added after the model was read. The full sync that follows a change of the model corrects it.
		if definition.Localized || definition.ID == "" {
			from = locale
		}
		value, origin := m.localize(values, from)
		if origin == "" {
			continue
		}
		if entry.Data[name] = value; origin != locale {
			entry.Inherited[name] = origin
		}
	}
	targets := contentdoc.LinkTargets(entry.Data, s.config.Name, locale)
	slices.Sort(targets)
	for _, id := range slices.Compact(targets) {
		entry.Links = append(entry.Links, model.Ref{ID: id})
	}
	return entry
}

func assetDocument(m *contentModel, it item, locale string) contentdoc.Asset {
	fields := map[string]any{}
	for name, values := range it.Fields {
		fields[name], _ = m.localize(values, locale)
	}
	asset := contentdoc.Asset{
		ContentfulID: it.Sys.ID,
		Locale:       locale,
		CreatedAt:    it.Sys.CreatedAt,
		UpdatedAt:    it.Sys.UpdatedAt,
		Tags:         it.tags(),
		Title:        textAt(fields, "title"),
		Description:  textAt(fields, "description"),
		URL:          textAt(fields, "file", "url"),
		FileName:     textAt(fields, "file", "fileName"),
		MimeType:     textAt(fields, "file", "contentType"),
		Size:         numberAt[float64](fields, "file", "details", "size"),
		Width:        numberAt[int32](fields, "file", "details", "image", "width"),
		Height:       numberAt[int32](fields, "file", "details", "image", "height"),
	}
	if asset.URL != nil && strings.HasPrefix(*asset.URL, "//") {
		asset.URL = new("https:" + *asset.URL)
	}
	return asset
}

func valueAt(value any, path []string) any {
	for _, name := range path {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return value
}

func textAt(fields map[string]any, path ...string) *string {
	if text, ok := valueAt(fields, path).(string); ok {
		return &text
	}
	return nil
}

func numberAt[T int32 | float64](fields map[string]any, path ...string) *T {
	text, _ := valueAt(fields, path).(json.Number)
	if number, err := text.Float64(); err == nil {
		return new(T(number))
	}
	return nil
}
