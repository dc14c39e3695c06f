package graph

import (
	"cmp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// A type's lists lead to more types, and so multiply a response at each level.
const maxIntrospectionLists = 2

// measurer walks a query with its fragments spread out, and stops at the first limit.
type measurer struct {
	plan     *plan
	shape    schemaShape
	kinds    kinds
	maxDepth int
	// unspread has the fragments that are not being walked. The executor refuses a cycle.
	unspread map[string]*ast.FragmentDefinition
	// rootLists has the response keys of the operation's lists and searches.
	rootLists map[string]bool
	// defaults has the default of each of the operation's variables.
	defaults map[string]*ast.Value

	fields, aliases, introspectionLists int
	err                                 *clientError
}

// measure returns how many values the selections take from one object, not counting those of other nodes.
func (m *measurer) measure(selections ast.SelectionSet, parent string, depth int) int {
	width := 0
	for _, selection := range selections {
		if m.fields++; m.fields > maxFields {
			m.refuse(refusal(codeLimit, "the query selects more than %d fields once its fragments are spread", maxFields))
		}
		if m.err != nil {
			return 0
		}
		switch selection := selection.(type) {
		case *ast.Field:
			width += m.measureField(selection, parent, depth)
		case *ast.InlineFragment:
			width += m.measure(selection.SelectionSet, cmp.Or(selection.TypeCondition, parent), depth)
		case *ast.FragmentSpread:
			if fragment := m.unspread[selection.Name]; fragment != nil {
				delete(m.unspread, fragment.Name)
				width += m.measure(fragment.SelectionSet, fragment.TypeCondition, depth)
				m.unspread[fragment.Name] = fragment
			}
		}
	}
	return width
}

func (m *measurer) measureField(field *ast.Field, parent string, depth int) int {
	if depth > m.maxDepth && !isIntrospection(parent) {
		m.refuse(queryTooDeep(m.maxDepth))
	}
	if field.Alias != field.Name {
		if m.aliases++; m.aliases > maxAliases {
			m.refuse(refusal(codeLimit, "the query has more than %d aliases", maxAliases))
		}
	}
	if depth == 1 && m.shape.rootLists[field.Name] {
		if m.rootLists[field.Alias] = true; len(m.rootLists) > maxRootLists {
			m.refuse(refusal(codeLimit, "the query has more than %d lists and searches, aliases included", maxRootLists))
		}
	}
	if field.Name == "facets" && len(field.Directives) == 0 {
		m.plan.selectsFacets = true
	}
	if parent == "__Type" && field.Name != "ofType" && len(field.SelectionSet) > 0 {
		m.introspectionLists++
		defer func() { m.introspectionLists-- }()
		if m.introspectionLists > maxIntrospectionLists {
			m.refuse(refusal(codeLimit, "introspection may follow at most %d lists of a type within each other", maxIntrospectionLists))
		}
	}

	m.measureArguments(field, depth)
	m.noteMethod(parent, field.Name)
	child := m.shape.typeOf(parent, field.Name)
	width := m.measure(field.SelectionSet, child, depth+1)
	switch {
	case !m.shape.nodes[child]:
		return width + 1
	case m.shape.members[child] != nil:
		m.plan.abstractWidth = max(m.plan.abstractWidth, width)
	default:
		m.plan.widths[child] = max(m.plan.widths[child], width)
	}
	return 1
}

func (m *measurer) refuse(err *clientError) { m.err = cmp.Or(m.err, err) }

// isIntrospection exempts a tool's schema query from a depth limit that is meant for data.
func isIntrospection(typeName string) bool { return strings.HasPrefix(typeName, "__") }

// typeOf returns "" for a field that does not exist.
func (s schemaShape) typeOf(parent, field string) string {
	switch field {
	case "__schema":
		return "__Schema"
	case "__type":
		return "__Type"
	default:
		return s.fields[parent][field]
	}
}
