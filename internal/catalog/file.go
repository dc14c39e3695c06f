package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/catalog/spreadsheet"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// A File is an import with all that its sender can choose.
type File struct {
	Source string
	Kind   message.Kind
	Body   io.Reader
	// Table means CSV, TSV or xlsx rather than JSON. Columns is the source's setting, and Sheet names a workbook's sheet.
	Table   bool
	Columns map[string]string
	Sheet   string
	// DryRun lists what would change and writes nothing. Complete also removes what the file lacks.
	DryRun, Complete bool
	// Progress may be nil. A total of zero is unknown.
	Progress func(phase string, done, total int64)
}

// A FileError means that a file could not be read as a whole, and nothing of it was imported.
type FileError struct{ Cause error }

func (e *FileError) Error() string { return e.Cause.Error() + "; nothing was imported" }

func (e *FileError) Unwrap() error { return e.Cause }

// unreadable blames the file, unless it is this machine's disk that failed.
func unreadable(err error) error {
	if _, local := errors.AsType[*fs.PathError](err); local {
		return err
	}
	return &FileError{err}
}

// contents is an open file. Unless it is JSON that is read only once, its entries can be ranged over again.
type contents struct {
	entries        iter.Seq2[entry, error]
	total          int
	ignoredColumns []string
	close          func()
}

// ImportFile is Import for any format. A table is read to its end before any of it is applied.
func (c *Catalog) ImportFile(ctx context.Context, f File) (result Result, err error) {
	ctx = store.Import(ctx, f.Source)
	result = Result{Rejected: []Rejection{}}
	now, open := time.Now(), c.openJSON
	if f.Table {
		open = c.openTable
	}
	f.report("reading", 0, 0)
	file, err := open(ctx, f, now)
	if err != nil {
		return result, err
	}
	defer file.close()

	switch {
	case f.Complete:
		result, err = c.importComplete(ctx, f, file, now)
	case f.DryRun:
		result, err = c.preview(ctx, f.Source, f.reporting("comparing", file))
	default:
		result, err = c.importEntries(ctx, f.Source, f.reporting("importing", file))
	}
	result.DryRun, result.IgnoredColumns = f.DryRun, file.ignoredColumns
	if !f.DryRun {
		result.Changes, result.MoreChanges = nil, 0
	}
	return result, err
}

func (f File) report(phase string, done, total int) {
	if f.Progress != nil {
		f.Progress(phase, int64(done), int64(total))
	}
}

func (f File) reporting(phase string, file contents) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		for e, err := range file.entries {
			if e.index%nodesPerStep == 0 {
				f.report(phase, e.index, file.total)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

func (c *Catalog) openJSON(ctx context.Context, f File, _ time.Time) (contents, error) {
	if f.Sheet != "" {
		return contents{}, &FileError{errors.New("only an xlsx workbook has sheets")}
	}
	if !f.Complete {
		return contents{entries: c.jsonEntries(ctx, f.Source, f.Kind, f.Body), close: func() {}}, nil
	}
	// A complete file is checked to its end before any of it is written.
	spool, err := os.CreateTemp("", "udl-import-")
	if err != nil {
		return contents{}, err
	}
	remove := func() {
		spool.Close()
		_ = os.Remove(spool.Name())
	}
	size, err := io.Copy(spool, f.Body)
	if err != nil {
		remove()
		return contents{}, unreadable(err)
	}
	return contents{close: remove, entries: func(yield func(entry, error) bool) {
		c.jsonEntries(ctx, f.Source, f.Kind, io.NewSectionReader(spool, 0, size))(yield)
	}}, nil
}

func (c *Catalog) openTable(ctx context.Context, f File, now time.Time) (contents, error) {
	q := dbgen.New(c.pool)
	current, err := loadSettings(ctx, q)
	if err != nil {
		return contents{}, err
	}
	options := spreadsheet.Options{Kind: f.Kind, Columns: f.Columns, Sheet: f.Sheet, Now: now, Shop: current.sources[f.Source].Target != ""}
	if currencies := current.currencies[f.Source]; len(currencies) == 1 {
		options.Currency = currencies[0]
	}
	if options.StoredIDs, err = storedIDs(ctx, q, f, options.Shop); err != nil {
		return contents{}, fmt.Errorf("read the source's ids: %w", err)
	}
	sheet, err := spreadsheet.Open(ctx, f.Body, options)
	if err != nil {
		return contents{}, unreadable(err)
	}
	return contents{total: sheet.Len, ignoredColumns: sheet.IgnoredColumns, close: sheet.Close, entries: func(yield func(entry, error) bool) {
		index := 0
		for record, err := range sheet.Records() {
			if !yield(c.rowEntry(f, index, record), err) {
				return
			}
			index++
		}
	}}, nil
}

// storedIDs returns the id that the source has for each SKU, path, code or handle. Of several, it is the one that wins.
func storedIDs(ctx context.Context, q *dbgen.Queries, f File, targeted bool) (map[string]string, error) {
	ids := map[string]string{}
	note := func(key, entity string) {
		if id, rival := layerID(entity).id(), ids[key]; key != "" && (rival == "" || model.CompareIDs(id, rival) > 0) {
			ids[key] = id
		}
	}
	if targeted {
		rows, err := q.OverrideKeysOfSource(ctx, f.Source)
		for _, row := range rows {
			_, key, _ := strings.Cut(row.Key, ":")
			note(key, row.Entity)
		}
		return ids, err
	}
	rows, err := q.CatalogKeysOf(ctx, f.Source+":"+string(f.Kind))
	for _, row := range rows {
		note(row.Key, row.Entity)
	}
	return ids, err
}

// rowEntry passes a row through the same decoder as JSON, so the two cannot come to differ.
func (c *Catalog) rowEntry(f File, index int, record spreadsheet.Record) entry {
	e := entry{index: index, row: record.Line, id: record.ID, parentID: record.ParentID, faults: record.Faults}
	add := func(kind message.Kind, fields map[string]any) {
		if fields == nil {
			return
		}
		raw, err := json.Marshal(fields)
		if err != nil {
			e.faults = append(e.faults, err)
			return
		}
		decoded := c.decodeEntry(f.Source, kind, index, raw, time.Now())
		e.messages, e.bytes, e.faults = append(e.messages, decoded.messages...), e.bytes+decoded.bytes, append(e.faults, decoded.faults...)
	}
	add(f.Kind, record.Message)
	add(message.Variants, record.Variant)
	return e
}
