package plan

import (
	"encoding/json"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/read/refusal"
)

const (
	// An argument is converted at each place where it applies. So a long
	// list in a variable or a fragment, used often, makes a small request a huge one.
	maxRootArgumentBytes = 4 << 20
	// An argument below the root may be read for every object.
	maxInnerArgumentBytes = 64 << 10
	// valueBytes is what each value counts for besides its text.
	valueBytes = 8
	// rootObjectBytes is what an input object of a root field counts for: it becomes a struct with every field of its type.
	rootObjectBytes = 400
)

// argumentSize is the size of some fields' arguments, with fragments spread.
type argumentSize struct {
	// objectBytes is what each input object counts for besides.
	objectBytes  int
	written      int
	variableUses map[string]int
}

// add counts a value. defaults has the default of each variable that has one.
func (a *argumentSize) add(value *ast.Value, defaults map[string]*ast.Value) {
	a.written += valueBytes + len(value.Raw)
	if value.Kind == ast.ObjectValue {
		a.written += a.objectBytes
	}
	for _, child := range value.Children {
		a.add(child.Value, defaults)
	}
	if value.Kind != ast.Variable {
		return
	}
	if a.variableUses == nil {
		a.variableUses = make(map[string]int)
	}
	a.variableUses[value.Raw]++
	if fallback := defaults[value.Raw]; fallback != nil && a.written <= maxRootArgumentBytes {
		a.add(fallback, nil)
	}
}

func (a *argumentSize) with(variables map[string]any) int {
	size := a.written
	for name, value := range variables {
		if uses := a.variableUses[name]; uses > 0 {
			size += uses * a.weigh(value)
		}
	}
	return size
}

func defaultsOf(operation *ast.OperationDefinition) map[string]*ast.Value {
	defaults := make(map[string]*ast.Value)
	for _, variable := range operation.VariableDefinitions {
		defaults[variable.Variable] = variable.DefaultValue
	}
	return defaults
}

func (m *measurer) measureArguments(field *ast.Field, depth int) {
	size := &m.plan.rootArguments
	if depth > 1 {
		size = &m.plan.innerArguments
	}
	for _, argument := range field.Arguments {
		size.add(argument.Value, m.defaults)
	}
	m.refuse(m.plan.checkArguments(nil))
}

// checkArguments adds a request's variables to what the query's text holds.
func (p *Plan) checkArguments(variables map[string]any) *refusal.Error {
	const counted = "with each use of a variable or fragment counted"
	switch {
	case p.rootArguments.with(variables) > maxRootArgumentBytes:
		return refusal.New(refusal.Limit, "the arguments of root fields take more than %d MB, %s", maxRootArgumentBytes>>20, counted)
	case p.innerArguments.with(variables) > maxInnerArgumentBytes:
		return refusal.New(refusal.Limit, "the arguments below the root fields take more than %d KB, %s", maxInnerArgumentBytes>>10, counted)
	default:
		return nil
	}
}

func (a *argumentSize) weigh(value any) int {
	size := valueBytes
	switch value := value.(type) {
	case string:
		size += len(value)
	case json.Number:
		size += len(value)
	case []any:
		for _, item := range value {
			size += a.weigh(item)
		}
	case map[string]any:
		size += a.objectBytes
		for name, member := range value {
			size += len(name) + a.weigh(member)
		}
	}
	return size
}
