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

// contentModels is the content types of every Contentful source, oldest first.
type contentModels struct {
	types []*contentModel
	// key is equal for models that give the same schema.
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

func readModels(ctx context.Context, db dbgen.DBTX, profiles []model.Profile) (contentModels, error) {
	spaces := map[string]model.Profile{}
	for _, profile := range profiles {
		if profile.Type == config.TypeContentful {
			spaces[profile.Name] = profile
		}
	}
	if len(spaces) == 0 {
		return contentModels{}, nil
	}
	rows, err := dbgen.New(db).ContentModels(ctx)
	if err != nil {
		return contentModels{}, fmt.Errorf("read the content models: %w", err)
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
	key, err := json.Marshal(types)
	return contentModels{types: types, key: string(key)}, err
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

const typePrefix = "Contentful"

func (m *contentModel) claimNames(taken names) {
	m.name = taken.claim(typePrefix+pascalCase(m.ContentfulID), "Model", func(name string) []string {
		return []string{name + "Filter", name + "Sort", name + "SortField", lowerFirst(name), "all" + name}
	})

	fieldNames := names{"and": true, "or": true, "not": true}
	sortNames := names{"CONTENTFUL_ID": true, "CREATED_AT": true, "UPDATED_AT": true}
	for _, name := range entryFields {
		fieldNames[name] = true
	}
	m.fields = make([]modelField, len(m.Fields))
	// A field whose own id is free keeps it, wherever it stands in the model.
	for _, keepsItsID := range []bool{true, false} {
		for i, field := range m.Fields {
			if m.fields[i].name == "" && (!keepsItsID || graphName.MatchString(field.ID) && !fieldNames[field.ID]) {
				m.fields[i] = modelField{Field: field, name: fieldNames.claim(fieldName(field.ID), "Field")}
				if m.fields[i].sortable() {
					m.fields[i].sortName = sortNames.claim(upperSnakeCase(m.fields[i].name), "_FIELD")
				}
			}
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
