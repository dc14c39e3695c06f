package graph

import (
	"encoding/json"
	"strings"
)

// exactDigits is the length up to which every whole number fits a float.
const exactDigits = 15

// unmarshalVariables decodes numbers as floats, which the executor expects,
// but keeps a long whole one as it is: rounded, an id would match its neighbour.
func unmarshalVariables(encoded []byte) (variables map[string]any, ok bool) {
	value, err := decodeValue(encoded)
	variables, isObject := roundShortNumbers(value).(map[string]any)
	if value == nil {
		variables, isObject = map[string]any{}, true
	}
	return variables, err == nil && isObject && json.Valid(encoded)
}

func roundShortNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = roundShortNumbers(member)
		}
	case []any:
		for i, item := range value {
			value[i] = roundShortNumbers(item)
		}
	case json.Number:
		long := len(value) > exactDigits && !strings.ContainsAny(value.String(), ".eE")
		if number, err := value.Float64(); err == nil && !long {
			return number
		}
	}
	return value
}
