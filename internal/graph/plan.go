package graph

import (
	"crypto/sha256"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
)

// These limits are counted with fragments spread out.
const (
	maxFields  = 20_000
	maxAliases = 1000
	// maxRootLists is low because their sizes show only as each is built, and so a refusal would come late.
	maxRootLists = 50
	// maxValueDepth bounds the nesting of an argument or variable, such as a filter.
	maxValueDepth = 32
)

// plan is what is known of a query text before it runs. It is kept, so a repeated query is measured once.
type plan struct {
	text string
	hash [sha256.Size]byte
	// operations gives the type of each operation by name.
	operations map[string]ast.Operation
	// widths gives the most values that the query selects from one node of a type.
	widths map[string]int
	// abstractWidth is the same for nodes selected through an interface.
	abstractWidth int
	selectsFacets bool
	// innerArguments are those of every field that is not a root field.
	rootArguments, innerArguments argumentSize
	// callsMethods has the kinds from which the query selects a field that a method resolves.
	callsMethods map[*kind]bool
	// marked returns the query with each node's identity selected, for the entities form.
	marked func() (markedQuery, error)
}

func (p *plan) width(graphType string) int { return max(p.widths[graphType], p.abstractWidth, 1) }

// operation returns the type of the operation that a request means, and "" if there is none.
func (p *plan) operation(name string) ast.Operation {
	if name == "" && len(p.operations) == 1 {
		for _, only := range p.operations {
			return only
		}
	}
	return p.operations[name]
}

// planFor refuses a query that breaks the syntax or a limit. The executor checks it against the schema.
func (s *Service) planFor(text string) (*plan, *clientError) {
	if len(text) > int(s.limits.QuerySize) {
		return nil, refusal(codeLimit, "the query is longer than %s (limits.query_size)", s.limits.QuerySize)
	}
	if known, found := s.plans.Get(text); found {
		return known, nil
	}
	if err := checkNesting(text, s.limits.QueryDepth); err != nil {
		return nil, err
	}
	document, err := parser.ParseQuery(&ast.Source{Name: "query", Input: text})
	if err != nil {
		return nil, refusal(codeParseFailed, "syntax error: %s", err)
	}

	p := &plan{
		text:         text,
		hash:         sha256.Sum256([]byte(text)),
		operations:   make(map[string]ast.Operation),
		widths:       make(map[string]int),
		callsMethods: make(map[*kind]bool),
	}
	p.marked = sync.OnceValues(func() (markedQuery, error) { return s.shape.mark(text) })
	m := measurer{plan: p, shape: s.shape, kinds: s.kinds, maxDepth: s.limits.QueryDepth, unspread: fragmentsByName(document)}
	for _, operation := range document.Operations {
		p.operations[operation.Name] = operation.Operation
		m.rootLists = make(map[string]bool)
		m.defaults = defaultsOf(operation)
		m.measure(operation.SelectionSet, rootType(operation), 1)
	}
	if m.err != nil {
		return nil, m.err
	}
	// The text may be kept a second time, marked for the entities form.
	s.plans.Set(text, p, 2*len(text)+queryOverhead)
	return p, nil
}

func rootType(operation *ast.OperationDefinition) string {
	if operation.Operation == ast.Subscription {
		return "Subscription"
	}
	return "Query"
}

func fragmentsByName(document *ast.QueryDocument) map[string]*ast.FragmentDefinition {
	fragments := make(map[string]*ast.FragmentDefinition, len(document.Fragments))
	for _, fragment := range document.Fragments {
		fragments[fragment.Name] = fragment
	}
	return fragments
}

// checkNesting reads the tokens alone, so that no parser recurses into a text made of brackets.
func checkNesting(text string, maxDepth int) *clientError {
	// Inline fragments and introspection nest braces without adding depth.
	const spareBraces = 64
	tokens := lexer.New(&ast.Source{Input: text})
	depth, argumentsAt := 0, -1
	for token, err := tokens.ReadToken(); err == nil && token.Kind != lexer.EOF; token, err = tokens.ReadToken() {
		switch token.Kind {
		case lexer.ParenL:
			if argumentsAt < 0 {
				argumentsAt = depth
			}
		case lexer.ParenR:
			argumentsAt = -1
		case lexer.BraceL, lexer.BracketL:
			depth++
		case lexer.BraceR, lexer.BracketR:
			depth--
		}
		if argumentsAt >= 0 && depth-argumentsAt > maxValueDepth {
			return valueTooDeep()
		}
		if argumentsAt < 0 && depth > maxDepth+spareBraces {
			return queryTooDeep(maxDepth)
		}
	}
	return nil
}

func valueTooDeep() *clientError {
	return refusal(codeLimit, "a filter or other value is nested more than %d levels deep", maxValueDepth)
}

func queryTooDeep(maxDepth int) *clientError {
	return refusal(codeLimit, "the query is nested more than %d levels deep (limits.query_depth)", maxDepth)
}

// nestedTooDeeply is checkNesting for a variable.
func nestedTooDeeply(value any, depth int) bool {
	var children []any
	switch value := value.(type) {
	case []any:
		children = value
	case map[string]any:
		for _, child := range value {
			children = append(children, child)
		}
	default:
		return false
	}
	for _, child := range children {
		if depth >= maxValueDepth || nestedTooDeeply(child, depth+1) {
			return true
		}
	}
	return false
}
