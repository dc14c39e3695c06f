package codegen

import (
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

const (
	nodeInterface       = "Node"
	metaobjectInterface = "ShopifyTypedMetaobject"
	pushedNodeType      = "PushedNode"
)

func (m *module) schema(schema *ast.Schema) {
	for _, name := range slices.Sorted(maps.Keys(schema.Types)) {
		definition := schema.Types[name]
		if definition.BuiltIn || definition.Kind == ast.Scalar {
			continue
		}
		m.taken[name] = true
		switch definition.Kind {
		case ast.Enum:
			var values []string
			for _, value := range definition.EnumValues {
				values = append(values, quote(value.Name))
			}
			m.declare(definition.Description, "type %s = %s;", name, union(values))
		case ast.Interface, ast.Union:
			m.declare(definition.Description, "type %s = %s;", name, union(possibleTypes(schema, name)))
		default:
			m.object(schema, definition)
		}
	}
	m.nodeGuards(possibleTypes(schema, nodeInterface))
	for _, name := range possibleTypes(schema, metaobjectInterface) {
		m.typenameGuard(name)
	}
}

// typenameGuard is for a type whose internal.type is another name: the sender's for a pushed node, and ShopifyMetaobject.
func (m *module) typenameGuard(name string) {
	m.guard(name, "__typename", `member(value, "__typename") === `+quote(name))
}

func possibleTypes(schema *ast.Schema, name string) []string {
	var names []string
	for _, definition := range schema.PossibleTypes[name] {
		if definition.Kind == ast.Object {
			names = append(names, definition.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (m *module) object(schema *ast.Schema, definition *ast.Definition) {
	m.declare(definition.Description, "interface %s {", definition.Name)
	output := definition.Kind == ast.Object
	if output {
		m.field("", "__typename", true, quote(definition.Name))
	}
	for _, field := range definition.Fields {
		if strings.HasPrefix(field.Name, "__") {
			continue
		}
		optional := output || !field.Type.NonNull || field.DefaultValue != nil
		m.field(field.Description, field.Name, optional, typeOf(schema, field.Type))
	}
	m.line("}")
}

func typeOf(schema *ast.Schema, t *ast.Type) string {
	name := t.NamedType
	if t.Elem != nil {
		name = arrayOf(typeOf(schema, t.Elem))
	} else if schema.Types[name].Kind == ast.Scalar {
		name = scalar(name)
	}
	if t.NonNull || name == "unknown" {
		return name
	}
	return name + " | null"
}

func scalar(name string) string {
	switch name {
	case "Int", "Float":
		return "number"
	case "Boolean":
		return "boolean"
	case "String", "ID", "DateTime", "Decimal", "CountryCode", "LanguageCode":
		return "string"
	default:
		return "unknown"
	}
}

func (m *module) nodeGuards(names []string) {
	for _, name := range names {
		if name == pushedNodeType {
			m.typenameGuard(name)
		} else {
			m.guard(name, "__typename or internal { type }", "nodeType(value) === "+quote(name))
		}
	}
}
