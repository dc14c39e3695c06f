package table

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The first bytes of an xlsx file, and of an older or encrypted workbook.
const (
	zipMark      = "PK\x03\x04"
	compoundMark = "\xd0\xcf\x11\xe0"
)

// A larger part of a workbook is read from a temporary file.
const maxPartInMemory = 8 << 20

func (t *Table) readWorkbook(ctx context.Context, content io.Reader, options Options) error {
	book, err := openWorkbook(content)
	if err != nil {
		return err
	}
	defer func() { _ = book.Close() }()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return notAWorkbook(err)
	}
	t.Dates1904 = properties.Date1904 != nil && *properties.Date1904
	name, err := t.chooseSheet(book, options)
	if err != nil {
		return err
	}
	line := 0
	for cells, err := range sheetRows(book, name) {
		if line++; err != nil {
			return notAWorkbook(err)
		}
		if line <= t.HeaderLine || len(cells) == 0 {
			continue
		}
		if err := t.add(ctx, line, cells); err != nil {
			return err
		}
	}
	return nil
}

func openWorkbook(content io.Reader) (*excelize.File, error) {
	packed, err := os.CreateTemp("", "udl-workbook-")
	if err != nil {
		return nil, err
	}
	defer func() {
		packed.Close()
		_ = os.Remove(packed.Name())
	}()
	size, err := io.Copy(packed, content)
	if err != nil {
		return nil, err
	}
	// The directory is enough to refuse a small file that unpacks to gigabytes. A part that lies about its size fails as it is read.
	archive, err := zip.NewReader(packed, size)
	if err != nil {
		return nil, notAWorkbook(err)
	}
	var unpacked uint64
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, maxBytes+1); unpacked > maxBytes {
			return nil, ErrTooLarge
		}
	}
	book, err := excelize.OpenFile(packed.Name(), excelize.Options{UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxPartInMemory})
	if err == nil && len(book.GetSheetList()) == 0 {
		err = errors.New("it has no sheets")
	}
	if err != nil {
		if book != nil {
			_ = book.Close()
		}
		return nil, notAWorkbook(err)
	}
	return book, nil
}

func notAWorkbook(cause error) error {
	return fmt.Errorf("the file is not a whole xlsx workbook (%w); save it again as .xlsx or CSV", cause)
}

// chooseSheet finds the header in the sheet that was named, or else in the only visible one that has a header.
func (t *Table) chooseSheet(book *excelize.File, options Options) (string, error) {
	all := book.GetSheetList()
	candidates := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		if options.Sheet != "" {
			return !strings.EqualFold(name, options.Sheet)
		}
		visible, err := book.GetSheetVisible(name)
		return err == nil && !visible
	})
	if len(candidates) == 0 {
		return "", fmt.Errorf("the workbook has no sheet %q; its sheets are %q", options.Sheet, all)
	}
	var withHeader []string
	for _, name := range candidates {
		best, line := 0, 0
		for cells, err := range sheetRows(book, name) {
			if line++; err != nil {
				return "", notAWorkbook(err)
			}
			if line > maxPreamble {
				break
			}
			headings := make([]string, len(cells))
			for i, cell := range cells {
				headings[i] = cell.Text
			}
			if known := options.known(headings); known > best {
				best, t.Headings, t.HeaderLine = known, headings, line
			}
		}
		if best > 0 {
			withHeader = append(withHeader, name)
		}
	}
	switch len(withHeader) {
	case 0:
		return "", ErrNoHeader
	case 1:
		return withHeader[0], nil
	default:
		return "", fmt.Errorf("the sheets %q all have a header; choose one with --sheet, or ?sheet= in a request", withHeader)
	}
}

// sheetRows yields every row from the first on. The library gives a row either as shown or as stored, so it is read twice.
func sheetRows(book *excelize.File, name string) iter.Seq2[[]Cell, error] {
	return func(yield func([]Cell, error) bool) {
		var readers [2]*excelize.Rows
		for i := range readers {
			rows, err := book.Rows(name)
			if err != nil {
				yield(nil, err)
				return
			}
			defer func() { _ = rows.Close() }()
			readers[i] = rows
		}
		for readers[0].Next() && readers[1].Next() {
			shown, shownErr := readers[0].Columns()
			stored, storedErr := readers[1].Columns(excelize.Options{RawCellValue: true})
			if !yield(pairCells(shown, stored), errors.Join(shownErr, storedErr)) {
				return
			}
		}
		if err := readers[0].Error(); err != nil {
			yield(nil, err)
		}
	}
}

func pairCells(shown, stored []string) []Cell {
	cells := make([]Cell, max(len(shown), len(stored)))
	for i, text := range trimAll(shown) {
		cells[i].Text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	for i, text := range trimAll(stored) {
		if number, err := strconv.ParseFloat(text, 64); err == nil && text != cells[i].Text {
			// A spreadsheet holds 15 digits. The rest is the noise of binary fractions.
			number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
			cells[i].Number = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return cells
}
