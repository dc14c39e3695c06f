package message_test

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
)

const publishedSchema = "../../../docs/import.schema.json"

var update = flag.Bool("update", false, "rewrite "+publishedSchema)

func TestPublishedSchemaIsCurrent(t *testing.T) {
	schema, err := message.Schema()
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile(publishedSchema, schema, 0o600))
	}
	published, err := os.ReadFile(publishedSchema)
	require.NoError(t, err)
	require.JSONEq(t, string(schema), string(published), "run: go test ./internal/catalog/message -update")
}
