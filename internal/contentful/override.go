package contentful

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// overrideProblems finds the parts of a link's override that can never give their product a value.
func overrideProblems(t contentType, override map[string]string) []error {
	var problems []error
	for _, path := range slices.Sorted(maps.Keys(override)) {
		definition, known := t.field(override[path])
		if !known || definition.Omitted {
			problems = append(problems, fmt.Errorf("override takes %s from the field %q, which content type %s does not deliver", path, override[path], t.Sys.ID))
		} else if suitable := typesFor(path); !slices.Contains(suitable, definition.typeName()) {
			problems = append(problems, fmt.Errorf("override takes %s from the field %q of content type %s, which is a %s; it must be one of: %s",
				path, override[path], t.Sys.ID, definition.typeName(), strings.Join(suitable, ", ")))
		}
	}
	return problems
}

func typesFor(path string) []string {
	switch name, _, _ := strings.Cut(path, "."); name {
	case "images":
		return []string{"link to Asset", "list of link to Asset"}
	case "tags":
		return []string{"Symbol", "list of Symbol"}
	case "attributes":
		return []string{"Symbol", "Text", "RichText", "Integer", "Number", "Boolean", "Date", "list of Symbol"}
	default:
		return []string{"Symbol", "Text", "RichText"}
	}
}

func (f field) typeName() string {
	switch {
	case f.Items != nil && f.Type == "Array":
		return "list of " + f.Items.typeName()
	case f.LinkType != nil && f.Type == "Link":
		return "link to " + *f.LinkType
	default:
		return f.Type
	}
}
