package graph

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/graph-gophers/graphql-go/ast"
	gqlast "github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

const nodeInterface = "Node"

//go:embed sdl/*.graphql
var sdlFiles embed.FS

// SDL returns the whole schema. Extensions are folded into their types, since some client tools ignore them.
func SDL() (string, error) {
	names, err := fs.Glob(sdlFiles, "sdl/*.graphql")
	if err != nil {
		return "", fmt.Errorf("list the schema's files: %w", err)
	}
	sources := make([]*gqlast.Source, len(names))
	for i, name := range names {
		text, err := sdlFiles.ReadFile(name)
		if err != nil {
			return "", fmt.Errorf("read the schema: %w", err)
		}
		sources[i] = &gqlast.Source{Name: name, Input: string(text)}
	}
	document, err := parser.ParseSchemas(sources...)
	if err != nil {
		return "", fmt.Errorf("parse the schema: %w", err)
	}
	for _, extension := range document.Extensions {
		definition := document.Definitions.ForName(extension.Name)
		if definition == nil {
			return "", fmt.Errorf("%s extends the unknown type %s", extension.Position.Src.Name, extension.Name)
		}
		definition.Fields = append(definition.Fields, extension.Fields...)
		definition.EnumValues = append(definition.EnumValues, extension.EnumValues...)
	}

	blocks := make([]string, len(document.Definitions))
	for i, definition := range document.Definitions {
		var block strings.Builder
		formatter.NewFormatter(&block, formatter.WithIndent("  ")).
			FormatSchemaDocument(&gqlast.SchemaDocument{Definitions: gqlast.DefinitionList{definition}})
		blocks[i] = block.String()
	}
	return strings.Join(blocks, "\n"), nil
}

// schemaShape is what walking a query needs to know of the schema.
type schemaShape struct {
	// fields gives the name of each field's type, by parent type and field.
	fields map[string]map[string]string
	// nodes has the types whose values are nodes, abstract ones included.
	nodes map[string]bool
	// members gives the object types of each interface and union.
	members map[string]map[string]bool
	// rootLists has the root fields that list or search.
	rootLists map[string]bool
}

func shapeOf(schema *ast.Schema) schemaShape {
	shape := schemaShape{
		fields:    make(map[string]map[string]string),
		nodes:     make(map[string]bool),
		members:   make(map[string]map[string]bool),
		rootLists: make(map[string]bool),
	}
	for name, definition := range schema.Types {
		switch definition := definition.(type) {
		case *ast.ObjectTypeDefinition:
			shape.addFields(name, definition.Fields)
		case *ast.InterfaceTypeDefinition:
			shape.addFields(name, definition.Fields)
			shape.addMembers(name, definition.PossibleTypes)
		case *ast.Union:
			shape.addMembers(name, definition.UnionMemberTypes)
		}
	}
	for abstract, members := range shape.members {
		for name := range members {
			if shape.members[nodeInterface][name] {
				shape.nodes[abstract], shape.nodes[name] = true, true
			}
		}
	}
	return shape
}

func (s schemaShape) addFields(parent string, fields ast.FieldsDefinition) {
	s.fields[parent] = make(map[string]string, len(fields))
	for _, field := range fields {
		s.fields[parent][field.Name] = strings.Trim(field.Type.String(), "[]!")
		if parent == "Query" {
			s.rootLists[field.Name] = strings.HasPrefix(field.Type.String(), "[") || strings.HasSuffix(s.fields[parent][field.Name], "SearchResult")
		}
	}
}

func (s schemaShape) addMembers(abstract string, objects []*ast.ObjectTypeDefinition) {
	s.members[abstract] = make(map[string]bool, len(objects))
	for _, object := range objects {
		s.members[abstract][object.Name] = true
	}
}
