package plan

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// exactDigits is the length up to which every whole number fits a float.
const exactDigits = 15

// Variables takes a JSON object, null or nothing. It returns the variables that the named operation declares, with
// their defaults, and decodes no others.
func (p *Plan) Variables(name string, encoded []byte) (map[string]any, *refusal.Error) {
	var given map[string]json.RawMessage
	if len(encoded) > 0 && json.Unmarshal(encoded, &given) != nil {
		return nil, refusal.New(refusal.BadRequest, "variables must be a JSON object")
	}
	operation := p.Operation(name)
	if operation == nil {
		return map[string]any{}, nil
	}
	variables := make(map[string]any, len(operation.VariableDefinitions))
	for _, declared := range operation.VariableDefinitions {
		if value, present := given[declared.Variable]; present {
			if variables[declared.Variable] = decodeVariable(value); nestedTooDeeply(variables[declared.Variable], 1) {
				return nil, valueTooDeep()
			}
		}
	}
	if refused := p.checkArguments(variables); refused != nil {
		return nil, refused
	}
	for _, declared := range operation.VariableDefinitions {
		if _, present := variables[declared.Variable]; !present && declared.DefaultValue != nil {
			variables[declared.Variable] = project.Evaluate(declared.DefaultValue, nil)
		}
	}
	return variables, nil
}

// decodeVariable takes valid JSON. It decodes numbers as floats, but keeps a long whole one as it is: rounded, an id
// would match its neighbour.
func decodeVariable(encoded json.RawMessage) (value any) {
	if encoded[0] == '"' {
		return packed.JSON(encoded).Text()
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return roundShortNumbers(value)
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
