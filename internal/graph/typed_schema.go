package graph

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	gqlerrors "github.com/graph-gophers/graphql-go/errors"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/project"
)

// typedSDL is what the types of all content models share. A schema without models has none of it.
//
//go:embed typed.graphql
var typedSDL string

const (
	entryInterface = "ContentfulTypedEntry"
	anyEntry       = "ContentfulAnyEntry"
	anyReference   = "ContentfulReference"
	linkedType     = "LinkedContent"
)

// entryFields are those of entryInterface.
var entryFields = []string{"id", "internal", "contentfulId", "contentfulTags", "locale", "createdAt", "updatedAt"}

// generator writes the SDL of the content models, and adds a resolver for each field that it writes.
type generator struct {
	strings.Builder
	*schema
	resolvers resolverTable
}

func (s *schema) addModels(resolvers resolverTable) error {
	if len(s.models.types) == 0 {
		return nil
	}
	if err := extend(s.document, &ast.Source{Name: "typed.graphql", Input: typedSDL}); err != nil {
		return err
	}
	maps.Copy(resolvers, richTextFields())
	taken := s.takenNames()
	taken[anyEntry], taken[anyReference] = true, true
	s.byContentType = make(map[contentTypeKey]*contentModel)
	var all []string
	for _, m := range s.models.types {
		m.claimNames(taken)
		s.byContentType[contentTypeKey{m.Source, m.ContentfulID}], all = m, append(all, m.name)
	}

	g := generator{schema: s, resolvers: resolvers}
	g.describe("An entry of any content type.", "union %s = %s", anyEntry, strings.Join(all, " | "))
	g.describe("An entry or an asset.", "union %s = %s | %s", anyReference, strings.Join(all, " | "), model.ContentfulAsset)
	for _, m := range s.models.types {
		g.entryType(m)
		g.writeInputs(m.name, "contentfulId", m.testedFields())
		g.roots(m)
	}
	g.linked()
	if err := extend(s.document, &ast.Source{Name: "content models", Input: g.String()}); err != nil {
		return err
	}
	shared := s.document.Definitions.ForName(entryInterface).Fields
	for _, m := range s.models.types {
		definition := s.document.Definitions.ForName(m.name)
		definition.Fields = slices.Concat(shared, definition.Fields)
	}
	return nil
}

type contentTypeKey struct{ source, id string }

// modelledType returns the generated type of an entry or a metaobject, and "" for any other node.
func (s *schema) modelledType(node project.Node) string {
	switch node.TypeName() {
	case model.ContentfulEntry:
		if m := s.byContentType[contentTypeKey{node.Origin().Source, node.Fields().Text("contentType")}]; m != nil {
			return m.name
		}
	case model.ShopifyMetaobject:
		if m := s.byMetaobjectType[contentTypeKey{node.Origin().Source, node.Fields().Text("type")}]; m != nil {
			return m.name
		}
	}
	return ""
}

// describe writes a line with its description. That may be an editor's text, so it is reduced to what needs no escape.
func (g *generator) describe(description, format string, args ...any) {
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == '"':
			return '\''
		case r == '\\' || !unicode.IsGraphic(r):
			return ' '
		}
		return r
	}, description)
	fmt.Fprintf(g, "\"%s\"\n%s\n", strings.TrimSpace(plain), fmt.Sprintf(format, args...))
}

// typedField is a field of a generated type.
type typedField struct {
	name, description, itemType string
	list                        bool
	resolver                    project.Resolver
}

// objectType writes a model's type with its own fields. Those of its interface are added once the SDL is parsed.
func (g *generator) objectType(name, description, implements string, fields []typedField) {
	g.describe(description, "type %s implements %s", name, implements)
	if len(fields) == 0 {
		return
	}
	g.WriteString("{\n")
	for _, field := range fields {
		fieldType := field.itemType
		if field.list {
			fieldType = "[" + fieldType + "!]"
		}
		g.describe(field.description, "%s: %s", field.name, fieldType)
		g.resolvers[name+"."+field.name] = field.resolver
	}
	g.WriteString("}\n")
}

func (g *generator) entryType(m *contentModel) {
	for name, resolver := range entryResolvers() {
		g.resolvers[m.name+"."+name] = resolver
	}
	fields := make([]typedField, len(m.fields))
	for i, field := range m.fields {
		fields[i] = typedField{field.name, field.Name, g.itemType(m, field), field.List, field.resolver()}
	}
	g.objectType(m.name, withDescription(m.Name, m.Description), entryInterface, fields)
}

func withDescription(name string, description *string) string {
	if orDefault(description, "") == "" {
		return name
	}
	return name + ": " + *description
}

func (g *generator) itemType(m *contentModel, field modelField) string {
	if field.Type != "Link" {
		return field.kind().output
	}
	if orDefault(field.LinkType, "") == "Asset" {
		return model.ContentfulAsset
	}
	var allowed []string
	for _, id := range field.LinkContentTypes {
		if target := g.byContentType[contentTypeKey{m.Source, id}]; target != nil && !slices.Contains(allowed, target.name) {
			allowed = append(allowed, target.name)
		}
	}
	return g.oneOf(m.name, field.name, allowed, anyEntry)
}

