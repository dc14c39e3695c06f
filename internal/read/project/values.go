package project

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

// Evaluate returns a value of a query as Go, with its variables filled in. One that was not given is null.
func Evaluate(value *ast.Value, variables map[string]any) any {
	switch value.Kind {
	case ast.Variable:
		return variables[value.Raw]
	case ast.IntValue:
		if number, err := strconv.ParseInt(value.Raw, 10, 64); err == nil {
			return number
		}
		return json.Number(value.Raw)
	case ast.FloatValue:
		if number, err := strconv.ParseFloat(value.Raw, 64); err == nil {
			return number
		}
		return json.Number(value.Raw)
	case ast.BooleanValue:
		return value.Raw == "true"
	case ast.NullValue:
		return nil
	case ast.ListValue:
		items := make([]any, len(value.Children))
		for i, child := range value.Children {
			items[i] = Evaluate(child.Value, variables)
		}
		return items
	case ast.ObjectValue:
		members := make(map[string]any, len(value.Children))
		for _, child := range value.Children {
			members[child.Name] = Evaluate(child.Value, variables)
		}
		return members
	default:
		return value.Raw
	}
}

func hasVariable(value *ast.Value) bool {
	for _, child := range value.Children {
		if hasVariable(child.Value) {
			return true
		}
	}
	return value.Kind == ast.Variable
}

// Coerce reports whether a value fits an input type. It returns it with a list around each single value that stands for one.
func (s *Schema) Coerce(value any, t *ast.Type) (coerced any, fits bool) {
	if value == nil {
		return nil, !t.NonNull
	}
	if t.Elem != nil {
		return s.coerceList(value, t.Elem)
	}
	switch definition := s.AST.Types[t.NamedType]; definition.Kind {
	case ast.InputObject:
		return s.coerceObject(value, definition)
	case ast.Enum:
		name, _ := value.(string)
		return value, definition.EnumValues.ForName(name) != nil
	default:
		return value, fitsScalar(value, t.NamedType)
	}
}

func (s *Schema) coerceList(value any, itemType *ast.Type) (coerced any, fits bool) {
	given, isList := value.([]any)
	if !isList {
		given = []any{value}
	}
	items := make([]any, len(given))
	for i, item := range given {
		if items[i], fits = s.Coerce(item, itemType); !fits {
			return nil, false
		}
	}
	return items, true
}

func (s *Schema) coerceObject(value any, definition *ast.Definition) (coerced any, fits bool) {
	given, isObject := value.(map[string]any)
	members := make(map[string]any, len(given))
	for _, described := range definition.Fields {
		member, present := given[described.Name]
		if member, fits = s.Coerce(member, described.Type); !fits {
			return nil, false
		}
		if present {
			members[described.Name] = member
		}
	}
	return members, isObject && len(members) == len(given)
}

// fitsScalar leaves the product's own scalars to the fields that take them.
func fitsScalar(value any, name string) bool {
	number, isNumber := value.(float64)
	if whole, isWhole := value.(int64); isWhole {
		number, isNumber = float64(whole), true
	}
	_, isString := value.(string)
	_, isBoolean := value.(bool)
	switch name {
	case "Int":
		return isNumber && number == math.Trunc(number) && number >= math.MinInt32 && number <= math.MaxInt32
	case "Float":
		return isNumber
	case "String":
		return isString
	case "Boolean":
		return isBoolean
	default:
		return true
	}
}
