// Package project writes a GraphQL response from packed documents.
//
// The schema's own text is the table of types. A field is stored under its name unless it has a Resolver, and a stored
// field whose type is a node is a reference. A query is compiled once into the keys to write and the slots to copy.
package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/read/packed"
)

// NodeInterface is implemented by the types of stored documents.
const NodeInterface = "Node"

// Directives may mark the schema's fields. They are not shown to clients.
const Directives = `
"Stored for resolvers to read, and not part of the public schema."
directive @private on FIELD_DEFINITION
"Stored although it has a resolver, which reads the stored value."
directive @stored on FIELD_DEFINITION
`

// Resolver computes a field.
type Resolver struct {
	// Bind converts the arguments, once for each request or, if they hold no variable, for each query. It may be nil.
	Bind func(arguments map[string]any) (any, error)
	// Resolve returns a leaf, an Object, a Node, a Ref, a struct, or a slice of one of these. A leaf may be encoded
	// already, as packed.JSON. Resolve runs again if it peeked at something that was not loaded.
	Resolve func(r *Run, parent Object, arguments any) (any, error)
}

// Definition is what a schema is made from.
type Definition struct {
	AST *ast.Schema
	// Resolvers are named Type.field. A name *.field serves every node type.
	Resolvers map[string]Resolver
	// Refine names a narrower type of a node, for a field that does not take the node's own. It may be nil.
	Refine func(Node) string
}

// Schema is safe for concurrent use.
type Schema struct {
	Definition
	types map[string]*objectType
	// kinds has the node types in order of name. A packed node starts with its place here.
	kinds []*objectType
}

type objectType struct {
	name   string
	fields map[string]*field
	// layout is nil for a type that no document holds.
	layout *packed.Layout
	// required has the slots of the non-null references. An object is left out of its list while one has no target.
	required []int
	// kind is the place in Schema.kinds, or -1.
	kind int
}

type field struct {
	definition *ast.FieldDefinition
	// possible has the object types of the value, and is empty for a leaf.
	possible []*objectType
	// slot is -1 for a field that is not stored.
	slot     int
	kind     packed.Kind
	resolver *Resolver
}

// NewSchema fails if a resolver belongs to no field.
func NewSchema(definition Definition) (*Schema, error) {
	s := &Schema{Definition: definition, types: map[string]*objectType{}}
	for name, described := range s.AST.Types {
		if described.Kind == ast.Object {
			s.types[name] = &objectType{name: name, fields: map[string]*field{}, kind: -1}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.types)) {
		t := s.types[name]
		if s.isNode(name) {
			t.kind, s.kinds = len(s.kinds), append(s.kinds, t)
		}
		for _, described := range s.AST.Types[name].Fields {
			t.fields[described.Name] = s.newField(t, described)
		}
	}
	for name := range s.Resolvers {
		typeName, fieldName, _ := strings.Cut(name, ".")
		if t := s.types[typeName]; typeName != "*" && (t == nil || t.fields[fieldName] == nil) {
			return nil, fmt.Errorf("the schema has no field %s for its resolver", name)
		}
	}
	for _, t := range s.kinds {
		s.layOut(t)
	}
	return s, nil
}

func (s *Schema) isNode(name string) bool {
	return name == NodeInterface || slices.Contains(s.AST.Types[name].Interfaces, NodeInterface)
}

func (s *Schema) newField(parent *objectType, described *ast.FieldDefinition) *field {
	f := &field{definition: described, slot: -1}
	for _, possible := range s.AST.PossibleTypes[described.Type.Name()] {
		if t := s.types[possible.Name]; t != nil {
			f.possible = append(f.possible, t)
		}
	}
	if resolver, own := s.Resolvers[parent.name+"."+described.Name]; own {
		f.resolver = &resolver
	} else if resolver, shared := s.Resolvers["*."+described.Name]; shared && parent.kind >= 0 {
		f.resolver = &resolver
	}
	return f
}

var leafKinds = map[string]packed.Kind{"Int": packed.Int, "Float": packed.Float, "Boolean": packed.Boolean, "JSON": packed.FreeForm}

// layOut gives slots to the stored fields of a type, and of the types inside it.
func (s *Schema) layOut(t *objectType) *packed.Layout {
	if t.layout != nil {
		return t.layout
	}
	t.layout = &packed.Layout{}
	for _, described := range s.AST.Types[t.name].Fields {
		f, valueType := t.fields[described.Name], described.Type
		if f.resolver != nil && described.Directives.ForName("stored") == nil {
			continue
		}
		slot := packed.Slot{Key: described.Name, Kind: leafKinds[valueType.Name()], List: valueType.Elem != nil, Required: valueType.NonNull}
		if s.isNode(valueType.Name()) {
			slot.Kind = packed.Reference
		} else if len(f.possible) > 0 {
			slot.Kind, slot.Layout = packed.Object, s.layOut(f.possible[0])
		}
		f.slot, f.kind = t.layout.Add(slot), slot.Kind
		if slot.Kind == packed.Reference && slot.Required && !slot.List {
			t.required = append(t.required, f.slot)
		}
	}
	return t.layout
}
