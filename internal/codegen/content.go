package codegen

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/push"
	"github.com/udl-go/udl/internal/store"
)

const documentsPerPage = 2000

// Content describes the free-form nodes of a store. The zero value describes none.
type Content struct {
	models []contentModel
	pushed []pushedType
	// sdl is the schema with the types of the content models. The module is made from moduleSDL, which lacks Contentful's,
	// because it describes an entry as the generic fields give it, under the names that those types have in GraphQL.
	sdl, moduleSDL string
	// ready names the sources that have finished a sync.
	ready map[string]bool
}

// Types counts the content types and the pushed types.
func (c Content) Types() (contentful, pushed int) { return len(c.models), len(c.pushed) }

// Covers fails if a Contentful source has yet to sync, since its types would be missing.
func (c Content) Covers(sources config.Sources) error {
	for _, space := range config.SourcesOf[*config.Contentful](sources) {
		if space.Enabled && !c.ready[space.Name] {
			return fmt.Errorf("the content model of source %s is not stored yet; run `udl sync %[1]s` first", space.Name)
		}
	}
	return nil
}

// ReadContent needs only stored nodes, so it works on a follower.
func ReadContent(ctx context.Context, db dbgen.DBTX) (Content, error) {
	profiles, err := store.Profiles(ctx, db)
	if err != nil {
		return Content{}, err
	}
	content := Content{ready: map[string]bool{}}
	locales := map[string][]model.Locale{}
	for _, profile := range profiles {
		content.ready[profile.Name], locales[profile.Name] = profile.Ready, profile.Locales
	}
	if content.models, err = readModels(ctx, db, locales); err != nil {
		return Content{}, err
	}
	if content.sdl, err = graph.LiveSDL(ctx, db); err != nil {
		return Content{}, err
	}
	if content.moduleSDL, err = graph.MetaobjectSDL(ctx, db); err != nil {
		return Content{}, err
	}
	types, err := dbgen.New(db).NodeTypes(ctx)
	if err != nil {
		return Content{}, fmt.Errorf("list the node types: %w", err)
	}
	for _, name := range types {
		if !model.IsPushedType(name) {
			continue
		}
		data, err := readShape(ctx, db, name)
		if err != nil {
			return Content{}, err
		}
		content.pushed = append(content.pushed, pushedType{name: name, data: data})
	}
	return content, nil
}

func readModels(ctx context.Context, db dbgen.DBTX, locales map[string][]model.Locale) ([]contentModel, error) {
	rows, err := dbgen.New(db).ContentModels(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the content model: %w", err)
	}
	models := make([]contentModel, len(rows))
	for i, row := range rows {
		var definition contentdoc.ContentType
		if err := json.Unmarshal(row.Data, &definition); err != nil {
			return nil, fmt.Errorf("decode a content type of %s: %w", row.Source, err)
		}
		models[i] = contentModel{ContentType: definition, source: row.Source, alwaysFallsBack: alwaysFallsBack(locales[row.Source])}
	}
	return models, nil
}

// readShape reads every node of the type, since a sample would miss a rare field.
func readShape(ctx context.Context, db dbgen.DBTX, nodeType string) (*shape, error) {
	data := &shape{}
	page := dbgen.DocumentsOfTypeParams{Type: nodeType, PageSize: documentsPerPage}
	for {
		rows, err := dbgen.New(db).DocumentsOfType(ctx, page)
		if err != nil {
			return nil, fmt.Errorf("read the %s nodes: %w", nodeType, err)
		}
		for _, row := range rows {
			document, err := push.Decode(row.Data)
			if err != nil {
				return nil, fmt.Errorf("decode %s: %w", row.ID, err)
			}
			data.add(document.Data)
			page.After = row.ID
		}
		if len(rows) < documentsPerPage {
			return data, nil
		}
	}
}
