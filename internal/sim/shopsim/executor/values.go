package executor

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Error is one entry of a reply's "errors".
type Error struct {
	Message    string `json:"message"`
	Path       []any  `json:"path,omitempty"`
	Extensions Record `json:"extensions,omitempty"`
}

// Errorf builds an error that carries extensions.code.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Extensions: Record{"code": code}}
}

func (e *Error) Error() string { return e.Message }

// Args are a field's arguments, with variables and defaults filled in.
type Args map[string]any

// String returns a string, enum or ID argument, or "" when it is absent.
func (a Args) String(name string) string {
	value, _ := a[name].(string)
	return value
}

// Bool returns a Boolean argument, or false when it is absent.
func (a Args) Bool(name string) bool {
	value, _ := a[name].(bool)
	return value
}

// Int returns an Int argument and whether it was given.
func (a Args) Int(name string) (int, bool) {
	if a[name] == nil {
		return 0, false
	}
	value, err := strconv.Atoi(fmt.Sprint(a[name]))
	return value, err == nil
}

// List returns a list argument. A single value counts as a list of one.
func (a Args) List(name string) []any {
	if a[name] == nil {
		return nil
	}
	value := reflect.ValueOf(a[name])
	if value.Kind() != reflect.Slice {
		return []any{a[name]}
	}
	items := make([]any, value.Len())
	for i := range items {
		items[i] = value.Index(i).Interface()
	}
	return items
}

// Strings returns a list of strings, enums or IDs.
func (a Args) Strings(name string) []string {
	var values []string
	for _, item := range a.List(name) {
		values = append(values, fmt.Sprint(item))
	}
	return values
}

// Input reads an input object, such as an argument or an item of a list.
func Input(value any) Args {
	fields, _ := value.(map[string]any)
	return fields
}

// propertyResolver remembers where it found the field, so an export searches
// each struct type once. That makes it unsafe to share between runs.
func propertyResolver(typeName, name string) Resolver {
	var known reflect.Type
	var index []int
	return func(_ Env, parent any, _ Args) any {
		if record, ok := parent.(Record); ok {
			return record[name]
		}
		value := reflect.Indirect(reflect.ValueOf(parent))
		if value.Type() != known {
			field, ok := value.Type().FieldByNameFunc(func(candidate string) bool {
				return strings.EqualFold(candidate, name)
			})
			if !ok || !field.IsExported() {
				return Errorf("NOT_SIMULATED", "The simulator has no resolver for %s.%s.", typeName, name)
			}
			known, index = value.Type(), field.Index
		}
		return value.FieldByIndex(index).Interface()
	}
}

func isNull(value any, nullable bool) bool {
	switch typed := value.(type) {
	case nil:
		return true
	case string:
		return nullable && typed == ""
	case time.Time:
		return nullable && typed.IsZero()
	}
	reflected := reflect.ValueOf(value)
	return reflected.Kind() == reflect.Pointer && reflected.IsNil()
}

func appendScalar(out []byte, value any) ([]byte, error) {
	switch typed := value.(type) {
	case string:
		return appendString(out, typed), nil
	case bool:
		return strconv.AppendBool(out, typed), nil
	case int:
		return strconv.AppendInt(out, int64(typed), 10), nil
	case time.Time:
		return append(typed.UTC().AppendFormat(append(out, '"'), time.RFC3339), '"'), nil
	}
	encoded, err := json.Marshal(value)
	return append(out, encoded...), err
}

// appendString escapes as Shopify does, which includes slashes and markup.
func appendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	start := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a':
			continue
		case c == '"' || c == '\\' || c == '/':
			out = append(append(out, text[start:i]...), '\\', c)
		case c < ' ' || c == '<' || c == '>' || c == '&':
			out = append(append(out, text[start:i]...), '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			continue
		}
		start = i + 1
	}
	return append(append(out, text[start:]...), '"')
}
