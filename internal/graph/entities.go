package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	graphql "github.com/graph-gophers/graphql-go"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/udl-go/udl/internal/read/cache"
)

// markedQuery is a query that also selects the type and id of every node.
type markedQuery struct {
	text string
	// typeAlias and idAlias occur nowhere in the client's own query.
	typeAlias, idAlias string
}

func (s schemaShape) mark(text string) (markedQuery, error) {
	document, err := parser.ParseQuery(&ast.Source{Input: text})
	if err != nil {
		return markedQuery{}, fmt.Errorf("parse the query again: %w", err)
	}
	prefix := "udl_"
	for n := 0; strings.Contains(text, prefix); n++ {
		prefix = fmt.Sprintf("udl%d_", n)
	}
	marked := markedQuery{typeAlias: prefix + "type", idAlias: prefix + "id"}
	identity := ast.SelectionSet{
		&ast.Field{Alias: marked.typeAlias, Name: "__typename"},
		&ast.InlineFragment{TypeCondition: nodeInterface, SelectionSet: ast.SelectionSet{&ast.Field{Alias: marked.idAlias, Name: "id"}}},
	}
	for _, operation := range document.Operations {
		s.addToNodes(operation.SelectionSet, rootType(operation), identity)
	}
	for _, fragment := range document.Fragments {
		s.addToNodes(fragment.SelectionSet, fragment.TypeCondition, identity)
	}
	var formatted strings.Builder
	formatter.NewFormatter(&formatted, formatter.WithIndent("")).FormatQueryDocument(document)
	marked.text = formatted.String()
	return marked, nil
}

// addToNodes puts identity first in every field that selects from a node.
func (s schemaShape) addToNodes(selections ast.SelectionSet, parent string, identity ast.SelectionSet) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			s.addToNodes(selection.SelectionSet, cmp.Or(selection.TypeCondition, parent), identity)
		case *ast.Field:
			child := s.typeOf(parent, selection.Name)
			s.addToNodes(selection.SelectionSet, child, identity)
			if s.nodes[child] && len(selection.SelectionSet) > 0 {
				selection.SelectionSet = slices.Concat(identity, selection.SelectionSet)
			}
		}
	}
}

// answerWithEntities moves each node out of the data and into $entities.
func (s *Service) answerWithEntities(ctx context.Context, at cache.Moment, p *plan, operation string, variables map[string]any) (*answer, error) {
	marked, err := p.marked()
	if err != nil {
		return nil, err
	}
	result, err := s.run(ctx, at, p, func(ctx context.Context) *graphql.Response {
		return s.schema.Exec(ctx, marked.text, operation, variables)
	})
	if err != nil {
		return nil, err
	}
	if len(result.response.Data) == 0 {
		// The positions of the faults must be those in the client's own text.
		if faults := s.schema.ValidateWithVariables(p.text, variables); len(faults) > 0 {
			result.response.Errors = faults
		}
		return encodeAnswer(result, nil)
	}
	var entities []byte
	result.response.Data, entities, err = s.shape.normalize(marked, operation, variables, result.response.Data)
	if err != nil {
		return nil, fmt.Errorf("normalize a response: %w", err)
	}
	return encodeAnswer(result, entities)
}
