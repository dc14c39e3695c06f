package shopql_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/udl-go/udl/internal/shopify/shopql"
)

func TestEveryOperationParsesAndBelongsToItsAPI(t *testing.T) {
	t.Parallel()
	names := func(operations []string) (found []string) {
		for _, text := range operations {
			document, err := parser.ParseQuery(&ast.Source{Input: text})
			require.NoError(t, err, text)
			found = append(found, document.Operations[0].Name)
		}
		return found
	}
	admin, storefront := shopql.Operations()

	assert.Subset(t, names(admin), []string{"ProductsByID", "StartExport", "ExportBounds", "Deletions"})
	assert.Subset(t, names(storefront), []string{"ProductsByID", "QuantityProbe"})
	assert.NotContains(t, names(storefront), "StartExport")
	for _, text := range append(admin, storefront...) {
		assert.NotContains(t, text, "unitCost")
	}
}
