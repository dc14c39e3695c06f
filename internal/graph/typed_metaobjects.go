package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
)

const (
	metaobjectInterface = "ShopifyTypedMetaobject"
	anyMetaobject       = "ShopifyAnyMetaobject"
)

// metaobjectSDL is what the types of all definitions share. A schema without definitions has none of it.
const metaobjectSDL = `
"What every metaobject has, whatever its definition."
interface ShopifyTypedMetaobject {
  "The id of the metaobject's node, as ShopifyMetaobject has it."
  id: ID!
  "Where the node comes from."
  internal: NodeInternal!
  "Shopify's global id."
  shopifyId: String!
  "Its name within its type."
  handle: String!
  "Whether it is active. False only with include_unpublished."
  published: Boolean!
  "When its content last changed, in RFC 3339."
  updatedAt: String!
}

"An amount that the merchant entered. It is the same in every country."
type ShopifyMoney {
  "A decimal number, such as 19.90."
  amount: String!
  "An ISO 4217 code, such as EUR."
  currencyCode: String!
}

"A rich text."
type ShopifyRichText {
  "The document as Shopify has it, for a renderer of your own."
  json: JSON!
  "The document as HTML that is safe to put in a page."
  html: String!
}

extend type ShopifyMetaobject {
  "The same entry as the type that its definition gives."
  typed: ShopifyAnyMetaobject
}
`

// metaobjectModel is a definition with its GraphQL names.
type metaobjectModel struct {
	shopdoc.MetaobjectDefinition
	Source string

	name   string
	fields []metaobjectModelField
}

type metaobjectModelField struct {
	shopdoc.FieldDefinition
	valueKind
	list           bool
	name, sortName string
}

// readMetaobjectModels returns the definitions of every shop, oldest first, so that a new one never renames another.
func readMetaobjectModels(ctx context.Context, db dbgen.DBTX, profiles []model.Profile) ([]*metaobjectModel, error) {
	shops := slices.DeleteFunc(slices.Clone(profiles), func(profile model.Profile) bool { return profile.Type != config.TypeShopify })
	if len(shops) == 0 {
		return nil, nil
	}
	rows, err := dbgen.New(db).DocumentsOfType(ctx, dbgen.DocumentsOfTypeParams{Type: model.ShopifyMetaobjectDefinition, PageSize: math.MaxInt32})
	if err != nil {
		return nil, fmt.Errorf("read the metaobject definitions: %w", err)
	}
	var models []*metaobjectModel
	for _, row := range rows {
		parts, _ := model.SplitID(row.ID)
		described := &metaobjectModel{Source: parts.Source}
		// What a withheld shop has stored may no longer be public, and the schema is.
		served := slices.ContainsFunc(shops, func(shop model.Profile) bool { return shop.Name == parts.Source && !shop.Withheld })
		if served && json.Unmarshal(row.Data, &described.MetaobjectDefinition) == nil {
			models = append(models, described)
		}
	}
	slices.SortStableFunc(models, func(a, b *metaobjectModel) int { return model.CompareIDs(a.ShopifyID, b.ShopifyID) })
	return models, nil
}

func (m *metaobjectModel) claimNames(taken names, shared ast.FieldList) {
	m.name = taken.claimType(model.ShopifyMetaobject + pascalCase(m.Type))
	m.fields = nil
	var keys []string
	for _, each := range m.FieldDefinitions {
		itemType, list := strings.CutPrefix(each.Type, "list.")
		if kind, served := kindOfValue(itemType); served {
			m.fields, keys = append(m.fields, metaobjectModelField{FieldDefinition: each, valueKind: kind, list: list}), append(keys, each.Key)
		}
	}
	reserved := make([]string, len(shared))
	for i, field := range shared {
		reserved[i] = field.Name
	}
	sortNames := names{"HANDLE": true, "UPDATED_AT": true}
	for i, name := range claimFieldNames(keys, reserved) {
		field := &m.fields[i]
		if field.name = name; field.filter != "" && !field.list && !field.reference {
			field.sortName = sortNames.claim(upperSnakeCase(name), "_FIELD")
		}
	}
}

