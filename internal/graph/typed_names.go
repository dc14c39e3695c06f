package graph

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
)

// contentModels is the content types of every Contentful source and the metaobject definitions of every shop, oldest first.
type contentModels struct {
	types       []*contentModel
	metaobjects []*metaobjectModel
	// key is equal for models that give the same schema, and empty if there are none.
	key string
}

type contentModel struct {
	contentdoc.ContentType
	Source string
	// Linked means that the source's link setting joins this type to products.
	Linked bool

	// name is that of the GraphQL type, and fields are the content type's under their GraphQL names.
	name   string
	fields []modelField
}

type modelField struct {
	contentdoc.Field
	name string
	// sortName is the value in the type's SortField enum, and empty for a field that nothing can be sorted by.
	sortName string
}

func readModels(ctx context.Context, db dbgen.DBTX, profiles []model.Profile) (models contentModels, err error) {
	if models.types, err = readContentTypes(ctx, db, profiles); err != nil {
		return models, err
	}
	if models.metaobjects, err = readMetaobjectModels(ctx, db, profiles); err != nil || len(models.types)+len(models.metaobjects) == 0 {
		return models, err
	}
	key, err := json.Marshal([]any{models.types, models.metaobjects})
	models.key = string(key)
	return models, err
}

func readContentTypes(ctx context.Context, db dbgen.DBTX, profiles []model.Profile) ([]*contentModel, error) {
	spaces := map[string]model.Profile{}
	for _, profile := range profiles {
		if profile.Type == config.TypeContentful {
			spaces[profile.Name] = profile
		}
	}
	if len(spaces) == 0 {
		return nil, nil
	}
	rows, err := dbgen.New(db).ContentModels(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the content models: %w", err)
	}
	var types []*contentModel
	for _, row := range rows {
		described := &contentModel{Source: row.Source}
		// A content type that was damaged by hand has no GraphQL type until a sync repairs it.
		if space, served := spaces[row.Source]; served && json.Unmarshal(row.Data, &described.ContentType) == nil {
			_, described.Linked = space.Links[described.ContentfulID]
			types = append(types, described)
		}
	}
	// Names are claimed in this order, so a new content type never renames an existing one.
	slices.SortStableFunc(types, func(a, b *contentModel) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	return types, nil
}

// names is a set of names that are taken.
type names map[string]bool

// claim adds the suffix to a name until all that derive from it are free, and takes those.
func (taken names) claim(name, suffix string, derive ...func(string) []string) string {
	for ; ; name += suffix {
		wanted := []string{name}
		for _, more := range derive {
			wanted = append(wanted, more(name)...)
		}
		if !slices.ContainsFunc(wanted, func(name string) bool { return taken[name] }) {
			for _, each := range wanted {
				taken[each] = true
			}
			return name
		}
	}
}

// takenNames returns the names of the schema's types and root fields.
func (s *schema) takenNames() names {
	taken := names{}
	for _, definition := range s.document.Definitions {
		taken[definition.Name] = true
	}
	for _, field := range rootFields(s.document) {
		taken[field.Name] = true
	}
	return taken
}

// claimType also takes the names of a generated type's inputs and root fields.
func (taken names) claimType(name string) string {
	return taken.claim(name, "Model", func(name string) []string {
		return []string{name + "Filter", name + "Sort", name + "SortField", lowerFirst(name), "all" + name}
	})
}

// claimFieldNames returns a GraphQL name for each of a model's ids. One that is free keeps its own, wherever it stands in the model.
func claimFieldNames(ids, reserved []string) []string {
	taken := names{"and": true, "or": true, "not": true}
	for _, name := range reserved {
		taken[name] = true
	}
	claimed := make([]string, len(ids))
	for _, keepsItsID := range []bool{true, false} {
		for i, id := range ids {
			if claimed[i] == "" && (!keepsItsID || graphName.MatchString(id) && !taken[id]) {
				claimed[i] = taken.claim(fieldName(id), "Field")
			}
		}
	}
	return claimed
}

const typePrefix = "Contentful"

func (m *contentModel) claimNames(taken names) {
	m.name = taken.claimType(typePrefix + pascalCase(m.ContentfulID))
	ids := make([]string, len(m.Fields))
	for i, field := range m.Fields {
		ids[i] = field.ID
	}
	sortNames := names{"CONTENTFUL_ID": true, "CREATED_AT": true, "UPDATED_AT": true}
	m.fields = make([]modelField, len(m.Fields))
	for i, name := range claimFieldNames(ids, entryFields) {
		if m.fields[i] = (modelField{Field: m.Fields[i], name: name}); m.fields[i].sortable() {
			m.fields[i].sortName = sortNames.claim(upperSnakeCase(name), "_FIELD")
		}
	}
}

var (
	graphName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	word      = regexp.MustCompile(`[A-Za-z0-9]+`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

func pascalCase(id string) (name string) {
	for _, part := range word.FindAllString(id, -1) {
		name += strings.ToUpper(part[:1]) + part[1:]
	}
	return name
}

func lowerFirst(name string) string {
	return strings.ToLower(name[:min(1, len(name))]) + name[min(1, len(name)):]
}

func upperSnakeCase(name string) string {
	return strings.ToUpper(wordStart.ReplaceAllString(name, "${1}_$2"))
}

// fieldName keeps an id that is a GraphQL name. Of any other it makes one.
func fieldName(id string) string {
	for _, name := range []string{id, lowerFirst(pascalCase(id))} {
		if graphName.MatchString(name) {
			return name
		}
	}
	return "_" + pascalCase(id)
}
