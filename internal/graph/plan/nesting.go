package plan

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/udl-go/udl/internal/read/refusal"
)

// checkTokens counts the tokens. It runs first, so that no parser recurses into a text made of brackets.
func checkTokens(text string, maxDepth int) (count int, refused *refusal.Error) {
	// Inline fragments and introspection nest braces without adding depth.
	const spareBraces = 64
	tokens := lexer.New(&ast.Source{Input: text})
	characters, depth, argumentsAt := []rune(text), 0, -1
	for token, err := tokens.ReadToken(); err == nil && token.Kind != lexer.EOF; token, err = tokens.ReadToken() {
		count++
		switch token.Kind {
		case lexer.BlockString:
			// This lexer takes further quotes into the string, where the specification starts another.
			if end := token.Pos.End; end < len(characters) && characters[end] == '"' {
				return 0, refusal.New(refusal.ParseFailed, "syntax error: the block string in line %d ends in more than three quotes", token.Pos.Line)
			}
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
			return 0, valueTooDeep()
		}
		if argumentsAt < 0 && depth > maxDepth+spareBraces {
			return 0, queryTooDeep(maxDepth)
		}
	}
	return count, nil
}

func valueTooDeep() *refusal.Error {
	return refusal.New(refusal.Limit, "a filter or other value is nested more than %d levels deep", maxValueDepth)
}

func queryTooDeep(maxDepth int) *refusal.Error {
	return refusal.New(refusal.Limit, "the query is nested more than %d levels deep (limits.query_depth)", maxDepth)
}

// nestedTooDeeply is checkTokens for a variable.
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