func (s *schema) addMetaobjectModels(resolvers resolverTable) error {
	if len(s.models.metaobjects) == 0 {
		return nil
	}
	if err := extend(s.document, &ast.Source{Name: "typed metaobjects", Input: metaobjectSDL}); err != nil {
		return err
	}
	shared, taken := s.document.Definitions.ForName(metaobjectInterface).Fields, s.takenNames()
	s.byMetaobjectType = make(map[contentTypeKey]*metaobjectModel)
	var all []string
	for _, m := range s.models.metaobjects {
		m.claimNames(taken, shared)
		s.byMetaobjectType[contentTypeKey{m.Source, m.Type}], all = m, append(all, m.name)
	}
	maps.Copy(resolvers, typedMetaobjectFields())

	g := generator{schema: s, resolvers: resolvers}
	g.describe("A metaobject of any definition.", "union %s = %s", anyMetaobject, strings.Join(all, " | "))
	for _, m := range s.models.metaobjects {
		g.metaobjectType(m, shared)
		g.writeInputs(m.name, "shopifyId", m.testedFields())
		g.metaobjectRoots(m)
	}
	if err := extend(s.document, &ast.Source{Name: "metaobject definitions", Input: g.String()}); err != nil {
		return err
	}
	for _, m := range s.models.metaobjects {
		definition := s.document.Definitions.ForName(m.name)
		definition.Fields = slices.Concat(shared, definition.Fields)
	}
	return nil
}

// metaobjectType gives each field a resolver whose parent is the ShopifyMetaobject.
func (g *generator) metaobjectType(m *metaobjectModel, shared ast.FieldList) {
	for _, field := range shared {
		resolver, ofEveryNode := nodeFields()["*."+field.Name]
		if !ofEveryNode {
			resolver = derived(func(entry project.Object) packed.JSON { return entry.JSON(field.Name) })
		}
		g.resolvers[m.name+"."+field.Name] = resolver
	}
	fields := make([]typedField, len(m.fields))
	for i, field := range m.fields {
		fields[i] = typedField{field.name, field.Name, field.output, field.list, field.resolver()}
		if field.output == anyMetaobject {
			fields[i].itemType = g.oneOf(m.name, field.name, g.allowedMetaobjects(m.Source, field.Targets), anyMetaobject)
		}
	}
	g.objectType(m.name, withDescription(m.Name, m.Description), metaobjectInterface, fields)
}

func (g *generator) allowedMetaobjects(source string, targets []shopdoc.Ref) (allowed []string) {
	for _, m := range g.models.metaobjects {
		if m.Source == source && slices.Contains(targets, shopdoc.NewRef(m.ShopifyID)) {
			allowed = append(allowed, m.name)
		}
	}
	return allowed
}

// metaobjectRoots are the generic root fields under other names, with the shop and the type filled in.
func (g *generator) metaobjectRoots(m *metaobjectModel) {
	g.WriteString("extend type Query {\n")
	g.describe("One metaobject of the definition "+m.Name+".",
		`%s("Its name within its type." handle: String "Shopify's global id, or its number alone." shopifyId: String "The node's id." id: String): %s`,
		lowerFirst(m.name), m.name)
	g.describe("The metaobjects of the definition "+m.Name+".",
		`all%[1]s("What they must match." filter: %[1]sFilter "The keys to sort by, in turn." sort: [%[1]sSort!] %s): [%[1]s!]! }`,
		m.name, windowArguments)

	generic, constants := g.document.Definitions.ForName("Query").Fields, map[string]any{"source": m.Source, "type": m.Type}
	g.resolvers["Query."+lowerFirst(m.name)] = rootResolver(generic.ForName("shopifyMetaobject"), constants)
	g.resolvers["Query.all"+m.name] = rootResolver(generic.ForName("allTypedMetaobjects"), constants)
}
