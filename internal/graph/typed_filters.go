package graph

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// testedField is a field of a generated type that a filter can test.
type testedField struct {
	// sortName is the value in the type's SortField enum, and empty for a field that nothing can be sorted by.
	name, sortName, description string
	// filter is the input type that tests it.
	filter string
	// value is its text.
	value query.Field
}

type testedFields []testedField

func (m *contentModel) testedFields() testedFields {
	own := func(id, description, filter string) testedField {
		return testedField{id, upperSnakeCase(id), description, filter, query.Document(id)}
	}
	tested := testedFields{
		own("contentfulId", "Its id in Contentful.", "StringFilter"),
		own("createdAt", "When it was first published.", "DateTimeFilter"),
		own("updatedAt", "When it was last published.", "DateTimeFilter"),
		{"contentfulTags", "", "The ids of its tags.", "StringFilter", query.DocumentItems("tags")},
	}
	for _, field := range m.fields {
		path, value := []string{"data", field.ID}, query.Document
		if field.Type == "Link" {
			path = append(path, "sys", "id")
		}
		if field.List {
			value = query.DocumentItems
		}
		if filter := field.kind().filter; filter != "" {
			tested = append(tested, testedField{field.name, field.sortName, field.Name, filter, value(path...)})
		}
	}
	return tested
}

func (f testedField) column() query.Field {
	switch f.filter {
	case "DecimalFilter":
		return f.value.AsNumber()
	case "DateTimeFilter":
		return f.value.AsInstant()
	default:
		return f.value
	}
}

func (f testedField) condition(encoded json.RawMessage) (query.Condition, error) {
	var filter interface {
		On(query.Field) query.Condition
	}
	switch f.filter {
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

// typedFilter is any generated type's filter. Its values have been checked against that type's own input.
type typedFilter map[string]json.RawMessage

func (tested testedFields) condition(filter typedFilter) (query.Condition, error) {
	var own []query.Condition
	var failure error
	for _, field := range tested {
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
		condition, err := tested.condition(*nested)
		failure = cmp.Or(failure, err)
		return condition
	})
	return combined, failure
}

// compile takes the filter argument of a generated list.
func (tested testedFields) compile(argument *rawJSON) (query.Condition, error) {
	var filter typedFilter
	if err := json.Unmarshal(orDefault(argument, rawJSON("{}")), &filter); err != nil {
		return query.Condition{}, err
	}
	condition, err := tested.condition(filter)
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return condition, invalidArgumentError{refused}
	}
	return condition, err
}

func (tested testedFields) sortField(name string) query.Field {
	field := tested[slices.IndexFunc(tested, func(field testedField) bool { return field.sortName == name })]
	if field.filter == "StringFilter" {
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
		tested := r.schema.byContentType[contentTypeKey{args.Source, args.ContentType}].testedFields()
		condition, err := tested.compile(args.Filter)
		if err != nil {
			return nil, err
		}
		selected, err := r.contentfulList(model.ContentfulEntry, contentfulListArgs{
			contentListArgs: contentListArgs{Source: &args.Source, window: args.window}, ContentType: &args.ContentType, Locale: args.Locale,
		})
		if err != nil {
			return nil, err
		}
		selected.Filter, selected.Sort = query.All(selected.Filter, condition), orders(args.Sort, tested.sortField)
		return r.list(selected)
	})
}
