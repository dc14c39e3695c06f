// Package codegen writes TypeScript types for the GraphQL schema and for the
// free-form content in a store.
package codegen

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/graph"
)

// The files that Write creates.
const (
	TypesFile  = "index.ts"
	SchemaFile = "schema.graphql"
)

const preamble = `// Written by udl codegen. Run it again instead of editing this file.
//
// A response has only the fields that its query selected, so each is optional here.

/** The fields K of T, all present, as in Selected<ShopifyProduct, "title" | "handle">. */
export type Selected<T, K extends keyof T> = Required<Pick<T, K>>;

function member(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? (value as { [name: string]: unknown })[name] : undefined;
}

function nodeType(value: unknown): unknown {
  return member(member(value, "internal"), "type") ?? member(value, "__typename");
}
`

// TypeScript returns one module with the types of the schema and of the content.
func TypeScript(sdl string, content Content) (string, error) {
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: SchemaFile, Input: sdl})
	if err != nil {
		return "", fmt.Errorf("read the schema: %w", err)
	}
	m := newModule()
	m.WriteString(preamble)
	m.schema(schema)
	m.contentModels(content.models)
	m.pushedTypes(content.pushed)
	return m.String(), nil
}

// Write puts the types and the schema into dir, which it creates if need be.
func Write(dir string, content Content) error {
	sdl, err := graph.SDL()
	if err != nil {
		return err
	}
	types, err := TypeScript(cmp.Or(content.moduleSDL, sdl), content)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil { //nolint:gosec // source code, which other users' builds read
		return fmt.Errorf("create the output folder: %w", err)
	}
	for name, text := range map[string]string{TypesFile: types, SchemaFile: cmp.Or(content.sdl, sdl)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil { //nolint:gosec // as above
			return fmt.Errorf("write %s: %w", name, err)
		}
	}
	return nil
}
