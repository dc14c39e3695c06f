package spreadsheet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/table"
)

// A row of products may also say whose variant it is, and by which options.
const (
	parentPath   = "parentSku"
	optionPrefix = "optionValues."
)

// aliases are the plain headings that stand for a field of products, beside the fields' own paths.
func aliases() map[string]string {
	return map[string]string{
		"Price": "price.regular", "Regular price": "price.regular", "Sale price": "price.final", "Special price": "price.final",
		"Currency": "price.currency", "Qty": "stock.quantity", "Quantity": "stock.quantity", "In stock": "stock.inStock",
		"Image": "images", "Parent": parentPath,
	}
}

// shopAliases are Shopify's words for the fields that can be overridden.
func shopAliases() map[string]string {
	return map[string]string{"Handle": "urlKey", "URL handle": "urlKey", "Variant SKU": "sku", "Title": "name", "Body (HTML)": "description", "Language": "storeView"}
}

// keyPath is the field that gives a row its id when it has none.
func keyPath(kind message.Kind) string {
	return map[message.Kind]string{message.Products: "sku", message.Categories: "urlPath", message.Attributes: "code"}[kind]
}

// A vocabulary finds the field that a heading means.
type vocabulary struct {
	// fields is keyed by folded path or alias, dictionaries by folded name, and configured by folded heading.
	fields, dictionaries map[string]message.Field
	configured           map[string]string
}

func newVocabulary(options Options) vocabulary {
	kind := options.Kind
	v := vocabulary{fields: map[string]message.Field{}, dictionaries: map[string]message.Field{}, configured: map[string]string{}}
	for _, field := range fieldsOf(options) {
		if _, isDictionary := field.Entry(""); isDictionary {
			v.dictionaries[table.Fold(field.Path)] = field
		} else {
			v.fields[table.Fold(field.Path)] = field
		}
	}
	known := aliases()
	if options.Shop {
		maps.Copy(known, shopAliases())
	}
	for alias, path := range known {
		if field, found := v.fields[table.Fold(path)]; found && kind == message.Products {
			v.fields[table.Fold(alias)] = field
		}
	}
	if kind == message.Categories {
		v.fields["image"] = v.fields["imageurl"]
	}
	for heading, path := range options.Columns {
		v.configured[table.Fold(heading)] = path
	}
	return v
}

// fieldsOf gives the rows of a shop's products tags, and those of other products their variants' fields.
func fieldsOf(options Options) []message.Field {
	all := options.Kind.Fields()
	if options.Kind != message.Products || options.Shop {
		return all
	}
	all = slices.DeleteFunc(all, func(field message.Field) bool { return field.Path == "tags" })
	for _, field := range message.Variants.Fields() {
		if field.Path == "parentId" {
			field.Path = parentPath
		}
		if field.Path == parentPath || field.Path == optionPrefix {
			all = append(all, field)
		}
	}
	return all
}

// find prefers the config's meaning. One list serves every kind, so an entry for another kind's field finds nothing.
func (v vocabulary) find(heading string) (message.Field, bool) {
	if path, configured := v.configured[table.Fold(heading)]; configured {
		heading = path
	}
	name, key, _ := strings.Cut(heading, ".")
	if dictionary, found := v.dictionaries[table.Fold(name)]; found && strings.TrimSpace(key) != "" {
		// Codes are case-sensitive. Where the rest of the path was retyped, as in ATTRIBUTES.COLOR, its case means nothing.
		if !strings.HasPrefix(heading, dictionary.Path) {
			key = strings.ToLower(key)
		}
		return dictionary.Entry(strings.TrimSpace(key))
	}
	field, found := v.fields[table.Fold(heading)]
	return field, found
}

func (v vocabulary) knows(heading string) bool {
	_, found := v.find(heading)
	return found
}

// A column is a heading with its meaning.
type column struct {
	message.Field
	at      int
	heading string
}

// match returns the columns in the file's order. A configured heading outranks one that only happens to mean the same.
func (v vocabulary) match(headings []string) ([]column, error) {
	var columns []column
	configured := func(heading string) bool { _, is := v.configured[table.Fold(heading)]; return is }
	for at, heading := range headings {
		field, found := v.find(heading)
		if !found {
			continue
		}
		rival := slices.IndexFunc(columns, func(c column) bool { return c.Path == field.Path })
		switch {
		case rival < 0:
			columns = append(columns, column{field, at, heading})
		case configured(heading) == configured(columns[rival].heading):
			return nil, fmt.Errorf("columns %d (%q) and %d (%q) both mean %s; remove one", columns[rival].at+1, columns[rival].heading, at+1, heading, field.Path)
		case configured(heading):
			columns = append(slices.Delete(columns, rival, rival+1), column{field, at, heading})
		}
	}
	return columns, nil
}

// CheckColumns refuses a `columns` setting that names no field. An empty path leaves a column out.
func CheckColumns(columns map[string]string, shop bool) error {
	for heading, path := range columns {
		if path != "" && !slices.ContainsFunc(message.Kinds(), func(kind message.Kind) bool { return newVocabulary(Options{Kind: kind, Shop: shop}).knows(path) }) {
			return fmt.Errorf("%s: %q is not an import field such as sku, price.regular, attributes.color or %s", heading, path, parentPath)
		}
	}
	return nil
}
