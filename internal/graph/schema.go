package graph

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	graphql "github.com/graph-gophers/graphql-go"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/udl-go/udl/internal/graph/plan"
	"github.com/udl-go/udl/internal/read/project"
)

//go:embed sdl/*.graphql
var sdlFiles embed.FS

// schema is the files under sdl/, with the types of some content models.
type schema struct {
	plan.Schema
	// document has the private fields too.
	document      *ast.SchemaDocument
	sdl           string
	models        contentModels
	byContentType map[contentTypeKey]*contentModel
	// byMetaobjectType has each definition under its type.
	byMetaobjectType map[contentTypeKey]*metaobjectModel
}

// SDL returns the schema of a store without content models.
func SDL() (string, error) {
	base, err := newSchema(contentModels{})
	if err != nil {
		return "", err
	}
	return base.sdl, nil
}

func newSchema(models contentModels) (*schema, error) {
	document, err := readSDL()
	if err != nil {
		return nil, err
	}
	fields := resolvers()
	for _, field := range rootFields(document) {
		parent := "Query."
		if document.Definitions.ForName("Subscription").Fields.ForName(field.Name) != nil {
			parent = "Subscription."
		}
		fields[parent+field.Name] = rootResolver(field, nil)
	}
	s := &schema{document: document, models: models}
	if err := errors.Join(s.addModels(fields), s.addMetaobjectModels(fields)); err != nil {
		return nil, err
	}

	directives := formatDocument(&ast.SchemaDocument{Directives: document.Directives}) + "\n"
	whole := directives + format(document.Definitions)
	described, err := gqlparser.LoadSchema(&ast.Source{Name: "schema", Input: project.Directives + whole})
	if err != nil {
		return nil, fmt.Errorf("load the schema: %w", err)
	}
	if s.Schema.Schema, err = project.NewSchema(project.Definition{AST: described, Resolvers: fields, Refine: s.modelledType}); err != nil {
		return nil, err
	}
	s.sdl, s.Digest = directives+format(public(document.Definitions)), sha256.Sum256([]byte(whole+models.key))
	if s.Public, err = graphql.ParseSchema(s.sdl, nil, graphql.UseStringDescriptions()); err != nil {
		return nil, fmt.Errorf("build the public schema: %w", err)
	}
	return s, nil
}

func readSDL() (*ast.SchemaDocument, error) {
	names, err := fs.Glob(sdlFiles, "sdl/*.graphql")
	if err != nil {
		return nil, fmt.Errorf("list the schema's files: %w", err)
	}
	document := &ast.SchemaDocument{}
	var sources []*ast.Source
	for _, name := range names {
		text, err := sdlFiles.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("read the schema: %w", err)
		}
		sources = append(sources, &ast.Source{Name: name, Input: string(text)})
	}
	return document, extend(document, sources...)
}

// extend adds definitions. It folds extensions into their types, since some client tools ignore them.
func extend(document *ast.SchemaDocument, sources ...*ast.Source) error {
	added, err := parser.ParseSchemas(sources...)
	if err != nil {
		return fmt.Errorf("parse the schema: %w", err)
	}
	document.Definitions = append(document.Definitions, added.Definitions...)
	document.Directives = append(document.Directives, added.Directives...)
	for _, extension := range added.Extensions {
		definition := document.Definitions.ForName(extension.Name)
		if definition == nil {
			return fmt.Errorf("%s extends the unknown type %s", extension.Position.Src.Name, extension.Name)
		}
		definition.Fields = append(definition.Fields, extension.Fields...)
		definition.EnumValues = append(definition.EnumValues, extension.EnumValues...)
	}
	return nil
}

// public leaves out the private fields, and the marks on the others.
func public(definitions ast.DefinitionList) ast.DefinitionList {
	shown := slices.Clone(definitions)
	for i, definition := range definitions {
		shown[i] = new(*definition)
		shown[i].Fields = nil
		for _, field := range definition.Fields {
			if field.Directives.ForName("private") == nil {
				unmarked := *field
				unmarked.Directives = nil
				shown[i].Fields = append(shown[i].Fields, &unmarked)
			}
		}
	}
	return shown
}

func format(definitions ast.DefinitionList) string {
	blocks := make([]string, len(definitions))
	for i, definition := range definitions {
		blocks[i] = formatDocument(&ast.SchemaDocument{Definitions: ast.DefinitionList{definition}})
	}
	return strings.Join(blocks, "\n")
}

func formatDocument(document *ast.SchemaDocument) string {
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithIndent("  ")).FormatSchemaDocument(document)
	return text.String()
}
