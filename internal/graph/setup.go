package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/store"
)

// setup is what every request needs to know of the store first. It is shared between requests.
type setup struct {
	// profiles describes the sources as this instance sees them, in order of name.
	profiles []model.Profile
	// leftOut names the sources that are stored, but not among the profiles.
	leftOut []string
	schema  *schema

	// excluding has, by source, the countries that hide some product.
	excluding      map[string][]string
	defaultContext *requestContext
	// contexts has a *requestContext for each place that was asked for.
	contexts sync.Map
}

var setupTags = typeTags(model.ProfileType, []string{model.ShopifyExclusion, model.ContentfulContentType, model.ShopifyMetaobjectDefinition})

// loadSetup reads through the view, so a changed source or content model shows at once, on every instance.
func (r *request) loadSetup() (err error) {
	r.setup, err = cache.Memo(r.ctx, r.view, "setup", setupTags, r.engine.readSetup)
	return err
}

func (e *Engine) readSetup(ctx context.Context, db dbgen.DBTX) (s *setup, size int, err error) {
	rows, err := dbgen.New(db).ProfileDocuments(ctx)
	if err != nil {
		return nil, 0, fmt.Errorf("read the sources: %w", err)
	}
	s = &setup{excluding: map[string][]string{}}
	stored := make([]model.Profile, len(rows))
	for i, row := range rows {
		// A damaged profile cannot vouch for its source, and must not take the others down.
		intact := json.Unmarshal(row.Data, &stored[i]) == nil
		stored[i].Name, stored[i].Ready = row.Source, stored[i].Ready && intact
		s.excluding[row.Source] = row.Excluding
		size += len(row.Data)
	}
	for _, profile := range e.serving(stored) {
		if profile.LeftOut {
			s.leftOut = append(s.leftOut, profile.Name)
		} else {
			s.profiles = append(s.profiles, profile)
		}
	}
	s.defaultContext = s.newContext(place{})
	models, err := readModels(ctx, db, s.profiles)
	if err != nil {
		return nil, 0, err
	}
	s.schema, err = e.schemaFor(models)
	return s, size, err
}

func (e *Engine) schemaFor(models contentModels) (s *schema, err error) {
	if models.key == "" {
		return e.base, nil
	}
	s, known := e.schemas.Get(models.key)
	if !known {
		if s, err = newSchema(models); err != nil {
			return nil, err
		}
		// A schema is held three times over, parsed.
		const bytesPerCharacter = 40
		e.schemas.Set(models.key, s, len(s.sdl)*bytesPerCharacter)
	}
	return s, nil
}

// LiveSDL returns the schema with the types of the stored content models.
func LiveSDL(ctx context.Context, db dbgen.DBTX) (string, error) {
	return sdlWith(ctx, db, config.TypeShopify, config.TypeContentful)
}

// MetaobjectSDL returns the schema with the types of the stored metaobject definitions, and without Contentful's.
func MetaobjectSDL(ctx context.Context, db dbgen.DBTX) (string, error) {
	return sdlWith(ctx, db, config.TypeShopify)
}

func sdlWith(ctx context.Context, db dbgen.DBTX, sourceTypes ...string) (string, error) {
	profiles, err := store.Profiles(ctx, db)
	if err != nil {
		return "", err
	}
	models, err := readModels(ctx, db, slices.DeleteFunc(profiles, func(profile model.Profile) bool { return !slices.Contains(sourceTypes, profile.Type) }))
	if err != nil {
		return "", err
	}
	live, err := newSchema(models)
	if err != nil {
		return "", err
	}
	return live.sdl, nil
}
