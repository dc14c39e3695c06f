package shopsim_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// TestEveryFieldResolves catches a field that is declared but has no resolver.
func TestEveryFieldResolves(t *testing.T) {
	shop := open(t, shopsim.Options{Budget: shopsim.Budget{MaxQueryCost: 1_000_000}})
	shop.Generate(shopsim.Catalog{Products: 1, NoHidden: true})
	product := shop.Products()[0]
	ids := []string{product.GID(), product.Variants[0].GID(), product.Variants[0].InventoryItemGID()}
	for _, kind := range []shopsim.FileKind{shopsim.MediaImage, shopsim.Video, shopsim.ExternalVideo, shopsim.Model3d, shopsim.GenericFile} {
		ids = append(ids, shop.CreateFile(shopsim.File{Kind: kind}).GID())
	}
	ids = append(ids, shop.Collections()[0].GID(), shop.Locations()[0].GID())
	shop.GenerateContent()
	shop.createProducts("Leaves an event")
	shop.export(`{ products { edges { node { id } } } }`)
	shop.subscribe("PRODUCTS_UPDATE", "https://shop.example/hooks")

	for api, run := range map[string]func(string, object) response{"admin": shop.admin, "storefront": shop.storefront} {
		schema := loadSchema(t, api)
		for _, field := range schema.Definitions.ForName("QueryRoot").Fields {
			if field.Arguments.ForName("id") != nil || field.Arguments.ForName("identifier") != nil {
				continue
			}
			variables := ""
			if field.Name == "nodes" {
				variables = "($ids: [ID!]!)"
			}
			answer := run("query"+variables+"{"+selectField(schema, field, 3)+"}", object{"ids": ids})
			assert.Nil(t, answer.body["errors"], "%s %s", api, field.Name)
			assert.NotNil(t, answer.at("data."+field.Name), "%s %s", api, field.Name)
		}
	}
}

func loadSchema(t *testing.T, api string) *ast.SchemaDocument {
	t.Helper()
	var sources []*ast.Source
	for _, name := range map[string][]string{"admin": {"common", "admin", "content"}, "storefront": {"common", "storefront"}}[api] {
		text, err := os.ReadFile("schema/" + name + ".graphql")
		require.NoError(t, err)
		sources = append(sources, &ast.Source{Input: string(text)})
	}
	schema, err := parser.ParseSchemas(sources...)
	require.NoError(t, err)
	for _, extension := range schema.Extensions {
		extended := schema.Definitions.ForName(extension.Name)
		extended.Fields = append(extended.Fields, extension.Fields...)
	}
	return schema
}

// selectField selects everything under a field, down to a depth.
func selectField(schema *ast.SchemaDocument, field *ast.FieldDefinition, depth int) string {
	samples := map[string]string{
		"id": `"gid://shopify/Product/1"`, "ids": "$ids", "publicationId": `"` + shopsim.Headless.PublicationGID() + `"`,
		"context": `{country: DE}`, "ownerType": "PRODUCT", "buyerSignal": "{countryCode: DE}",
		"type": `"size_guide"`, "locale": `"de"`, "resourceIds": `["gid://shopify/Link/1"]`,
		"key": `"care"`, "names": `["available"]`, "identifiers": `[{namespace: "custom", key: "care"}]`,
	}
	var arguments []string
	for _, argument := range field.Arguments {
		if argument.Type.NonNull {
			arguments = append(arguments, argument.Name+": "+samples[argument.Name])
		}
	}
	typeName, isConnection := strings.CutSuffix(field.Type.Name(), "Connection")
	if isConnection {
		arguments = append(arguments, "first: 1")
	}
	text := field.Name
	if len(arguments) > 0 {
		text += "(" + strings.Join(arguments, ", ") + ")"
	}
	definition := schema.Definitions.ForName(typeName)
	switch {
	case definition == nil || definition.IsLeafType():
		return text
	case isConnection:
		return text + "{ nodes {" + selectType(schema, definition, depth-1) + "} }"
	}
	return text + "{" + selectType(schema, definition, depth-1) + "}"
}

func selectType(schema *ast.SchemaDocument, definition *ast.Definition, depth int) string {
	selections := []string{"__typename"}
	if depth < 0 {
		return selections[0]
	}
	for _, field := range definition.Fields {
		selections = append(selections, definition.Name+"_"+field.Name+": "+selectField(schema, field, depth))
	}
	for _, other := range schema.Definitions {
		for _, name := range other.Interfaces {
			if name == definition.Name {
				selections = append(selections, "... on "+other.Name+"{"+selectType(schema, other, depth)+"}")
			}
		}
	}
	return strings.Join(selections, " ")
}
