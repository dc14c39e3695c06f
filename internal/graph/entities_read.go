package graph

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// normalizer reads a response beside its query, which says what each key stands for.
type normalizer struct {
	shape     schemaShape
	marked    markedQuery
	variables map[string]any
	fragments map[string]*ast.FragmentDefinition
	decoder   *json.Decoder
	entities  entityTable
}

// place is one position in the query, such as the items of one list.
type place struct {
	// meaning is the field's name and arguments.
	meaning    string
	typeName   string
	selections ast.SelectionSet
	// fields has the places below, by the object's own type and the response key.
	fields map[string]map[string]*place
}

func (s schemaShape) normalize(marked markedQuery, operationName string, variables map[string]any, data []byte) (normalized, entities []byte, err error) {
	document, err := parser.ParseQuery(&ast.Source{Input: marked.text})
	if err != nil {
		return nil, nil, err
	}
	n := normalizer{
		shape: s, marked: marked, fragments: fragmentsByName(document),
		decoder: json.NewDecoder(bytes.NewReader(data)),
	}
	operation := document.Operations.ForName(operationName)
	n.variables = make(map[string]any)
	for _, variable := range operation.VariableDefinitions {
		if n.variables[variable.Variable], err = variable.DefaultValue.Value(nil); err != nil {
			return nil, nil, err
		}
	}
	maps.Copy(n.variables, variables)
	top, err := n.read(&place{typeName: rootType(operation), selections: operation.SelectionSet})
	if err != nil {
		return nil, nil, err
	}
	return top.appendTo(nil), n.entities.encode(), nil
}

func (n *normalizer) read(at *place) (*jsonValue, error) {
	// A JSON scalar is opaque, whatever it looks like.
	if len(at.selections) == 0 {
		var raw json.RawMessage
		err := n.decoder.Decode(&raw)
		return &jsonValue{raw: raw}, err
	}
	token, err := n.decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token {
	case json.Delim('{'):
		return n.readObject(at)
	case json.Delim('['):
		list := &jsonValue{isList: true}
		for n.decoder.More() {
			item, err := n.read(at)
			if err != nil {
				return nil, err
			}
			list.members = append(list.members, jsonMember{value: item})
		}
		_, err = n.decoder.Token()
		return list, err
	default:
		return &jsonValue{raw: []byte("null")}, nil
	}
}

func (n *normalizer) readObject(at *place) (*jsonValue, error) {
	object, typeName, id := &jsonValue{}, at.typeName, ""
	for n.decoder.More() {
		token, err := n.decoder.Token()
		if err != nil {
			return nil, err
		}
		switch key, _ := token.(string); key {
		case n.marked.typeAlias:
			err = n.decoder.Decode(&typeName)
		case n.marked.idAlias:
			err = n.decoder.Decode(&id)
		default:
			err = n.readMember(object, key, n.fieldsOf(at, typeName)[key])
		}
		if err != nil {
			return nil, err
		}
	}
	if _, err := n.decoder.Token(); err != nil || id == "" {
		return object, err
	}
	return n.entities.add(typeName+":"+id, object)
}

func (n *normalizer) readMember(object *jsonValue, key string, at *place) error {
	if at == nil {
		return fmt.Errorf("the query does not select %q", key)
	}
	value, err := n.read(at)
	object.members = append(object.members, jsonMember{key: key, meaning: at.meaning, value: value})
	return err
}

func (n *normalizer) fieldsOf(at *place, typeName string) map[string]*place {
	if at.fields == nil {
		at.fields = make(map[string]map[string]*place)
	}
	if at.fields[typeName] == nil {
		at.fields[typeName] = make(map[string]*place)
		n.collect(at.selections, typeName, at.fields[typeName])
	}
	return at.fields[typeName]
}

func (n *normalizer) collect(selections ast.SelectionSet, typeName string, fields map[string]*place) {
	spread := func(condition string, selections ast.SelectionSet) {
		if condition == typeName || n.shape.members[condition][typeName] {
			n.collect(selections, typeName, fields)
		}
	}
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			spread(cmp.Or(selection.TypeCondition, typeName), selection.SelectionSet)
		case *ast.FragmentSpread:
			spread(n.fragments[selection.Name].TypeCondition, n.fragments[selection.Name].SelectionSet)
		case *ast.Field:
			if fields[selection.Alias] == nil {
				fields[selection.Alias] = &place{meaning: n.meaning(selection), typeName: n.shape.typeOf(typeName, selection.Name)}
			}
			below := fields[selection.Alias]
			below.selections = append(below.selections, selection.SelectionSet...)
		}
	}
}

// meaning is equal for two selections of one field with equal arguments, however they are written.
func (n *normalizer) meaning(field *ast.Field) string {
	var arguments []string
	for _, argument := range field.Arguments {
		value, err := argument.Value.Value(n.variables)
		if err != nil {
			value = argument.Value.String()
		}
		if value != nil {
			arguments = append(arguments, fmt.Sprintf("%s: %q", argument.Name, fmt.Sprint(value)))
		}
	}
	slices.Sort(arguments)
	return fmt.Sprint(field.Name, arguments)
}
