// Package spreadsheet turns the rows of a table into import messages.
package spreadsheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/table"
)

// Options is what a file cannot say for itself.
type Options struct {
	Kind message.Kind
	// Columns maps headings to paths, and Sheet names a workbook's sheet.
	Columns map[string]string
	Sheet   string
	// Now is the modifiedAt of a row without one.
	Now time.Time
	// StoredIDs holds the id that the source already has for each SKU, path or code.
	StoredIDs map[string]string
	// Currency is that of all the source's store views, if they are known to have one.
	Currency string
	// Shop means that the rows override Shopify products, so they may have tags, and a handle in place of a SKU.
	Shop bool
}

// A File is a table whose columns have been matched to fields. Close it.
type File struct {
	*table.Table
	// IgnoredColumns are the headings that mean no field.
	IgnoredColumns []string

	options Options
	columns []column
	// mark is what the file has before decimals, if all its numbers agree.
	mark string
	// ids adds the file's own to the stored ones.
	ids map[string]string
	// rivals pairs the lines that say different things of one entity.
	rivals map[int]int
}

// Open reads the whole table, so an error here means that no row should be imported.
func Open(ctx context.Context, body io.Reader, options Options) (*File, error) {
	words := newVocabulary(options)
	read, err := table.Read(ctx, body, table.Options{IsHeading: words.knows, Sheet: options.Sheet})
	key := cmp.Or(keyPath(options.Kind), "id")
	if options.Shop {
		key += " or handle"
	}
	if errors.Is(err, table.ErrNoHeader) {
		return nil, fmt.Errorf("%w with a column such as %s; rename the headings, or map them with `columns` in the source's config", err, key)
	}
	if err != nil {
		return nil, err
	}
	f := &File{Table: read, options: options, ids: map[string]string{}, rivals: map[int]int{}}
	maps.Copy(f.ids, options.StoredIDs)
	if f.columns, err = words.match(f.Headings); err == nil && !f.has("id") && !f.has(keyPath(options.Kind)) && (!options.Shop || !f.has("urlKey")) {
		err = fmt.Errorf("the header on line %d has no %s column, only %.40q; rename one, or map it with `columns` in the source's config",
			f.HeaderLine, key, f.Headings[:min(len(f.Headings), 30)])
	}
	if err == nil {
		err = f.survey()
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) has(path string) bool {
	return slices.ContainsFunc(f.columns, func(c column) bool { return c.Path == path })
}

// survey learns what one row cannot tell: the decimal mark, the ids of parents, and which rows contradict each other.
func (f *File) survey() error {
	type subject struct{ id, view, time string }
	type sighting struct {
		line int
		hash uint64
	}
	seed, seen, marks, used := maphash.MakeSeed(), map[subject]sighting{}, map[string]bool{}, make([]bool, len(f.Headings))
	for row, err := range f.Rows() {
		if err != nil {
			return err
		}
		if row.Fault != "" {
			continue
		}
		var hash maphash.Hash
		hash.SetSeed(seed)
		for _, c := range f.columns {
			cell := row.Cells[c.at]
			maphash.WriteComparable(&hash, cell)
			if cell.Number == "" && (c.Form() == message.FormAmount || c.Form() == message.FormNumber) {
				digits, _ := splitSymbol(cell.Text)
				marks[table.DecimalMark(digits)] = true
			}
		}
		for at, cell := range row.Cells {
			used[at] = used[at] || cell.Text != ""
		}
		id, key := f.identify(row)
		if key != "" {
			f.ids[key] = id
		}
		about := subject{id, f.code(row, "storeView"), f.code(row, "modifiedAt")}
		if first, repeated := seen[about]; !repeated {
			seen[about] = sighting{row.Line, hash.Sum64()}
		} else if id != "" && (first.hash != hash.Sum64() || f.rivals[first.line] != 0) {
			f.rivals[row.Line], f.rivals[first.line] = first.line, cmp.Or(f.rivals[first.line], row.Line)
		}
	}
	if marks["."] != marks[","] {
		f.mark = map[bool]string{true: ".", false: ","}[marks["."]]
	}
	for at, heading := range f.Headings {
		if (heading != "" || used[at]) && !slices.ContainsFunc(f.columns, func(c column) bool { return c.at == at }) {
			f.IgnoredColumns = append(f.IgnoredColumns, cmp.Or(heading, fmt.Sprintf("column %d", at+1)))
		}
	}
	return nil
}

// identify gives a row without an id the one that the source has for its key, so that a price list updates the
// products that came as JSON and does not clash with them. A new key is its own id.
func (f *File) identify(row table.Row) (id, key string) {
	if key = f.code(row, keyPath(f.options.Kind)); key == "" && f.options.Shop {
		key = f.code(row, "urlKey")
	}
	return cmp.Or(f.code(row, "id"), f.options.StoredIDs[key], key), key
}

// code is empty for a cell that is missing or unreadable. Reading the row reports the latter.
func (f *File) code(row table.Row, path string) string {
	for _, c := range f.columns {
		if c.Path == path {
			text, _ := table.Code(row.Cells[c.at])
			return text
		}
	}
	return ""
}
