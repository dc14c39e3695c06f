package graph

import (
	"encoding/json"

	"github.com/vektah/gqlparser/v2/ast"
)

// The executor converts an argument at each place where it applies. So a long
// list in a variable or a fragment, used often, makes a small request a huge one.
const (
	maxArgumentBytes = 4 * megabyte
	// valueBytes is what each value counts for besides its text.
	valueBytes = 8
)

func argumentsTooLarge() *clientError {
	return refusal(codeLimit, "the arguments take more than %d MB, with each use of a variable or fragment counted", maxArgumentBytes/megabyte)
}

// noteDefaults weighs the defaults of an operation's variables.
func (m *measurer) noteDefaults(operation *ast.OperationDefinition) {
	m.defaults = make(map[string]int)
	for _, variable := range operation.VariableDefinitions {
		if variable.DefaultValue != nil {
			m.defaults[variable.Variable] += m.weigh(variable.DefaultValue)
		}
	}
}

func (m *measurer) measureArguments(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		m.plan.argumentBytes += m.weigh(argument.Value)
	}
	if m.plan.argumentBytes > maxArgumentBytes {
		m.refuse(argumentsTooLarge())
	}
}

// weigh returns the size of a written value, and counts the variables that it uses.
func (m *measurer) weigh(value *ast.Value) int {
	if value.Kind == ast.Variable {
		m.plan.variableUses[value.Raw]++
		return valueBytes + m.defaults[value.Raw]
	}
	size := valueBytes + len(value.Raw)
	for _, child := range value.Children {
		size += m.weigh(child.Value)
	}
	return size
}

// checkArguments adds a request's variables to what the query's text holds.
func (p *plan) checkArguments(variables map[string]any) *clientError {
	size := p.argumentBytes
	for name, value := range variables {
		size += p.variableUses[name] * weighVariable(value)
	}
	if size > maxArgumentBytes {
		return argumentsTooLarge()
	}
	return nil
}

func weighVariable(value any) int {
	size := valueBytes
	switch value := value.(type) {
	case string:
		size += len(value)
	case json.Number:
		size += len(value)
	case []any:
		for _, item := range value {
			size += weighVariable(item)
		}
	case map[string]any:
		for name, member := range value {
			size += len(name) + weighVariable(member)
		}
	}
	return size
}
