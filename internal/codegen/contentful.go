package codegen

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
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

func alwaysFallsBack(locales []model.Locale) bool {
	return !slices.ContainsFunc(locales, func(l model.Locale) bool { return !l.Default && l.Fallback == "" })
}

func (m *module) contentModels(models []contentModel) {
	if len(models) == 0 {
		return
	}
	m.WriteString(contentfulValues)
	m.taken["ContentfulLink"], m.taken["ContentfulResourceLink"], m.taken["ContentfulRichText"] = true, true, true
	spaces := map[string]int{}
	for _, described := range models {
		spaces[described.ContentfulID]++
	}
	for _, described := range models {
		m.contentModel(described, spaces[described.ContentfulID] > 1)
	}
}

// contentModel tells a type by its source too when that of another source shares its id.
func (m *module) contentModel(described contentModel, shared bool) {
	words, needs := described.ContentfulID, "contentType"
	if isGenerated(words) {
		words = described.Name
	}
	condition := `member(value, "contentType") === ` + quote(described.ContentfulID)
	if shared {
		words, needs = described.source+" "+words, "contentType and internal { owner }"
		condition += ` && member(member(value, "internal"), "owner") === ` + quote(described.source)
	}
	name := m.claim("Contentful " + words)
	fields := m.claim(name + "Fields")

	m.declare("The fields of "+name+", as its data holds them.", "interface %s {", fields)
	for _, field := range described.Fields {
		tsType := contentfulType(field)
		optional := !field.Required || (field.Localized && !described.alwaysFallsBack)
		if optional && tsType != "unknown" {
			tsType += " | null"
		}
		m.field(field.Name, field.ID, optional, tsType)
	}
	m.line("}")

	description := described.Name
	if described.Description != nil {
		description += "\n\n" + *described.Description
	}
	m.declare(description, "interface %s extends %s {", name, model.ContentfulEntry)
	m.field("", "contentType", true, quote(described.ContentfulID))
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
