package codegen

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/udl-go/udl/internal/contentful/contentdoc"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/push"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const documentsPerPage = 2000

// Content describes the free-form nodes of a store. The zero value describes none.
type Content struct {
	models []contentModel
	pushed []pushedType
}

// Types counts the content types and the pushed types.
func (c Content) Types() (contentful, pushed int) { return len(c.models), len(c.pushed) }

// ReadContent needs only stored nodes, so it works on a follower.
func ReadContent(ctx context.Context, db dbgen.DBTX) (Content, error) {
	models, err := readModels(ctx, db)
	if err != nil {
		return Content{}, err
	}
	content := Content{models: models}
	types, err := dbgen.New(db).NodeTypes(ctx)
	if err != nil {
		return Content{}, fmt.Errorf("list the node types: %w", err)
	}
	for _, name := range types {
		if !push.IsPushedType(name) {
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

func readModels(ctx context.Context, db dbgen.DBTX) ([]contentModel, error) {
	profiles, err := store.Profiles(ctx, db)
	if err != nil {
		return nil, err
	}
	locales := map[string][]source.Locale{}
	for _, profile := range profiles {
		locales[profile.Name] = profile.Locales
	}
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