// oneOf writes the union that a link needs. An underscore in its name keeps it apart from every generated type's.
func (g *generator) oneOf(typeName, field string, allowed []string, unrestricted string) string {
	switch len(allowed) {
	case 0:
		return unrestricted
	case 1:
		return allowed[0]
	}
	union := typeName + "_" + field
	g.describe("What "+typeName+"."+field+" may link to.", "union %s = %s", union, strings.Join(allowed, " | "))
	return union
}

func (g *generator) writeInputs(name, targetID string, tested testedFields) {
	g.describe("Conditions on "+name+" that must all hold. A link is tested by its target's "+targetID+".", "input %sFilter {", name)
	for _, field := range tested {
		g.describe(field.description, "%s: %s", field.name, field.filter)
	}
	g.describe("All of these must hold.", "and: [%sFilter!]", name)
	g.describe("One of these must hold.", "or: [%sFilter!]", name)
	g.describe("This must not hold.", "not: %sFilter }", name)

	g.describe("What "+name+" can be sorted by.", "enum %sSortField {", name)
	for _, field := range tested {
		if field.sortName != "" {
			g.describe(field.description, "%s", field.sortName)
		}
	}
	g.WriteString("}\n")
	g.describe("One key of a sort.", "input %sSort {", name)
	g.describe("What to sort by.", "field: %sSortField!", name)
	g.describe("The direction.", "order: SortOrder }")
}

const (
	localeArgument  = `"Such as de-DE. The space's default by default." locale: String`
	windowArguments = `"At most this many. All by default." limit: Int "Skips this many." offset: Int`
)

// roots are the generic root fields under other names, with the space and the content type filled in.
func (g *generator) roots(m *contentModel) {
	g.WriteString("extend type Query {\n")
	g.describe("One entry of the content type "+m.Name+".",
		`%s("Its id in Contentful." contentfulId: String "The node's id, which includes its locale." id: String %s): %s`,
		lowerFirst(m.name), localeArgument, m.name)
	g.describe("The entries of the content type "+m.Name+", in one locale.",
		`all%[1]s("What they must match." filter: %[1]sFilter "The keys to sort by, in turn." sort: [%[1]sSort!] %s %s): [%[1]s!]! }`,
		m.name, localeArgument, windowArguments)

	generic := g.document.Definitions.ForName("Query").Fields
	g.resolvers["Query."+lowerFirst(m.name)] = rootResolver(generic.ForName("contentfulEntry"), map[string]any{"source": m.Source})
	g.resolvers["Query.all"+m.name] = rootResolver(generic.ForName("allTypedEntries"), map[string]any{"source": m.Source, "contentType": m.ContentfulID})
}

func (g *generator) linked() {
	linked := slices.DeleteFunc(slices.Clone(g.models.types), func(m *contentModel) bool { return !m.Linked })
	if len(linked) == 0 {
		return
	}
	g.describe("The Contentful entries that the sources' link settings join to a product, by content type.", "type %s {", linkedType)
	taken := names{}
	for _, m := range linked {
		name := taken.claim(fieldName(lowerFirst(strings.TrimPrefix(m.name, typePrefix))), "Field")
		g.describe(m.Name, `%s("By default the nearest to the store view's, or else the space's default." locale: String %s): [%s!]!`,
			name, windowArguments, m.name)
		g.resolvers[linkedType+"."+name] = on(func(r *request, parent linkedContent, args relatedArgs) (any, error) {
			args.Type, args.Source = &m.ContentfulID, &m.Source
			return r.related(parent.product, args)
		})
	}
	g.WriteString("}\n")
	for _, product := range []string{model.ShopifyProduct, model.CatalogProduct} {
		fmt.Fprintf(g, "extend type %s {\n", product)
		g.describe("Its Contentful entries, with a list for each linked content type.", "linked: %s! }", linkedType)
		g.resolvers[product+".linked"] = derived(func(o project.Object) linkedContent { return linkedContent{o} })
	}
}

type linkedContent struct{ product project.Object }

var unknownMetaobject = regexp.MustCompile(`^(Cannot query field|Unknown type) "(\w*hopify\w*Metaobject\w*|typed)"`)

// withMissingModels says first that a source has not synced or lacks a scope, when that may be why a type or a field is unknown.
func (r *request) withMissingModels(faults []*gqlerrors.QueryError) []*gqlerrors.QueryError {
	namesAModel := slices.ContainsFunc(faults, func(fault *gqlerrors.QueryError) bool {
		return strings.Contains(strings.ToLower(fault.Message), "contentful") || strings.Contains(fault.Message, `"linked"`)
	})
	namesAMetaobject := slices.ContainsFunc(faults, func(fault *gqlerrors.QueryError) bool { return unknownMetaobject.MatchString(fault.Message) })
	for _, profile := range r.profiles {
		if refused := shopEntries.lackedBy(&profile); refused != nil && namesAMetaobject && profile.Type == config.TypeShopify {
			return slices.Insert(faults, 0, refused.QueryError())
		}
		if namesAModel && !profile.Ready && (profile.Type == config.TypeContentful || profile.Type == remoteType) {
			return slices.Insert(faults, 0, notReady(profile).QueryError())
		}
	}
	return faults
}
