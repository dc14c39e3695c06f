package spreadsheet

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/table"
)

// A Record is one row as messages, in the form that JSON decodes to.
type Record struct {
	Line int
	ID   string
	// Message holds the readable cells even if others are faulty. It is nil if the row has no id.
	Message map[string]any
	// Variant ties the product to the parent with ParentID, if the row names one.
	Variant  map[string]any
	ParentID string
	// Faults lists all that is wrong with the row.
	Faults []error
}

// Records yields a record for each row. It may be ranged over several times.
func (f *File) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		siblings := map[string]int{}
		for row, err := range f.Rows() {
			if err != nil {
				yield(Record{}, err)
				return
			}
			if !yield(f.record(row, siblings), nil) {
				return
			}
		}
	}
}

func (f *File) record(row table.Row, siblings map[string]int) Record {
	id, key := f.identify(row)
	r := Record{Line: row.Line, ID: id}
	if row.Fault != "" {
		r.Faults = append(r.Faults, errors.New("the row "+row.Fault))
		return r
	}
	values := f.readCells(row, &r)
	if rival := f.rivals[row.Line]; rival != 0 {
		r.Faults = append(r.Faults, fmt.Errorf("row %d has other values for %q; keep one of the rows", rival, cmp.Or(key, id)))
	}
	if id == "" {
		r.Faults = append(r.Faults, fmt.Errorf("the row has no %s", cmp.Or(keyPath(f.options.Kind), "id")))
		return r
	}
	if values["id"] == nil && f.options.StoredIDs[key] == "" && f.isFooter(key, len(values)) {
		r.Faults = append(r.Faults, fmt.Errorf("%.60q looks like a sum or a note; remove the row, or give it an id column if it is neither", key))
	}
	values["id"] = id
	if values["modifiedAt"] == nil {
		values["modifiedAt"] = formatTime(f.options.Now)
	}

	parent, _ := values[parentPath].(string)
	delete(values, parentPath)
	if parent != "" && parent != key && values["deleted"] != true {
		if r.ParentID = f.ids[parent]; r.ParentID == "" {
			r.Faults = append(r.Faults, fmt.Errorf("no row and no product of this source has the parent's SKU %q; add a row for the parent", parent))
		} else {
			siblings[parent]++
			r.Variant = f.takeVariant(values, r.ParentID, siblings[parent], key)
		}
	}
	// What tells variants apart merely describes a product that is none.
	for path, value := range values {
		if code, isOption := strings.CutPrefix(path, optionPrefix); isOption && f.options.Kind == message.Products {
			delete(values, path)
			values["attributes."+code] = cmp.Or(values["attributes."+code], value)
		}
	}
	r.Message = nest(values)
	return r
}

// isFooter recognises what stands below many a table, and would otherwise be put up for sale.
func (f *File) isFooter(key string, values int) bool {
	sums := []string{"", "total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt"}
	return slices.Contains(sums, table.Fold(key)) || (values == 1 && len(f.columns) > 1 && len(strings.Fields(key)) > 2)
}

// takeVariant moves the row's options into a message of their own.
func (f *File) takeVariant(values map[string]any, parentID string, position int, sku string) map[string]any {
	// The id leaves the parent out, so a row that names another parent moves its product.
	variant := map[string]any{
		"id": fmt.Sprint("row:", values["id"]), "modifiedAt": values["modifiedAt"], "storeView": values["storeView"],
		"parentId": parentID, "productId": values["id"],
	}
	// A later file with some of the rows must not reorder them.
	if f.options.StoredIDs[sku] == "" {
		variant["position"] = position
	}
	for path, value := range values {
		if strings.HasPrefix(path, optionPrefix) {
			variant[path] = value
			delete(values, path)
		}
	}
	if _, given := values["visibility"]; !given {
		values["visibility"] = "none"
	}
	return nest(variant)
}

// nest turns paths into objects.
func nest(values map[string]any) map[string]any {
	nested := make(map[string]any, len(values))
	for path, value := range values {
		name, part, isPart := strings.Cut(path, ".")
		if !isPart {
			nested[name] = value
			continue
		}
		object, made := nested[name].(map[string]any)
		if !made {
			object = map[string]any{}
			nested[name] = object
		}
		object[part] = value
	}
	return nested
}
