// Package plan reads a query: it parses it, holds it to the limits, validates it and has it compiled, each once.
package plan

import (
	"crypto/sha256"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// These limits are counted with fragments spread out.
const (
	maxFields  = 20_000
	maxAliases = 1000
	// maxAliasLength bounds what is copied for each place where a fragment is spread, and for each object in the response.
	maxAliasLength = 255
	// maxRootLists is low because their sizes show only as each is built, and so a refusal would come late.
	maxRootLists = 50
	// maxValueDepth bounds the nesting of an argument or variable, such as a filter.
	maxValueDepth = 32
)

// Plan is what is known of a query text before it runs, whatever the schema.
type Plan struct {
	Text string
	Hash [sha256.Size]byte
	// Bytes estimates the memory that the plan takes.
	Bytes int

	// document is the one reading of the text. It is measured, validated and run.
	document *ast.QueryDocument
	// innerArguments are those of every field that is not a root field.
	rootArguments, innerArguments argumentSize
	// conditions has the variables that decide a @skip or an @include.
	conditions []string
	// validFor is the digest of the last schema that accepted the document.
	validFor atomic.Pointer[[sha256.Size]byte]
}

// Operation returns the operation that a request means, or nil.
func (p *Plan) Operation(name string) *ast.OperationDefinition {
	return p.document.Operations.ForName(name)
}

// Is reports whether the operation that a request means is of this kind.
func (p *Plan) Is(name string, kind ast.Operation) bool {
	operation := p.Operation(name)
	return operation != nil && operation.Operation == kind
}

// Planner remembers plans and compiled operations. It is safe for concurrent use.
type Planner struct {
	limits   config.Limits
	plans    *bounded.Cache[string, *Plan]
	compiled *bounded.Cache[compiledKey, *project.Operation]
}

// NewPlanner returns a planner within the limits.
func NewPlanner(limits config.Limits) *Planner {
	const keptBytes = 32 << 20
	return &Planner{limits: limits, plans: bounded.New[string, *Plan](keptBytes), compiled: bounded.New[compiledKey, *project.Operation](keptBytes)}
}

// Plan refuses a query that breaks the syntax or a limit. Prepare checks it against the schema.
func (pl *Planner) Plan(text string) (*Plan, *refusal.Error) {
	if len(text) > int(pl.limits.QuerySize) {
		return nil, refusal.New(refusal.Limit, "the query is longer than %s (limits.query_size)", pl.limits.QuerySize)
	}
	if known, found := pl.plans.Get(text); found {
		return known, nil
	}
	tokens, refused := checkTokens(text, pl.limits.QueryDepth)
	if refused != nil {
		return nil, refused
	}
	document, err := parser.ParseQuery(&ast.Source{Name: "query", Input: text})
	if err != nil {
		return nil, refusal.New(refusal.ParseFailed, "syntax error: %s", err)
	}

	const planBytes, tokenBytes = 1024, 200
	p := &Plan{Text: text, Hash: sha256.Sum256([]byte(text)), Bytes: planBytes + len(text) + tokens*tokenBytes, document: document}
	p.rootArguments.objectBytes = rootObjectBytes
	m := measurer{plan: p, maxDepth: pl.limits.QueryDepth, unspread: fragmentsByName(document)}
	for _, operation := range document.Operations {
		m.rootLists = make(map[string]bool)
		m.defaults = defaultsOf(operation)
		m.measure(operation.SelectionSet, 1)
	}
	if m.err != nil {
		return nil, m.err
	}
	pl.plans.Set(text, p, p.Bytes)
	return p, nil
}

func fragmentsByName(document *ast.QueryDocument) map[string]*ast.FragmentDefinition {
	fragments := make(map[string]*ast.FragmentDefinition, len(document.Fragments))
	for _, fragment := range document.Fragments {
		fragments[fragment.Name] = fragment
	}
	return fragments
}
