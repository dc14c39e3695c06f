// Package search evaluates Shopify's search syntax, traps included: nothing is
// ever a syntax error, a filter on an unknown field matches everything, and a
// timestamp outside quotes loses its time of day.
package search

import (
	"regexp"
	"strings"
)

// Fields are the filters of one list. The key "" serves terms with no field.
type Fields[T any] map[string]Field[T]

// Field turns one term into a test.
type Field[T any] func(Term) func(T) bool

// Term is one comparison, such as updated_at:>='2026-01-02T03:04:05Z'.
type Term struct {
	// Comparator is "", ">", ">=", "<" or "<=".
	Comparator string
	Value      string
	Quoted     bool
}

// Query is a compiled search string.
type Query[T any] struct {
	Matches func(T) bool
	// UnknownFields were ignored.
	UnknownFields []string
}

const quotedText = `'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"`

var (
	tokenPattern  = regexp.MustCompile(`[()]|-|(?:[\w.]+:(?:[<>]=?)?)?(?:` + quotedText + `|[^\s()]+)`)
	termPattern   = regexp.MustCompile(`(?s)^(?:([\w.]+):([<>]=?)?)?(?:(` + quotedText + `)|(.*))$`)
	escapePattern = regexp.MustCompile(`\\(.)`)
)

// Compile reads a search string. As at Shopify, OR binds tighter than AND.
func Compile[T any](text string, fields Fields[T]) Query[T] {
	p := parser[T]{tokens: tokenPattern.FindAllString(text, -1), fields: fields}
	matches := p.conjunction(false)
	return Query[T]{Matches: matches, UnknownFields: p.unknown}
}

type parser[T any] struct {
	tokens  []string
	fields  Fields[T]
	unknown []string
}

func (p *parser[T]) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser[T]) conjunction(bracketed bool) func(T) bool {
	var tests []func(T) bool
	for len(p.tokens) > 0 {
		if p.accept(")") {
			if bracketed {
				break
			}
		} else if !p.accept("AND") {
			tests = append(tests, p.disjunction())
		}
	}
	return func(item T) bool {
		for _, test := range tests {
			if !test(item) {
				return false
			}
		}
		return true
	}
}

func (p *parser[T]) disjunction() func(T) bool {
	left := p.operand()
	if !p.accept("OR") || len(p.tokens) == 0 {
		return left
	}
	right := p.disjunction()
	return func(item T) bool { return left(item) || right(item) }
}

func (p *parser[T]) operand() func(T) bool {
	switch {
	case p.accept("("):
		return p.conjunction(true)
	case len(p.tokens) > 1 && (p.accept("-") || p.accept("NOT")):
		negated := p.operand()
		return func(item T) bool { return !negated(item) }
	}
	parts := termPattern.FindStringSubmatch(p.tokens[0])
	p.tokens = p.tokens[1:]
	name, term := parts[1], Term{Comparator: parts[2], Value: parts[4]}
	if quoted := parts[3]; quoted != "" {
		term.Value, term.Quoted = escapePattern.ReplaceAllString(quoted[1:len(quoted)-1], "$1"), true
	}
	field, known := p.fields[strings.ToLower(name)]
	if !known {
		p.unknown = append(p.unknown, name)
		return func(T) bool { return true }
	}
	return field(term)
}
