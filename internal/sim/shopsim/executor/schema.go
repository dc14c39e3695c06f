// Package executor runs GraphQL the way Shopify does: connections with keyset
// cursors, a price for every query, access scopes, and exports as JSON lines.
// It knows nothing of products or shops.
package executor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

// Env is what one run needs from its caller. It is handed to every resolver.
type Env interface {
	// HasScope reports whether a field marked @scope(name:) may be read.
	HasScope(name string) bool
}

// Resolver computes one field. It fails by returning an *Error.
type Resolver func(env Env, parent any, args Args) any

// Resolvers are keyed by "Type.field" or "Interface.field". A field with none
// is read from its parent: the Record key or the struct field of that name. In
// a nullable field, an empty string and a zero time are null.
type Resolvers map[string]Resolver

// Record is an object that needs no Go type of its own.
type Record map[string]any

// Typed is a value that can stand in an interface or a union.
type Typed interface {
	Typename() string
}

// Typename returns the record's "__typename" key.
func (r Record) Typename() string {
	name, _ := r["__typename"].(string)
	return name
}

// Schema is SDL bound to its resolvers. It is safe for concurrent use.
type Schema struct {
	types     *ast.Schema
	resolvers Resolvers
}

const builtins = `
directive @scope(name: String!) on FIELD_DEFINITION
type PageInfo { hasNextPage: Boolean! hasPreviousPage: Boolean! startCursor: String endCursor: String }
`

const connectionTypes = `
type %[1]sConnection { edges: [%[1]sEdge!]! nodes: [%[1]s!]! pageInfo: PageInfo! }
type %[1]sEdge { cursor: String! node: %[1]s! }
`

// NewSchema loads SDL. A field of type XConnection gains the paging arguments,
// and the connection and edge types are declared for it.
func NewSchema(sdl string, resolvers Resolvers) (*Schema, error) {
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Input: builtins + sdl})
	if err != nil {
		return nil, fmt.Errorf("parse schema: %w", err)
	}
	generated, err := parser.ParseSchema(&ast.Source{Input: expandConnections(document)})
	if err != nil {
		return nil, fmt.Errorf("declare connections: %w", err)
	}
	document.Merge(generated)
	types, err := validator.ValidateSchemaDocument(document)
	if err != nil {
		return nil, fmt.Errorf("validate schema: %w", err)
	}
	return &Schema{types: types, resolvers: resolvers}, nil
}

func expandConnections(document *ast.SchemaDocument) string {
	var sdl strings.Builder
	declared := map[string]bool{}
	for _, definition := range slices.Concat(document.Definitions, document.Extensions) {
		for _, field := range definition.Fields {
			node, isConnection := strings.CutSuffix(field.Type.Name(), "Connection")
			if !isConnection {
				continue
			}
			field.Arguments = append(field.Arguments, pagingArguments()...)
			if !declared[node] {
				declared[node] = true
				fmt.Fprintf(&sdl, connectionTypes, node)
			}
		}
	}
	return sdl.String()
}

func pagingArguments() ast.ArgumentDefinitionList {
	return ast.ArgumentDefinitionList{
		{Name: "first", Type: ast.NamedType("Int", nil)},
		{Name: "after", Type: ast.NamedType("String", nil)},
		{Name: "last", Type: ast.NamedType("Int", nil)},
		{Name: "before", Type: ast.NamedType("String", nil)},
		{Name: "reverse", Type: ast.NamedType("Boolean", nil)},
	}
}

func (s *Schema) resolver(object *ast.Definition, field string) Resolver {
	if resolve, ok := s.resolvers[object.Name+"."+field]; ok {
		return resolve
	}
	for _, name := range object.Interfaces {
		if resolve, ok := s.resolvers[name+"."+field]; ok {
			return resolve
		}
	}
	return propertyResolver(object.Name, field)
}
