package message

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A shape both checks a value and describes it in the JSON Schema, so the two
// cannot drift apart.
type shape struct {
	description string
	form        Form

	// A leaf has read and schema.
	read   func(value any) (any, error)
	schema keywords

	// An object has fields, a dictionary entry and a list item.
	fields   fields
	required []string
	anyOf    []string
	// shorthand is the field that a bare value stands for.
	shorthand string
	entry     *shape
	item      *shape
}

type (
	fields   map[string]*shape
	keywords map[string]any
)

func object(members fields, required ...string) *shape {
	return &shape{fields: members, required: required}
}

func dictionary(entry *shape) *shape { return &shape{entry: entry} }

func list(item *shape) *shape { return &shape{item: item, form: FormList} }

func (s *shape) doc(description string) *shape {
	s.description = description
	return s
}

func (s *shape) or(shorthand string) *shape {
	s.shorthand = shorthand
	return s
}

func (s *shape) needingOneOf(names ...string) *shape {
	s.anyOf = names
	return s
}

func (s *shape) combines() bool { return s.fields != nil || s.entry != nil }

// member returns the shape of an object's field or a dictionary's entry, if there is one.
func (s *shape) member(name string) *shape {
	if s.entry != nil {
		return s.entry
	}
	return s.fields[name]
}

// fieldError says where in a message a fault is.
type fieldError struct {
	path  string
	cause error
}

func (e *fieldError) Error() string { return strings.TrimPrefix(e.path, ".") + ": " + e.cause.Error() }

func within(step string, err error) error {
	if inner, ok := err.(*fieldError); ok { //nolint:errorlint // only this function makes one, and nothing wraps it
		return &fieldError{path: step + inner.path, cause: inner.cause}
	}
	return &fieldError{path: step, cause: err}
}

// normalize checks a decoded JSON value and returns its one canonical form.
// It may change value in place.
func (s *shape) normalize(value any) (any, error) {
	switch {
	case s.read != nil:
		return s.read(value)
	case s.item != nil:
		return s.normalizeList(value)
	default:
		return s.normalizeObject(value)
	}
}

func (s *shape) normalizeList(value any) (any, error) {
	items, ok := value.([]any)
	if !ok {
		return nil, wrongType("a list", value)
	}
	for i, item := range items {
		normal, err := s.item.normalize(item)
		if err != nil {
			return nil, within("["+strconv.Itoa(i)+"]", err)
		}
		// Lists replace, so inside one a null has nothing to clear.
		if members, isObject := normal.(map[string]any); isObject {
			maps.DeleteFunc(members, func(_ string, member any) bool { return member == nil })
		}
		items[i] = normal
	}
	return items, nil
}

func (s *shape) normalizeObject(value any) (any, error) {
	members, ok := value.(map[string]any)
	if !ok {
		if s.shorthand == "" || value == nil {
			return nil, wrongType("an object", value)
		}
		normal, err := s.fields[s.shorthand].normalize(value)
		return map[string]any{s.shorthand: normal}, err
	}

	// Of several faults the first by name is reported, so that the reply is repeatable.
	var faulty string
	var fault error
	for name := range members {
		if err := s.normalizeMember(members, name); err != nil && (fault == nil || name < faulty) {
			faulty, fault = name, err
		}
	}
	if fault != nil {
		return nil, within("."+abbreviate(faulty), fault)
	}
	for _, name := range s.required {
		if members[name] == nil {
			return nil, within("."+name, errRequired)
		}
	}
	if s.anyOf != nil && !slices.ContainsFunc(s.anyOf, func(name string) bool { return members[name] != nil }) {
		return nil, fmt.Errorf("needs %s", strings.Join(s.anyOf, " or "))
	}
	return members, nil
}

func (s *shape) normalizeMember(members map[string]any, name string) error {
	member := s.member(name)
	if member == nil {
		return fmt.Errorf("unknown field; the fields are %s", strings.Join(slices.Sorted(maps.Keys(s.fields)), ", "))
	}
	if s.entry != nil {
		if _, err := readKey(name); err != nil {
			return fmt.Errorf("the name %w", err)
		}
	}
	if members[name] == nil {
		return nil
	}
	normal, err := member.normalize(members[name])
	members[name] = normal
	return err
}
