package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/read/refusal"
)

const (
	// A type's lists lead to more types, and so multiply a response at each level.
	maxIntrospectionLists = 2
	// maxSchemas is more than any tool asks for, and each is a walk over every type.
	maxSchemas = 10
)

// measurer walks a query with its fragments spread out, and stops at the first limit.
// It goes by names alone, so that a query is refused before anything is read, the schema included.
type measurer struct {
	plan     *Plan
	maxDepth int
	// unspread has the fragments that are not being walked. Validation refuses a cycle.
	unspread map[string]*ast.FragmentDefinition
	// rootLists has the response keys of the operation's lists and searches.
	rootLists map[string]bool
	// defaults has the default of each of the operation's variables.
	defaults map[string]*ast.Value
	// introspecting exempts a tool's schema query from a depth limit that is meant for data.
	introspecting bool

	fields, aliases, schemas, introspectionLists int
	err                                          *refusal.Error
}

func (m *measurer) measure(selections ast.SelectionSet, depth int) {
	for _, selection := range selections {
		if m.fields++; m.fields > maxFields {
			m.exceed("the query selects more than %d fields once its fragments are spread", maxFields)
		}
		if m.err != nil {
			return
		}
		switch selection := selection.(type) {
		case *ast.Field:
			m.noteConditions(selection.Directives)
			m.measureField(selection, depth)
		case *ast.InlineFragment:
			m.noteConditions(selection.Directives)
			m.measure(selection.SelectionSet, depth)
		case *ast.FragmentSpread:
			m.noteConditions(selection.Directives)
			if fragment := m.unspread[selection.Name]; fragment != nil {
				delete(m.unspread, fragment.Name)
				m.measure(fragment.SelectionSet, depth)
				m.unspread[fragment.Name] = fragment
			}
		}
	}
}

func (m *measurer) measureField(field *ast.Field, depth int) {
	if depth == 1 {
		m.measureRoot(field)
	}
	if depth > m.maxDepth && !m.introspecting {
		m.refuse(queryTooDeep(m.maxDepth))
	}
	if field.Alias != field.Name {
		if len(field.Alias) > maxAliasLength {
			m.exceed("an alias is longer than %d characters", maxAliasLength)
		}
		if m.aliases++; m.aliases > maxAliases {
			m.exceed("the query has more than %d aliases", maxAliases)
		}
	}
	if m.introspecting && slices.Contains([]string{"fields", "inputFields", "enumValues", "interfaces", "possibleTypes"}, field.Name) {
		m.introspectionLists++
		defer func() { m.introspectionLists-- }()
		if m.introspectionLists > maxIntrospectionLists {
			m.exceed("introspection may follow at most %d lists of a type within each other", maxIntrospectionLists)
		}
	}
	m.measureArguments(field, depth)
	m.measure(field.SelectionSet, depth+1)
}

func (m *measurer) measureRoot(field *ast.Field) {
	m.introspecting = field.Name == "__schema" || field.Name == "__type"
	if field.Name == "__schema" && field.Alias != field.Name {
		if m.schemas++; m.schemas > maxSchemas {
			m.exceed("the query has more than %d aliases of __schema", maxSchemas)
		}
	}
	if strings.HasPrefix(field.Name, "all") || strings.HasPrefix(field.Name, "search") {
		if m.rootLists[field.Alias] = true; len(m.rootLists) > maxRootLists {
			m.exceed("the query has more than %d lists and searches, aliases included", maxRootLists)
		}
	}
}

func (m *measurer) noteConditions(directives ast.DirectiveList) {
	for _, directive := range directives {
		for _, argument := range directive.Arguments {
			if name := argument.Value.Raw; argument.Value.Kind == ast.Variable && !slices.Contains(m.plan.conditions, name) {
				m.plan.conditions = append(m.plan.conditions, name)
			}
		}
	}
}

func (m *measurer) exceed(format string, limit int) {
	m.refuse(refusal.New(refusal.Limit, format, limit))
}

func (m *measurer) refuse(err *refusal.Error) { m.err = cmp.Or(m.err, err) }
