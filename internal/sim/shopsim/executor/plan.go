package executor

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

const maxInputList = 250

// Plan is an operation with its fragments, directives and arguments worked
// out. It must not be run by two goroutines at once.
type Plan struct {
	// Name is the operation's name, if it has one.
	Name     string
	Mutation bool
	roots    []*field
}

type field struct {
	key, name  string
	typ        *ast.Type
	args       Args
	scope      string
	resolve    Resolver
	connection bool
	// An object type fills children; an interface or union fills branches.
	children []*field
	branches map[string][]*field
	leaf     bool
}

// RootFields lists the names, not the aliases, of the top-level fields.
func (p *Plan) RootFields() []string {
	names := make([]string, len(p.roots))
	for i, root := range p.roots {
		names[i] = root.name
	}
	return names
}

// Prepare parses and validates a request and plans the named operation.
func (s *Schema) Prepare(query, operationName string, variables map[string]any) (*Plan, *Error) {
	document, problems := gqlparser.LoadQueryWithRules(s.types, query, nil)
	if len(problems) > 0 {
		return nil, &Error{Message: problems[0].Message}
	}
	operation := document.Operations.ForName(operationName)
	if operation == nil {
		return nil, &Error{Message: "No operation named \"" + operationName + "\""}
	}
	values, err := validator.VariableValues(s.types, operation, variables)
	if err != nil {
		return nil, Errorf("INVALID_VARIABLE", "%v", err)
	}
	plan := &Plan{Name: operation.Name, Mutation: operation.Operation == ast.Mutation}
	root := s.types.Query
	if plan.Mutation {
		root = s.types.Mutation
	}
	builder := planner{schema: s, variables: values}
	plan.roots = builder.fields(root, operation.SelectionSet)
	return plan, builder.problem
}

type planner struct {
	schema    *Schema
	variables map[string]any
	problem   *Error
}

// selected is every mention of one response key, merged.
type selected struct {
	first      *ast.Field
	selections ast.SelectionSet
}

func (p *planner) fields(object *ast.Definition, selections ast.SelectionSet) []*field {
	var fields []*field
	for _, group := range p.collect(object, selections, nil) {
		fields = append(fields, p.field(object, group))
	}
	return fields
}

func (p *planner) collect(object *ast.Definition, selections ast.SelectionSet, groups []selected) []selected {
	for _, selection := range selections {
		switch node := selection.(type) {
		case *ast.Field:
			if p.included(node.Directives) {
				groups = merge(groups, node)
			}
		case *ast.InlineFragment:
			if p.included(node.Directives) && applies(object, node.TypeCondition, p.schema.types) {
				groups = p.collect(object, node.SelectionSet, groups)
			}
		case *ast.FragmentSpread:
			if p.included(node.Directives) && applies(object, node.Definition.TypeCondition, p.schema.types) {
				groups = p.collect(object, node.Definition.SelectionSet, groups)
			}
		}
	}
	return groups
}

func merge(groups []selected, node *ast.Field) []selected {
	at := slices.IndexFunc(groups, func(group selected) bool { return group.first.Alias == node.Alias })
	if at < 0 {
		return append(groups, selected{first: node, selections: node.SelectionSet})
	}
	groups[at].selections = slices.Concat(groups[at].selections, node.SelectionSet)
	return groups
}

func applies(object *ast.Definition, condition string, types *ast.Schema) bool {
	return condition == "" || slices.Contains(types.PossibleTypes[condition], object)
}

func (p *planner) included(directives ast.DirectiveList) bool {
	if skip := directives.ForName("skip"); skip != nil && Args(skip.ArgumentMap(p.variables)).Bool("if") {
		return false
	}
	include := directives.ForName("include")
	return include == nil || Args(include.ArgumentMap(p.variables)).Bool("if")
}

func (p *planner) field(object *ast.Definition, group selected) *field {
	planned := &field{key: group.first.Alias, name: group.first.Name}
	if planned.name == "__typename" {
		var name any = object.Name
		planned.typ, planned.leaf = ast.NonNullNamedType("String", nil), true
		planned.resolve = func(Env, any, Args) any { return name }
		return planned
	}
	definition := object.Fields.ForName(planned.name)
	planned.typ = definition.Type
	planned.args = group.first.ArgumentMap(p.variables)
	planned.resolve = p.schema.resolver(object, planned.name)
	planned.connection = strings.HasSuffix(definition.Type.Name(), "Connection")
	if scope := definition.Directives.ForName("scope"); scope != nil {
		planned.scope = scope.Arguments.ForName("name").Value.Raw
	}
	p.checkListSizes(planned.args)

	switch result := p.schema.types.Types[definition.Type.Name()]; {
	case result.IsLeafType():
		planned.leaf = true
	case result.IsAbstractType():
		planned.branches = map[string][]*field{}
		for _, possible := range p.schema.types.GetPossibleTypes(result) {
			planned.branches[possible.Name] = p.fields(possible, group.selections)
		}
	default:
		planned.children = p.fields(result, group.selections)
	}
	return planned
}

func (p *planner) checkListSizes(args Args) {
	for name := range args {
		if size := len(args.List(name)); size > maxInputList {
			p.problem = Errorf("MAX_INPUT_SIZE_EXCEEDED",
				"The input array size of %d is greater than the maximum allowed of %d.", size, maxInputList)
		}
	}
}

// selections returns the field's children for each type that it can hold.
func (f *field) selections() [][]*field {
	if f.branches == nil {
		return [][]*field{f.children}
	}
	all := make([][]*field, 0, len(f.branches))
	for _, branch := range f.branches {
		all = append(all, branch)
	}
	return all
}

func (f *field) child(name string) *field {
	for _, child := range f.children {
		if child.name == name {
			return child
		}
	}
	return nil
}
