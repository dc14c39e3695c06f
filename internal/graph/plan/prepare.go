package plan

import (
	"crypto/sha256"
	"errors"
	"slices"
	"strconv"
	"strings"

	graphql "github.com/graph-gophers/graphql-go"
	gqlerrors "github.com/graph-gophers/graphql-go/errors"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// variableRule is the validator's name for a variable that does not fit its type.
const variableRule = "VariablesOfCorrectType"

// Schema is one version of the schema, which follows the content models.
type Schema struct {
	*project.Schema
	// Public is what clients see. It has no resolvers: it validates queries and describes itself.
	Public *graphql.Schema
	Digest [sha256.Size]byte
}

type compiledKey struct {
	schema, query [sha256.Size]byte
	operation     string
	// conditions has a letter for each variable of a @skip or an @include.
	conditions string
}

// Prepare validates and compiles the operation that a request means, each once for a schema, and checks its variables.
// It returns either the operation or why the request cannot run.
func (pl *Planner) Prepare(schema *Schema, p *Plan, name string, variables map[string]any) (*project.Operation, []*gqlerrors.QueryError) {
	if validFor := p.validFor.Load(); validFor == nil || *validFor != schema.Digest {
		if faults := schema.Public.Validate(p.reprint(schema.AST)); len(faults) > 0 {
			return nil, p.explain(schema, name, variables, faults...)
		}
		p.validFor.Store(new(schema.Digest))
	}
	operation := p.Operation(name)
	switch {
	case operation == nil && name == "":
		return nil, []*gqlerrors.QueryError{gqlerrors.Errorf("more than one operation in query document and no operation name given")}
	case operation == nil:
		return nil, []*gqlerrors.QueryError{gqlerrors.Errorf("no operation with name %q", name)}
	case operation.Operation == ast.Mutation:
		return nil, []*gqlerrors.QueryError{gqlerrors.Errorf("no mutations are offered by the schema")}
	}
	for _, declared := range operation.VariableDefinitions {
		if _, fits := schema.Coerce(variables[declared.Variable], declared.Type); !fits {
			misfit := refusal.New(refusal.BadInput, "the variable $%s must be of type %s", declared.Variable, declared.Type)
			return nil, p.explain(schema, name, variables, misfit.QueryError())
		}
	}

	key := compiledKey{schema.Digest, p.Hash, name, p.conditionsIn(variables)}
	compiled, known := pl.compiled.Get(key)
	if !known {
		var err error
		if compiled, err = schema.Compile(operation, p.document.Fragments, variables); err != nil {
			refused, ok := errors.AsType[*refusal.Error](err)
			if !ok {
				refused = refusal.New(refusal.BadInput, "%s", err)
			}
			return nil, []*gqlerrors.QueryError{refused.QueryError()}
		}
		// The operation keeps the parsed query alive.
		pl.compiled.Set(key, compiled, compiled.Bytes()+p.Bytes)
	}
	return compiled, nil
}

func (p *Plan) conditionsIn(variables map[string]any) string {
	letters := make([]byte, len(p.conditions))
	for i, name := range p.conditions {
		if condition, given := variables[name].(bool); given {
			letters[i] = strconv.FormatBool(condition)[0]
		}
	}
	return string(letters)
}

// reprint gives the validator, which has a parser of its own, exactly the document that was measured and will run.
// Each required variable gets a default, so that the verdict holds for every request.
func (p *Plan) reprint(schema *ast.Schema) string {
	document := ast.QueryDocument{Fragments: p.document.Fragments}
	for _, original := range p.document.Operations {
		operation := *original
		operation.VariableDefinitions = slices.Clone(original.VariableDefinitions)
		for i, declared := range original.VariableDefinitions {
			if declared.Type.NonNull && declared.DefaultValue == nil {
				withDefault := *declared
				withDefault.DefaultValue, operation.VariableDefinitions[i] = sample(schema, declared.Type), &withDefault
			}
		}
		document.Operations = append(document.Operations, &operation)
	}
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithIndent("")).FormatQueryDocument(&document)
	return text.String()
}

// sample returns some value of an input type.
func sample(schema *ast.Schema, t *ast.Type) *ast.Value {
	definition := schema.Types[t.NamedType]
	switch {
	case definition == nil:
		return &ast.Value{Kind: ast.ListValue}
	case definition.Kind == ast.Enum:
		return &ast.Value{Kind: ast.EnumValue, Raw: definition.EnumValues[0].Name}
	case definition.Kind == ast.InputObject:
		object := &ast.Value{Kind: ast.ObjectValue}
		for _, member := range definition.Fields {
			if member.Type.NonNull {
				object.Children = append(object.Children, &ast.ChildValue{Name: member.Name, Value: sample(schema, member.Type)})
			}
		}
		return object
	case t.NamedType == "Int" || t.NamedType == "Float":
		return &ast.Value{Kind: ast.IntValue, Raw: "0"}
	case t.NamedType == "Boolean":
		return &ast.Value{Kind: ast.BooleanValue, Raw: "false"}
	default:
		return &ast.Value{Kind: ast.StringValue}
	}
}

// explain words a refusal with the positions in the client's own text, if the validator finds the fault there too.
func (p *Plan) explain(schema *Schema, name string, variables map[string]any, found ...*gqlerrors.QueryError) []*gqlerrors.QueryError {
	operation := p.Operation(name)
	faults := slices.DeleteFunc(schema.Public.ValidateWithVariables(p.Text, variables), func(fault *gqlerrors.QueryError) bool {
		// The validator also misses the variables of the operations that are not to run.
		return fault.Rule == variableRule && !p.declaresAt(operation, fault.Locations[0])
	})
	if len(faults) == 0 {
		return found
	}
	return faults
}

func (p *Plan) declaresAt(operation *ast.OperationDefinition, at gqlerrors.Location) bool {
	return operation != nil && (len(p.document.Operations) == 1 || slices.ContainsFunc(operation.VariableDefinitions,
		func(declared *ast.VariableDefinition) bool {
			return declared.Position.Line == at.Line && declared.Position.Column == at.Column
		}))
}
