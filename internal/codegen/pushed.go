package codegen

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Objects with more names between them than this are taken for maps, keyed by data.
const maxMembers = 500

type pushedType struct {
	name string
	data *shape
}

func (m *module) pushedTypes(types []pushedType) {
	for _, pushed := range types {
		name := m.claim(pushed.name)
		fields := m.claim(name + "Fields")
		m.declare("The fields of "+name+", as found in the nodes pushed so far.", "type %s = %s;", fields, pushed.data.typeScript(""))
		m.declare("A pushed node of type "+pushed.name+".", "interface %s extends %s {", name, pushedNodeType)
		m.field("", "data", true, fields)
		m.line("}")
		m.guard(name, "internal { type }", "nodeType(value) === "+quote(pushed.name))
	}
}

// shape is the narrowest type that fits all the values added to it.
type shape struct {
	values, objects             int
	text, number, boolean, null bool
	items                       *shape
	members                     map[string]*shape
}

func (s *shape) add(value any) {
	s.values++
	switch value := value.(type) {
	case string:
		s.text = true
	case json.Number:
		s.number = true
	case bool:
		s.boolean = true
	case []any:
		if s.items == nil {
			s.items = &shape{}
		}
		for _, item := range value {
			s.items.add(item)
		}
	case map[string]any:
		s.addObject(value)
	default:
		s.null = true
	}
}

func (s *shape) addObject(object map[string]any) {
	if s.objects++; s.members == nil {
		s.members = map[string]*shape{}
	}
	for name, value := range object {
		if len(s.members) > maxMembers {
			return
		}
		if s.members[name] == nil {
			s.members[name] = &shape{}
		}
		s.members[name].add(value)
	}
}

func (s *shape) typeScript(indent string) string {
	var types []string
	if s.text {
		types = append(types, "string")
	}
	if s.number {
		types = append(types, "number")
	}
	if s.boolean {
		types = append(types, "boolean")
	}
	if s.items != nil {
		types = append(types, arrayOf(s.items.typeScript(indent)))
	}
	if s.objects > 0 {
		types = append(types, s.objectType(indent))
	}
	// Nulls and empty lists say nothing of the values to come.
	if len(types) == 0 {
		return "unknown"
	}
	if s.null {
		types = append(types, "null")
	}
	return union(types)
}

func (s *shape) objectType(indent string) string {
	if len(s.members) == 0 || len(s.members) > maxMembers {
		return "{ [name: string]: unknown }"
	}
	lines := []string{"{"}
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		member := s.members[name]
		lines = append(lines, "  "+property(name, member.values < s.objects)+": "+member.typeScript(indent+"  ")+";")
	}
	return strings.Join(append(lines, "}"), "\n"+indent)
}
