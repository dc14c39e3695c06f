package message

import (
	"encoding/json"
	"maps"
	"slices"
)

// Schema returns the JSON Schema of the import messages. Each kind is under $defs.
func Schema() ([]byte, error) {
	definitions := keywords{}
	var anyKind []keywords
	for _, kind := range Kinds() {
		definitions[string(kind)] = kind.shape().describe()
		anyKind = append(anyKind, keywords{"$ref": "#/$defs/" + string(kind)})
	}
	schema, err := json.MarshalIndent(keywords{
		"$schema": "https://json-schema.org/draft/2020-12/schema",
		"title":   "UDL import message",
		"description": "One message for POST /import/{source}/{kind}; check it against #/$defs/{kind}. " +
			"A message is a JSON Merge Patch: objects merge, lists replace and null clears.",
		"anyOf": anyKind,
		"$defs": definitions,
	}, "", "  ")
	return append(schema, '\n'), err
}

func (s *shape) describe() keywords {
	var schema keywords
	switch {
	case s.read != nil:
		schema = maps.Clone(s.schema)
	case s.item != nil:
		schema = keywords{"type": "array", "items": s.item.describe()}
	case s.entry != nil:
		schema = keywords{
			"type":                 "object",
			"propertyNames":        keywords{"pattern": `\S`, "maxLength": maxKeyLength},
			"additionalProperties": nullable(s.entry.describe()),
		}
	default:
		schema = s.describeObject()
	}
	if s.description != "" {
		schema["description"] = s.description
	}
	return schema
}

func (s *shape) describeObject() keywords {
	properties := keywords{}
	for name, field := range s.fields {
		properties[name] = field.describe()
		if !slices.Contains(s.required, name) {
			properties[name] = nullable(field.describe())
		}
	}
	schema := keywords{"type": "object", "properties": properties, "additionalProperties": false}
	if s.required != nil {
		schema["required"] = s.required
	}
	if s.anyOf != nil {
		var choices []keywords
		for _, name := range s.anyOf {
			choices = append(choices, keywords{"required": []string{name}, "properties": keywords{name: s.fields[name].schema}})
		}
		schema["anyOf"] = choices
	}
	if s.shorthand != "" {
		return keywords{"anyOf": []keywords{schema, s.fields[s.shorthand].schema}}
	}
	return schema
}

func nullable(schema keywords) keywords {
	switch types := schema["type"].(type) {
	case string:
		schema["type"] = []string{types, "null"}
	case []string:
		schema["type"] = slices.Concat(types, []string{"null"})
	default:
		if choices, ok := schema["anyOf"].([]keywords); ok {
			schema["anyOf"] = slices.Concat(choices, []keywords{{"type": "null"}})
		} else {
			return keywords{"anyOf": []keywords{schema, {"type": "null"}}}
		}
	}
	return schema
}
