package graph

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func TestSchemaIsValidAndDescribed(t *testing.T) {
	t.Parallel()
	sdl, err := SDL()
	require.NoError(t, err)
	assert.NotContains(t, sdl, "extend type")
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: sdl})
	require.NoError(t, err)

	for name, definition := range schema.Types {
		if definition.BuiltIn {
			continue
		}
		assert.NotEmpty(t, definition.Description, name)
		for _, value := range definition.EnumValues {
			assert.NotEmpty(t, value.Description, "%s.%s", name, value.Name)
		}
		for _, field := range definition.Fields {
			if strings.HasPrefix(field.Name, "__") {
				continue
			}
			assert.NotEmpty(t, field.Description, "%s.%s", name, field.Name)
			for _, argument := range field.Arguments {
				assert.NotEmpty(t, argument.Description, "%s.%s(%s)", name, field.Name, argument.Name)
			}
		}
	}
}

func TestEverySortFieldWorks(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	sdl, err := SDL()
	require.NoError(t, err)
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	for _, nodeType := range []string{"ShopifyProduct", "ShopifyProductVariant", "ShopifyCollection", "ShopifyFile", "ShopifyLocation"} {
		for _, value := range schema.Types[nodeType+"SortField"].EnumValues {
			assert.Empty(t, in.ask(`{ all`+nodeType+`s(sort: {field: `+value.Name+`}) { id } }`, nil).Errors, value.Name)
		}
	}
}
