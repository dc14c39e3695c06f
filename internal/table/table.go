// Package table reads CSV, TSV and xlsx files as people save them: with any
// separator, a title above the header, and empty rows.
package table

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxBytes limits a file, a workbook once unpacked, and the text of all cells together.
	maxBytes = 256 << 20
	maxRows  = 1_000_000
	// maxPreamble is how many lines down the header may be.
	maxPreamble = 30
)

var (
	// ErrNoHeader means that none of the first lines has a heading that the caller knows.
	ErrNoHeader = errors.New("no header row")
	// ErrTooLarge means that the file is past a limit.
	ErrTooLarge = fmt.Errorf("the table is over the limit of %d MB unpacked or %d rows; split it", maxBytes>>20, maxRows)
)

// A Cell is one value, without the space around it.
type Cell struct {
	// Text is what a person sees.
	Text string
	// Number is what a workbook stores, where its format shows something else: 1234.5 for "1.234,50 €".
	Number string
}

// A Row has a cell for each heading, and is never blank.
type Row struct {
	// Line counts from 1, as an editor or a spreadsheet does.
	Line  int
	Cells []Cell
	// Fault says why the cells cannot be matched to the headings, if they cannot.
	Fault string
}

// Options says what to look for.
type Options struct {
	// IsHeading recognises the headings that mark the header row.
	IsHeading func(heading string) bool
	// Sheet names a workbook's sheet. It may be empty if only one has a header.
	Sheet string
}

// A Table has been read to its end, so reading its rows cannot fail on a fault in
// the file. It keeps them in a temporary file until Close.
type Table struct {
	Headings   []string
	HeaderLine int
	// Separator is zero for a workbook.
	Separator rune
	// Dates1904 means that a workbook counts days from 1904, not from 1900.
	Dates1904 bool
	Len       int

	spool   *os.File
	encoder *gob.Encoder
	bytes   int
}

// Read tells a workbook from text by its content.
func Read(ctx context.Context, file io.Reader, options Options) (*Table, error) {
	spool, err := os.CreateTemp("", "udl-table-")
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewWriter(spool)
	t := &Table{spool: spool, encoder: gob.NewEncoder(buffered)}

	content := bufio.NewReader(&limited{file, maxBytes})
	start, err := content.Peek(len(zipMark))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.Equal(start, []byte(zipMark)):
		err = t.readWorkbook(ctx, content, options)
	case bytes.Equal(start, []byte(compoundMark)):
		err = errors.New("this is an .xls file or has a password; save it as .xlsx without one")
	case options.Sheet != "":
		err = fmt.Errorf("the sheet %q was asked for, but only an xlsx workbook has sheets", options.Sheet)
	default:
		err = t.readText(ctx, content, options)
	}
	if err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// add keeps a row, unless it is blank or repeats the header.
func (t *Table) add(ctx context.Context, line int, cells []Cell) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	filled := func(cell Cell) bool { return cell.Text != "" || cell.Number != "" }
	row := Row{Line: line, Cells: make([]Cell, len(t.Headings))}
	copy(row.Cells, cells)
	// Cells beyond the last heading are only a note in a workbook. In a text file they mean that a stray separator has shifted the row.
	if t.Separator != 0 && len(cells) > len(t.Headings) && slices.ContainsFunc(cells[len(t.Headings):], filled) {
		row.Fault = fmt.Sprintf("has %d cells but the header has %d; put quotes around a cell that contains %q", len(cells), len(t.Headings), t.Separator)
	}
	isHeader := slices.EqualFunc(row.Cells, t.Headings, func(cell Cell, heading string) bool { return cell.Text == heading })
	if isHeader || (row.Fault == "" && !slices.ContainsFunc(row.Cells, filled)) {
		return nil
	}
	for _, cell := range row.Cells {
		t.bytes += 1 + len(cell.Text)
	}
	if t.Len++; t.Len > maxRows || t.bytes > maxBytes {
		return ErrTooLarge
	}
	return t.encoder.Encode(row)
}

// Rows yields the rows below the header. It may be ranged over several times.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		decoder := gob.NewDecoder(io.NewSectionReader(t.spool, 0, 1<<62))
		for range t.Len {
			var row Row
			if err := decoder.Decode(&row); !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// Close removes the temporary file.
func (t *Table) Close() {
	t.spool.Close()
	// What cannot be removed is left to the system's own cleaning.
	_ = os.Remove(t.spool.Name())
}

// Fold ignores letter case, spacing and punctuation in a heading.
func Fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// known counts the headings that the caller recognises. The header is the first line with the most.
func (o Options) known(headings []string) int {
	count := 0
	for _, heading := range headings {
		if o.IsHeading(heading) {
			count++
		}
	}
	return count
}

func trimAll(texts []string) []string {
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	return texts
}

type limited struct {
	reader io.Reader
	left   int
}

func (l *limited) Read(buffer []byte) (int, error) {
	n, err := l.reader.Read(buffer)
	if l.left -= n; l.left < 0 {
		return 0, ErrTooLarge
	}
	return n, err
}
