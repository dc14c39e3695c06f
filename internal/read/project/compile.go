package project

import (
	"encoding/json"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/refusal"
)

// maxSteps bounds a compiled query, in which a field of an interface counts once for each type that it may be asked of.
const maxSteps = 100_000

// Operation is a compiled operation. It is safe for concurrent use.
type Operation struct {
	schema *Schema
	root   *branch
	steps  int
	// bindings counts the steps that keep something for the length of a request.
	bindings int
}

// Bytes estimates the memory that the operation takes.
func (o *Operation) Bytes() int {
	// A step has its key besides, which is an alias of up to 255 characters.
	const stepSize = 512
	return o.steps * stepSize
}

// branch is what is selected from one type at one place in the query, with fragments spread and equal keys merged.
type branch struct {
	of    *objectType
	steps []step
}

type access uint8

const (
	storedLeaf access = iota
	storedValue
	typeName
	computed
	// reflected is a field or method of a Go value.
	reflected
)

// step writes one member of an object.
type step struct {
	// prefix is the bracket or comma before the key, the key and the colon.
	prefix string
	access access
	// repeats means that an earlier step of the branch gives the same field under another alias.
	repeats bool
	// binding is the step's place in Run.bindings, or -1.
	binding int
	*field
	source   *ast.Field
	branches []branch
	// reach is about how far into a packed node the last slot lies that a branch reads.
	reach int
	// arguments are bound already if the step has no binding.
	arguments any
}

type compiler struct {
	*Operation
	fragments ast.FragmentDefinitionList
	variables map[string]any
	err       error
}

// Compile takes an operation that is valid for the schema. Of the variables it reads only those in @skip and @include.
func (s *Schema) Compile(operation *ast.OperationDefinition, fragments ast.FragmentDefinitionList, variables map[string]any) (*Operation, error) {
	rootType := s.types[s.AST.Query.Name]
	if operation.Operation == ast.Subscription {
		rootType = s.types[s.AST.Subscription.Name]
	}
	c := compiler{Operation: &Operation{schema: s}, fragments: fragments, variables: variables}
	c.root = new(c.branch(rootType, operation.SelectionSet, true))
	return c.Operation, c.err
}

func (c *compiler) branch(of *objectType, selections ast.SelectionSet, atRoot bool) branch {
	var fields collected
	c.collect(&fields, of, selections)
	b := branch{of: of, steps: make([]step, 0, len(fields.ordered))}
	given := make(map[string]bool, len(fields.ordered))
	for _, selected := range fields.ordered {
		if c.steps++; c.steps > maxSteps {
			c.err = refusal.New(refusal.Limit, "the query selects more than %d fields, counted for each type that they apply to", maxSteps)
		}
		if c.err != nil {
			break
		}
		s := c.step(of, selected, atRoot)
		if s.prefix = `,"` + selected.Alias + `":`; len(b.steps) == 0 {
			s.prefix = "{" + s.prefix[1:]
		}
		meaning := meaningOf(selected.Field, nil)
		s.repeats, given[meaning] = given[meaning] && !atRoot && s.binding < 0, true
		b.steps = append(b.steps, s)
	}
	return b
}

func (c *compiler) step(of *objectType, selected *mergedField, atRoot bool) step {
	if selected.Name == "__typename" {
		return step{access: typeName, source: selected.Field, binding: -1}
	}
	s := step{field: of.fields[selected.Name], source: selected.Field, binding: -1}
	switch {
	case s.field == nil:
		// The validator lets __schema and __type pass on any type.
		c.err = refusal.New(refusal.BadInput, "the type %s has no field %s", of.name, selected.Name)
		return s
	case s.resolver != nil:
		s.access = computed
	case s.slot < 0:
		s.access = reflected
	case s.kind >= packed.Object:
		s.access = storedValue
	}
	if atRoot || slices.ContainsFunc(selected.Arguments, func(argument *ast.Argument) bool { return hasVariable(argument.Value) }) {
		s.binding = c.bindings
		c.bindings++
	} else if s.access == computed {
		s.arguments, c.err = c.schema.bind(&s, nil)
	}
	for _, possible := range s.possible {
		below := c.branch(possible, selected.selections, false)
		s.branches = append(s.branches, below)
		for _, each := range below.steps {
			const headerBytes, slotBytes = 160, 40
			if each.field != nil {
				s.reach = max(s.reach, headerBytes+slotBytes*each.slot)
			}
		}
	}
	return s
}

func (s *Schema) bind(at *step, variables map[string]any) (any, error) {
	if at.resolver.Bind == nil {
		return struct{}{}, nil
	}
	arguments := make(map[string]any, len(at.source.Arguments))
	for _, argument := range at.source.Arguments {
		valueType := at.definition.Arguments.ForName(argument.Name).Type
		value, fits := s.Coerce(Evaluate(argument.Value, variables), valueType)
		if !fits {
			return nil, refusal.New(refusal.BadInput, "the argument %s of %s must be of type %s", argument.Name, at.source.Name, valueType)
		}
		arguments[argument.Name] = value
	}
	return at.resolver.Bind(arguments)
}

// meaningOf is equal for two selections of one field with equal arguments, however they are written.
func meaningOf(selected *ast.Field, variables map[string]any) string {
	if len(selected.Arguments) == 0 {
		return selected.Name
	}
	arguments := make(map[string]any, len(selected.Arguments))
	for _, argument := range selected.Arguments {
		if value := Evaluate(argument.Value, variables); value != nil {
			arguments[argument.Name] = value
		}
	}
	if len(arguments) == 0 {
		return selected.Name
	}
	// What was read from a query or from JSON always encodes.
	encoded, _ := json.Marshal(arguments)
	return selected.Name + string(encoded)
}

// mergedField is the first selection of a response key, with what all of them select below it.
type mergedField struct {
	*ast.Field
	selections ast.SelectionSet
}

type collected struct {
	ordered []*mergedField
	byKey   map[string]*mergedField
}

func (c *compiler) collect(into *collected, of *objectType, selections ast.SelectionSet) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			if c.included(selection.Directives) {
				into.add(selection)
			}
		case *ast.InlineFragment:
			if c.included(selection.Directives) && c.applies(selection.TypeCondition, of) {
				c.collect(into, of, selection.SelectionSet)
			}
		case *ast.FragmentSpread:
			if fragment := c.fragments.ForName(selection.Name); c.included(selection.Directives) && c.applies(fragment.TypeCondition, of) {
				c.collect(into, of, fragment.SelectionSet)
			}
		}
	}
}

func (c *collected) add(selected *ast.Field) {
	merged := c.byKey[selected.Alias]
	if merged == nil {
		if c.byKey == nil {
			c.byKey = make(map[string]*mergedField)
		}
		merged = &mergedField{Field: selected}
		c.byKey[selected.Alias], c.ordered = merged, append(c.ordered, merged)
	}
	merged.selections = append(merged.selections, selected.SelectionSet...)
}

func (c *compiler) applies(condition string, to *objectType) bool {
	return condition == "" || slices.Contains(c.schema.AST.PossibleTypes[condition], c.schema.AST.Types[to.name])
}

func (c *compiler) included(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		condition, given := Evaluate(directive.Arguments[0].Value, c.variables).(bool)
		if !given {
			c.err = refusal.New(refusal.BadInput, "the argument if of @%s must be true or false", directive.Name)
		}
		if condition == (directive.Name == "skip") {
			return false
		}
	}
	return true
}
