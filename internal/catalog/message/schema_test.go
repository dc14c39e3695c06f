package message_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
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

// probes are tried at every place that the schema describes.
var probes = []string{
	`null`, `true`, `0`, `-3`, `1.5`, `3000000000`, `1e15`, `""`, `" "`, `"text"`, `"12.50"`, `"-1"`, `"1,5"`, `"EUR"`, `"none"`, `"bundle"`,
	`"2026-03-01T10:00:00Z"`, `"2026-03-01 10:00:00"`, `"` + strings.Repeat("é", 255) + `"`, `"` + strings.Repeat("é", 256) + `"`,
	`[]`, `[null]`, `["name"]`, `[1,true]`, `[[]]`, `[{}]`, `{}`, `{"unknown":1}`, `{"":1}`,
}

// places calls visit with a function that wraps a value in a message, for each place below schema.
func places(schema map[string]any, wrap func(string) string, visit func(wrap func(string) string)) {
	visit(wrap)
	choices, _ := schema["anyOf"].([]any)
	if schema["type"] == nil && len(choices) > 0 {
		schema = choices[0].(map[string]any)
	}
	if item, ok := schema["items"].(map[string]any); ok {
		places(item, func(value string) string { return wrap("[" + value + "]") }, visit)
	}
	if entry, ok := schema["additionalProperties"].(map[string]any); ok {
		places(entry, func(value string) string { return wrap(`{"any":` + value + "}") }, visit)
	}

	// Of two members with one name the later counts, so these can be overwritten.
	var needed string
	required, _ := schema["required"].([]any)
	for _, name := range required {
		if name == "modifiedAt" {
			needed += `"modifiedAt":"2026-03-01T10:00:00Z",`
		} else {
			needed += fmt.Sprintf(`%q:"1",`, name)
		}
	}
	properties, _ := schema["properties"].(map[string]any)
	if properties["productSku"] != nil {
		needed += `"productId":1,`
	}
	for name, property := range properties {
		places(property.(map[string]any), func(value string) string { return wrap(fmt.Sprintf(`{%s%q:%s}`, needed, name, value)) }, visit)
	}
}

func TestSchemaAndDecoderAgree(t *testing.T) {
	t.Parallel()
	published, err := os.ReadFile(publishedSchema)
	require.NoError(t, err)
	var document struct {
		Kinds map[message.Kind]map[string]any `json:"$defs"`
	}
	require.NoError(t, json.Unmarshal(published, &document))

	for _, kind := range message.Kinds() {
		schema, err := jsonschema.NewCompiler().Compile(publishedSchema + "#/$defs/" + string(kind))
		require.NoError(t, err)
		decoder, accepted := message.NewDecoder(kind), 0
		places(document.Kinds[kind], func(value string) string { return value }, func(wrap func(string) string) {
			for _, probe := range probes {
				raw := []byte(wrap(probe))
				instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
				require.NoError(t, err)
				_, decodeErr := decoder.Decode(raw, now)
				schemaErr := schema.Validate(instance)
				assert.Equal(t, schemaErr == nil, decodeErr == nil, "%s %.200s: schema %v, decoder %v", kind, raw, schemaErr, decodeErr)
				if decodeErr == nil {
					accepted++
				}
			}
		})
		assert.Greater(t, accepted, 50, kind)
	}
}
