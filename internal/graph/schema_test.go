package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/graph"
)

func TestSchemaIsValidAndDescribed(t *testing.T) {
	t.Parallel()
	sdl, err := graph.LiveSDL(t.Context(), startSpace(t).db)
	require.NoError(t, err)
	for _, hidden := range []string{"extend type", "@private", "@stored", "allTypedEntries", "skus:"} {
		assert.NotContains(t, sdl, hidden)
	}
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
