package graph

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// fieldKind is how one of Contentful's types of field is served.
type fieldKind struct {
	output string
	// filter is the input type that tests it, and empty if there is none.
	filter string
	// convert gives null for a stored value of another type, as an entry may be older than its model.
	convert func(packed.JSON) packed.JSON
}

func (f modelField) kind() fieldKind {
	switch f.Type {
	case "Symbol", "Text":
		return fieldKind{"String", "StringFilter", asString}
	case "Date":
		return fieldKind{"String", "DateTimeFilter", asString}
	case "Integer":
		return fieldKind{"Int", "DecimalFilter", asInt}
	case "Number":
		return fieldKind{"Float", "DecimalFilter", packed.JSON.Float}
	case "Boolean":
		return fieldKind{"Boolean", "BooleanFilter", asBoolean}
	case "Link":
		return fieldKind{filter: "StringFilter"}
	case "RichText":
		return fieldKind{output: "ContentfulRichText"}
	case "Location":
		return fieldKind{output: "ContentfulLocation"}
	default:
		return fieldKind{output: "JSON", convert: asAny}
	}
}

func (f modelField) sortable() bool { return !f.List && f.Type != "Link" && f.kind().filter != "" }

// entryResolvers serves entryFields. The parent of a modelled type's field is the ContentfulEntry.
func entryResolvers() resolverTable {
	table := resolverTable{"id": nodeFields()["*.id"], "internal": nodeFields()["*.internal"]}
	for name, stored := range map[string]string{
		"contentfulId": "contentfulId", "contentfulTags": "tags", "locale": "locale", "createdAt": "createdAt", "updatedAt": "updatedAt",
	} {
		table[name] = derived(func(entry project.Object) packed.JSON { return entry.JSON(stored) })
	}
	return table
}

type location struct{ Lat, Lon packed.JSON }

func (f modelField) resolver() project.Resolver {
	return computed(func(r *request, entry project.Object, _ noArgs) (none any, err error) {
		value := entry.JSON("data").Member(f.ID)
		switch {
		case value.IsNull(), f.List && !value.IsList():
			return none, nil
		case f.Type == "Link":
			return r.targets(entry.Node, value, contentdoc.Walk)
		case f.List:
			return f.items(value), nil
		case f.Type == "RichText":
			return richText{entry: entry.Node, JSON: value}, nil
		case f.Type == "Location":
			return location{value.Member("lat").Float(), value.Member("lon").Float()}, nil
		case f.Type == "Integer" && value.IsNumber() && asInt(value) == "":
			return nil, refusal.New(refusal.InvalidDocument, "%s does not fit a GraphQL Int; read it with value(field:) on ContentfulEntry", value)
		default:
			return f.kind().convert(value), nil
		}
	})
}

// items converts a list of leaves. Contentful has no lists of rich texts or locations.
func (f modelField) items(list packed.JSON) packed.JSON {
	var items []string
	for item := range list.Items() {
		if convert := f.kind().convert; convert != nil && !convert(item).IsNull() {
			items = append(items, string(convert(item)))
		}
	}
	return packed.JSON("[" + strings.Join(items, ",") + "]")
}

type richText struct {
	entry project.Node
	JSON  packed.JSON
}

func richTextFields() resolverTable {
	return resolverTable{
		"ContentfulRichText.references": on(func(r *request, text richText, _ noArgs) (any, error) {
			ids, err := r.targets(text.entry, text.JSON, contentdoc.Walk)
			seen := make(names, len(ids))
			return slices.DeleteFunc(ids, func(id string) (repeated bool) {
				repeated, seen[id] = seen[id], true
				return repeated
			}), err
		}),
		"ContentfulRichText.html": on(func(r *request, text richText, _ noArgs) (any, error) {
			document, err := decodeValue(text.JSON)
			origin := text.entry.Origin()
			return contentdoc.RichTextHTML(document, func(link any) (target contentdoc.Target, published bool) {
				if id, isLink := contentdoc.LinkTarget(link, origin.Source, origin.Scope); isLink {
					return r.richTextTarget(id)
				}
				return target, false
			}), err
		}),
	}
}

func (r *request) richTextTarget(id string) (target contentdoc.Target, published bool) {
	node, published := r.run.Peek(id)
	if !published {
		return target, false
	}
	fields := node.Fields()
	if target.ID = fields.Text("contentfulId"); node.TypeName() == model.ContentfulEntry {
		target.ContentType = fields.Text("contentType")
		return target, true
	}
	target.URL, target.MimeType = fields.Text("url"), fields.Text("mimeType")
	target.Title, target.Description = fields.Text("title"), fields.Text("description")
	target.Width, target.Height = string(fields.JSON("width")), string(fields.JSON("height"))
	return target, true
}
