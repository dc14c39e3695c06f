package graph

import (
	"context"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

func metaobjectFields() resolverTable {
	html := computed(func(_ *request, field project.Object, _ noArgs) (none any, err error) {
		if field.Text("type") != shopdoc.RichTextType || field.Text("value") == "" {
			return none, nil
		}
		return richTextHTML(field.Text("value"))
	})
	return resolverTable{
		"ShopifyMetafield.html":            html,
		"ShopifyMetaobjectField.html":      html,
		"ShopifyMetaobjectField.reference": derived(func(field project.Object) project.Refs { return field.Refs("references") }),
		"ShopifyMetaobject.field": computed(func(_ *request, entry project.Object, args struct{ Key string }) (none any, err error) {
			if field, found := fieldWithKey(entry, args.Key); found {
				return field, nil
			}
			return none, nil
		}),
	}
}

func richTextHTML(value string) (string, error) {
	html, err := shopdoc.RichTextHTML(value)
	if err != nil {
		return "", refusal.New(refusal.InvalidDocument, "the value is not a rich text: %v", err)
	}
	return html, nil
}

func fieldWithKey(entry project.Object, key string) (project.Object, bool) {
	for field := range entry.Objects("fields") {
		if field.Text("key") == key {
			return field, true
		}
	}
	return project.Object{}, false
}

func (*root) ShopifyMetaobject(ctx context.Context, args struct {
	shopifyKeys
	Type *string
},
) bool {
	entry := args.handled(model.ShopifyMetaobject)
	if args.Type != nil {
		entry = entry.where(func(_ *request, found project.Object) (bool, error) { return found.Text("type") == *args.Type, nil })
	}
	return answer(ctx, shopEntries.find(entry))
}

func (*root) AllShopifyMetaobjects(ctx context.Context, args struct {
	listArgs[metaobjectFilter]
	Type *string
},
) bool {
	list := query.List{Filter: query.All(ofMetaobjectType(args.Type), args.Filter.condition()), Sort: orders(args.Sort, shopifyDocumentSortField)}
	return answerList(ctx, shopEntries, model.ShopifyMetaobject, plainListArgs{args.Source, args.window}, list)
}

func (*root) AllShopifyMetaobjectDefinitions(ctx context.Context, args plainListArgs) bool {
	return answerList(ctx, shopEntries, model.ShopifyMetaobjectDefinition, args, query.List{})
}

func ofMetaobjectType(name *string) query.Condition {
	return (&stringFilter{Eq: name}).On(query.Document("type"))
}

type metaobjectFilter struct {
	Handle    *stringFilter
	UpdatedAt *dateTimeFilter
	Fields    *[]struct {
		Key    string
		Value  *stringFilter
		Number *decimalFilter
	}
	And, Or *[]*metaobjectFilter
	Not     *metaobjectFilter
}

func (f *metaobjectFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{f.Handle.On(query.Handle()), f.UpdatedAt.On(query.Document("updatedAt").AsTime())}
	for _, each := range orDefault(f.Fields, nil) {
		field := query.MetaobjectField(each.Key)
		if each.Value == nil && each.Number == nil {
			own = append(own, field.Exists())
		}
		own = append(own, each.Value.On(field), each.Number.On(field.AsNumber()))
	}
	return query.Combine(own, f.And, f.Or, f.Not, (*metaobjectFilter).condition)
}
