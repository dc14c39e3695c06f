package graph

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"strings"

	graphql "github.com/graph-gophers/graphql-go"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// graph-gophers converts the arguments of a root field and runs it, on a schema that has the root fields and their
// inputs and nothing below them. They are declared as mutations there, because it runs those on the caller's goroutine.

// root resolves the root fields. Each method hands its outcome to answer.
type root struct {
	// Unused is the one query that a schema must have.
	Unused bool
}

type requestKey struct{}

// answer runs the body of a root field. The projection goes on from the value, so the library is only told that it ran.
func answer(ctx context.Context, resolve func(r *request) (any, error)) bool {
	r, _ := ctx.Value(requestKey{}).(*request)
	r.rootValue, r.rootErr = resolve(r)
	return true
}

func newRoots(base *schema, log *slog.Logger) (*graphql.Schema, error) {
	unused := &ast.FieldDefinition{Name: "unused", Type: ast.NonNullNamedType("Boolean", nil)}
	fields := &ast.Definition{Kind: ast.Object, Name: "Mutation"}
	for _, field := range rootFields(base.document) {
		fields.Fields = append(fields.Fields, &ast.FieldDefinition{Name: field.Name, Arguments: field.Arguments, Type: unused.Type})
	}
	definitions := ast.DefinitionList{{Kind: ast.Object, Name: "Query", Fields: ast.FieldList{unused}}, fields}
	for _, definition := range base.document.Definitions {
		if definition.IsInputType() {
			definitions = append(definitions, definition)
		}
	}
	roots, err := graphql.ParseSchema(format(definitions), &root{}, graphql.UseStringDescriptions(), graphql.UseFieldResolvers(),
		graphql.DisableFieldSelections(), graphql.Logger(panicLog{log}))
	if err != nil {
		return nil, fmt.Errorf("build the root fields: %w", err)
	}
	return roots, nil
}

// rootFields leaves out the introspection fields, which loading a schema adds.
func rootFields(document *ast.SchemaDocument) (fields ast.FieldList) {
	for _, name := range []string{"Query", "Subscription"} {
		for _, field := range document.Definitions.ForName(name).Fields {
			if !strings.HasPrefix(field.Name, "__") {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// invalidArgumentError refuses a request as one that never ran.
type invalidArgumentError struct{ reason *refusal.Error }

func (e invalidArgumentError) Error() string { return e.reason.Message }

// rootResolver runs a method of root. The constants are arguments that a generated field adds to the client's.
func rootResolver(field *ast.FieldDefinition, constants map[string]any) project.Resolver {
	return project.Resolver{
		Bind: func(given map[string]any) (any, error) {
			maps.Copy(given, constants)
			return given, nil
		},
		Resolve: func(run *project.Run, _ project.Object, bound any) (any, error) {
			r := requestOf(run)
			arguments, _ := bound.(map[string]any)
			// The library's context never ends, so that the request's own end is reported once.
			response := r.engine.roots.Exec(context.WithValue(context.Background(), requestKey{}, r), rootCall(field, arguments), "", arguments)
			if len(response.Errors) == 0 {
				return r.rootValue, forClient(r.rootErr)
			}
			if refused, ok := errors.AsType[*refusal.Error](response.Errors[0].Err); ok {
				return nil, invalidArgumentError{refused}
			}
			return nil, fmt.Errorf("run %s: %w", field.Name, response.Errors[0])
		},
	}
}

// rootCall passes each argument as a variable, so that none of a client's text is parsed again.
func rootCall(field *ast.FieldDefinition, arguments map[string]any) string {
	var declared, passed string
	for _, argument := range field.Arguments {
		if arguments[argument.Name] != nil {
			declared += "$" + argument.Name + ":" + argument.Type.String()
			passed += argument.Name + ":$" + argument.Name + " "
		}
	}
	if declared == "" {
		return "mutation{" + field.Name + "}"
	}
	return "mutation(" + declared + "){" + field.Name + "(" + passed + ")}"
}

type panicLog struct{ log *slog.Logger }

func (p panicLog) LogPanic(ctx context.Context, value any) {
	p.log.ErrorContext(ctx, "a root field panicked", "panic", value, "stack", string(debug.Stack()))
}
