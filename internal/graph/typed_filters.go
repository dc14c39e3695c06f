package graph

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// testedField is a field that a filter can test.
type testedField struct {
	modelField
	// path leads to it in the entry's document.
	path []string
}

func (m *contentModel) testedFields() []testedField {
	own := func(id, description, fieldType string) testedField {
		return testedField{modelField{contentdoc.Field{Name: description, Type: fieldType}, id, upperSnakeCase(id)}, []string{id}}
	}
	tested := []testedField{
		own("contentfulId", "Its id in Contentful.", "Symbol"),
		own("createdAt", "When it was first published.", "Date"),
		own("updatedAt", "When it was last published.", "Date"),
		{modelField{Field: contentdoc.Field{Name: "The ids of its tags.", Type: "Symbol", List: true}, name: "contentfulTags"}, []string{"tags"}},
	}
	for _, field := range m.fields {
		if field.Type == "Link" {
			tested = append(tested, testedField{field, []string{"data", field.ID, "sys", "id"}})
		} else if field.kind().filter != "" {
			tested = append(tested, testedField{field, []string{"data", field.ID}})
		}
	}
	return tested
}

func (f testedField) column() query.Field {
	column := query.Document(f.path...)
	if f.List {
		column = query.DocumentItems(f.path...)
	}
	switch f.kind().filter {
	case "DecimalFilter":
		return column.AsNumber()
	case "DateTimeFilter":
		return column.AsInstant()
	default:
		return column
	}
}

func (f testedField) condition(encoded json.RawMessage) (query.Condition, error) {
	var filter interface {
		On(query.Field) query.Condition
	}
	switch f.kind().filter {
	case "DecimalFilter":
		filter = new(decimalFilter)
	case "DateTimeFilter":
		filter = new(dateTimeFilter)
	case "BooleanFilter":
		filter = new(booleanFilter)
	default:
		filter = new(stringFilter)
	}
	err := json.Unmarshal(encoded, filter)
	return filter.On(f.column()), err
}

// typedFilter is any content type's filter. Its values have been checked against that type's own input.
type typedFilter map[string]json.RawMessage

func (m *contentModel) condition(filter typedFilter) (query.Condition, error) {
	var own []query.Condition
	var failure error
	for _, field := range m.testedFields() {
		if encoded, given := filter[field.name]; given {
			condition, err := field.condition(encoded)
			own, failure = append(own, condition), cmp.Or(failure, err)
		}
	}
	var and, or *[]*typedFilter
	var not *typedFilter
	for name, into := range map[string]any{"and": &and, "or": &or, "not": &not} {
		if encoded, given := filter[name]; given {
			failure = cmp.Or(failure, json.Unmarshal(encoded, into))
		}
	}
	combined := query.Combine(own, and, or, not, func(nested *typedFilter) query.Condition {
		condition, err := m.condition(*nested)
		failure = cmp.Or(failure, err)
		return condition
	})
	return combined, failure
}

func (m *contentModel) sortField(name string) query.Field {
	tested := m.testedFields()
	field := tested[slices.IndexFunc(tested, func(field testedField) bool { return field.sortName == name })]
	if field.kind().filter == "StringFilter" {
		return field.column().Folded()
	}
	return field.column()
}

func (*root) AllTypedEntries(ctx context.Context, args struct {
	Source, ContentType string
	Locale              *string
	Filter              *rawJSON
	Sort                *[]sortKey
	window
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		m := r.schema.byContentType[contentTypeKey{args.Source, args.ContentType}]
		var filter typedFilter
		if err := json.Unmarshal(orDefault(args.Filter, rawJSON("{}")), &filter); err != nil {
			return nil, err
		}
		condition, err := m.condition(filter)
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			return nil, invalidArgumentError{refused}
		} else if err != nil {
			return nil, err
		}
		selected, err := r.contentfulList(model.ContentfulEntry, contentfulListArgs{
			contentListArgs: contentListArgs{Source: &args.Source, window: args.window}, ContentType: &args.ContentType, Locale: args.Locale,
		})
		if err != nil {
			return nil, err
		}
		selected.Filter, selected.Sort = query.All(selected.Filter, condition), orders(args.Sort, m.sortField)
		return r.list(selected)
	})
}
