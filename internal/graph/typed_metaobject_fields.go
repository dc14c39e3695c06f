package graph

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// valueKind is how one of Shopify's types of value is served.
type valueKind struct {
	// filter is the input type that tests it, and empty if there is none.
	output, filter string
	reference      bool
}

// kindOfValue reports false for a reference to something that is never mirrored, such as a customer.
func kindOfValue(itemType string) (kind valueKind, served bool) {
	if target, isReference := strings.CutSuffix(itemType, "_reference"); isReference {
		output, served := map[string]string{
			"product": model.ShopifyProduct, "variant": model.ShopifyVariant, "collection": model.ShopifyCollection, "file": model.ShopifyFile,
			"page": model.ShopifyPage, "article": model.ShopifyArticle, "metaobject": anyMetaobject, "mixed": anyMetaobject,
		}[target]
		return valueKind{output: output, filter: "StringFilter", reference: true}, served
	}
	switch itemType {
	case "number_integer":
		return valueKind{output: "Int", filter: "DecimalFilter"}, true
	case "number_decimal":
		return valueKind{output: "Float", filter: "DecimalFilter"}, true
	case "boolean":
		return valueKind{output: "Boolean", filter: "BooleanFilter"}, true
	case "date", "date_time":
		return valueKind{output: "String", filter: "DateTimeFilter"}, true
	case "single_line_text_field", "multi_line_text_field", "color", "url", "id":
		return valueKind{output: "String", filter: "StringFilter"}, true
	case "money":
		return valueKind{output: "ShopifyMoney"}, true
	case shopdoc.RichTextType:
		return valueKind{output: "ShopifyRichText"}, true
	default:
		return valueKind{output: "JSON"}, true
	}
}

// resolver gives null for a value of another type, as an entry may be older than its definition.
func (f metaobjectModelField) resolver() project.Resolver {
	return computed(func(_ *request, entry project.Object, _ noArgs) (none any, err error) {
		field, found := fieldWithKey(entry, f.Key)
		if !found || field.Text("type") != f.Type || !field.Has("value") {
			return none, nil
		}
		switch value := field.Text("value"); {
		case f.reference:
			return field.Refs("references"), nil
		case f.list:
			return f.items(value)
		case f.output == "ShopifyRichText":
			return shopRichText{value}, nil
		case f.output == "ShopifyMoney":
			return moneyOf(value), nil
		default:
			return f.leaf(value)
		}
	})
}

// leaf converts a value from the text that Shopify keeps it as.
func (k valueKind) leaf(text string) (packed.JSON, error) {
	switch {
	case k.output == "String", k.output == "JSON" && !json.Valid([]byte(text)):
		return packed.JSON(shopdoc.Encode(text)), nil
	case k.output == "JSON":
		return packed.JSON(shopdoc.Encode(json.RawMessage(text))), nil
	case k.output == "Float":
		return packed.JSON(text).Float(), nil
	case k.output == "Boolean":
		return packed.JSON(strconv.FormatBool(text == "true")), nil
	}
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return "", refusal.New(refusal.InvalidDocument, "%.40q does not fit a GraphQL Int; read it with field(key:) on ShopifyMetaobject", text)
	}
	return packed.JSON(strconv.FormatInt(number, 10)), nil
}

// items takes numbers with or without quotes, since Shopify writes both. It has no lists of money or of rich texts.
func (k valueKind) items(list string) (any, error) {
	var given []json.RawMessage
	if json.Unmarshal([]byte(list), &given) != nil || k.output == "ShopifyMoney" || k.output == "ShopifyRichText" {
		return nil, refusal.New(refusal.InvalidDocument, "the value is not a list of %s; read it with field(key:) on ShopifyMetaobject", k.output)
	}
	var items []string
	for _, each := range given {
		text := string(each)
		if packed.JSON(text).IsString() && k.output != "JSON" {
			text = packed.JSON(text).Text()
		}
		item, err := k.leaf(text)
		if err != nil {
			return nil, err
		}
		if !item.IsNull() {
			items = append(items, string(item))
		}
	}
	return packed.JSON("[" + strings.Join(items, ",") + "]"), nil
}

func moneyOf(value string) *shopdoc.Money {
	var read struct {
		Amount   json.Number `json:"amount"`
		Currency string      `json:"currency_code"`
	}
	if json.Unmarshal([]byte(value), &read) != nil || read.Amount == "" {
		return nil
	}
	return &shopdoc.Money{Amount: read.Amount.String(), CurrencyCode: read.Currency}
}

type shopRichText struct{ value string }

func typedMetaobjectFields() resolverTable {
	return resolverTable{
		"ShopifyMetaobject.typed": derived(func(entry project.Object) project.Ref { return project.Ref(entry.Node.ID) }),
		"ShopifyRichText.html":    on(func(_ *request, text shopRichText, _ noArgs) (any, error) { return richTextHTML(text.value) }),
		"ShopifyRichText.json": on(func(_ *request, text shopRichText, _ noArgs) (any, error) {
			return valueKind{output: "JSON"}.leaf(text.value)
		}),
	}
}

func (m *metaobjectModel) testedFields() testedFields {
	tested := testedFields{
		{name: "handle", sortName: "HANDLE", description: "Its name within its type.", filter: "StringFilter", value: query.Handle()},
		{name: "updatedAt", sortName: "UPDATED_AT", description: "When it last changed.", filter: "DateTimeFilter", value: query.Document("updatedAt")},
	}
	for _, field := range m.fields {
		if field.filter != "" {
			tested = append(tested, testedField{field.name, field.sortName, field.Name, field.filter, query.MetaobjectField(field.Key)})
		}
	}
	return tested
}

func (*root) AllTypedMetaobjects(ctx context.Context, args struct {
	Source, Type string
	Filter       *rawJSON
	Sort         *[]sortKey
	window
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		tested := r.schema.byMetaobjectType[contentTypeKey{args.Source, args.Type}].testedFields()
		condition, err := tested.compile(args.Filter)
		if err != nil {
			return nil, err
		}
		list := query.List{Filter: query.All(ofMetaobjectType(&args.Type), condition), Sort: orders(args.Sort, tested.sortField)}
		return r.listPart(shopEntries, model.ShopifyMetaobject, plainListArgs{&args.Source, args.window}, list)
	})
}
