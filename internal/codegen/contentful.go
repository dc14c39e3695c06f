package codegen

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/contentful/contentdoc"
	"github.com/udl-go/udl/internal/source"
)

const contentfulValues = `
/** Names an entry or an asset. Select reference(field) or references(field) to get the node. */
export interface ContentfulLink<Kind extends "Entry" | "Asset" = "Entry" | "Asset"> {
  sys: { type: "Link"; linkType: Kind; id: string };
}

/** Names something in another space, which is not mirrored. */
export interface ContentfulResourceLink {
  sys: { type: "ResourceLink"; linkType: string; urn: string };
}

/** A rich text document, or any node in one. */
export interface ContentfulRichText {
  nodeType: string;
  data: { target?: ContentfulLink | ContentfulResourceLink; uri?: string; [name: string]: unknown };
  content?: ContentfulRichText[];
  value?: string;
  marks?: Array<{ type: string }>;
}
`

type contentModel struct {
	contentdoc.ContentType
	source string
	// alwaysFallsBack means that a value in the default locale shows in every other.
	alwaysFallsBack bool
}

func alwaysFallsBack(locales []source.Locale) bool {
	return !slices.ContainsFunc(locales, func(l source.Locale) bool { return !l.Default && l.Fallback == "" })
}

func (m *module) contentModels(models []contentModel) {
	if len(models) == 0 {
		return
	}
	m.WriteString(contentfulValues)
	m.taken["ContentfulLink"], m.taken["ContentfulResourceLink"], m.taken["ContentfulRichText"] = true, true, true
	spaces := map[string]int{}
	for _, model := range models {
		spaces[model.ContentfulID]++
	}
	for _, model := range models {
		m.contentModel(model, spaces[model.ContentfulID] > 1)
	}
}

// contentModel tells a type by its source too when that of another source shares its id.
func (m *module) contentModel(model contentModel, shared bool) {
	words, needs := model.ContentfulID, "contentType"
	if isGenerated(words) {
		words = model.Name
	}
	condition := `member(value, "contentType") === ` + quote(model.ContentfulID)
	if shared {
		words, needs = model.source+" "+words, "contentType and internal { owner }"
		condition += ` && member(member(value, "internal"), "owner") === ` + quote(model.source)
	}
	name := m.claim("Contentful " + words)
	fields := m.claim(name + "Fields")

	m.declare("The fields of "+name+", as its data holds them.", "interface %s {", fields)
	for _, field := range model.Fields {
		tsType := contentfulType(field)
		optional := !field.Required || (field.Localized && !model.alwaysFallsBack)
		if optional && tsType != "unknown" {
			tsType += " | null"
		}
		m.field(field.Name, field.ID, optional, tsType)
	}
	m.line("}")

	description := model.Name
	if model.Description != nil {
		description += "\n\n" + *model.Description
	}
	m.declare(description, "interface %s extends %s {", name, contentdoc.TypeEntry)
	m.field("", "contentType", true, quote(model.ContentfulID))
	m.field("", "data", true, fields)
	m.line("}")
	m.guard(name, needs, condition)
}

// isGenerated recognises the random ids of older content types, which make poor names.
func isGenerated(id string) bool {
	return len(id) >= 20 && id[0] >= '0' && id[0] <= '9' && !strings.ContainsAny(id, "-_.")
}

func contentfulType(field contentdoc.Field) string {
	item := "unknown"
	switch field.Type {
	case "Symbol", "Text", "Date":
		item = "string"
	case "Integer", "Number":
		item = "number"
	case "Boolean":
		item = "boolean"
	case "Location":
		item = "{ lat: number; lon: number }"
	case "RichText":
		item = "ContentfulRichText"
	case "ResourceLink":
		item = "ContentfulResourceLink"
	case "Link":
		item = "ContentfulLink"
		if kind := field.LinkType; kind != nil && (*kind == "Entry" || *kind == "Asset") {
			item += "<" + quote(*kind) + ">"
		}
	}
	if field.List {
		return arrayOf(item)
	}
	return item
}
