package graph

import (
	"github.com/graph-gophers/graphql-go/introspection"

	"github.com/udl-go/udl/internal/read/project"
)

// The library describes the schema, and the projection writes that description within the same limits as any response.
// Fields without arguments are the methods of the library's values.

type deprecatedToo = *struct{ IncludeDeprecated bool }

func described[P, T any](list func(parent P, args deprecatedToo) T) project.Resolver {
	return on(func(_ *request, parent P, args struct{ IncludeDeprecated bool }) (any, error) {
		return list(parent, &args), nil
	})
}

func introspectionFields() resolverTable {
	return resolverTable{
		"Query.__schema": computed(func(r *request, _ project.Object, _ noArgs) (any, error) { return r.schema.Public.Inspect(), nil }),
		"Query.__type": computed(func(r *request, _ project.Object, args struct{ Name string }) (found any, err error) {
			if definition, exists := r.schema.Public.AST().Types[args.Name]; exists {
				found = introspection.WrapType(definition)
			}
			return found, nil
		}),
		"__Type.fields":      described((*introspection.Type).Fields),
		"__Type.enumValues":  described((*introspection.Type).EnumValues),
		"__Type.inputFields": described((*introspection.Type).InputFields),
		"__Field.args":       described((*introspection.Field).Args),
		"__Directive.args":   described((*introspection.Directive).Args),
	}
}
