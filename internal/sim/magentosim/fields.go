package magentosim

import (
	"regexp"
	"strings"
)

var fieldsAlphabet = regexp.MustCompile(`^[\w\[\],]+$`)

// fieldTree names the fields to keep. A nil tree keeps everything.
type fieldTree map[string]fieldTree

// filterFields applies the fields parameter. A malformed filter gives an empty
// list and no error, and a filtered list without items becomes null.
func filterFields(reply any, filter string) any {
	if !fieldsAlphabet.MatchString(filter) || strings.Count(filter, "[") != strings.Count(filter, "]") {
		return []any{}
	}
	tree, _ := parseFields(filter)
	return tree.apply(reply)
}

func parseFields(filter string) (tree fieldTree, rest string) {
	tree = fieldTree{}
	for filter != "" {
		end := strings.IndexAny(filter, "[],")
		if end < 0 {
			tree[filter] = nil
			break
		}
		name, separator := filter[:end], filter[end]
		filter = filter[end+1:]
		tree[name] = nil
		switch separator {
		case '[':
			tree[name], filter = parseFields(filter)
		case ']':
			return tree, filter
		}
	}
	return tree, ""
}

func (t fieldTree) apply(value any) any {
	if t == nil {
		return value
	}
	switch value := value.(type) {
	case object:
		kept := object{}
		for name, below := range t {
			if field, ok := value[name]; ok {
				kept[name] = below.apply(field)
			}
		}
		return kept
	case []object:
		var kept []any
		for _, item := range value {
			kept = append(kept, t.apply(item))
		}
		return kept
	default:
		return value
	}
}
