package table

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	separators = ",;\t|"
	// The header must end within this many bytes.
	headerWindow = 256 << 10
	// maxRowBytes stops a quote that is never closed from taking the rest of the file into memory.
	maxRowBytes = 8 << 20
)

var errNotUTF8 = errors.New(`the file is not UTF-8 text; save it as "CSV UTF-8"`)

func (t *Table) readText(ctx context.Context, file io.Reader, options Options) error {
	decoded := &limited{&lineEnds{reader: transform.NewReader(file, unicode.BOMOverride(transform.Nop))}, maxRowBytes}
	text := bufio.NewReaderSize(decoded, headerWindow)
	start, err := text.Peek(headerWindow)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	offset, found := t.findHeader(start, options)
	if !found {
		if head := start[:max(0, bytes.LastIndexByte(start, '\n'))]; !isText(string(head)) {
			return errNotUTF8
		}
		return ErrNoHeader
	}
	if _, err := text.Discard(offset); err != nil {
		return err
	}

	reader := newCSVReader(text, t.Separator)
	for line := t.HeaderLine; ; {
		decoded.left = maxRowBytes
		texts, err := reader.Read()
		malformed, isMalformed := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case decoded.left < 0:
			return fmt.Errorf("the row after line %d is longer than %d MB; a quote may not be closed", line, maxRowBytes>>20)
		case isMalformed:
			return fmt.Errorf("line %d: %w; the file is cut short, or a cell that holds a quote is not quoted with that quote doubled",
				t.HeaderLine-1+malformed.StartLine, malformed.Err)
		case err != nil:
			return err
		}
		line, _ = reader.FieldPos(0)
		line += t.HeaderLine - 1
		cells := make([]Cell, len(texts))
		for i, each := range trimAll(texts) {
			if cells[i].Text = each; !isText(each) {
				return fmt.Errorf("line %d: %w", line, errNotUTF8)
			}
		}
		if err := t.add(ctx, line, cells); err != nil {
			return err
		}
	}
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findHeader tries each of the first lines with each separator, and returns where the header starts.
func (t *Table) findHeader(start []byte, options Options) (offset int, found bool) {
	best, at := 0, 0
	for line := 1; line <= maxPreamble; line++ {
		first, _, more := bytes.Cut(start[at:], []byte("\n"))
		for _, separator := range separators {
			headings, err := newCSVReader(bytes.NewReader(start[at:]), separator).Read()
			if err != nil || len(first) == 0 {
				continue
			}
			// "SKU;;" has a known heading whichever way it is split, so more cells break a tie.
			known := options.known(trimAll(headings))
			if known > best || (known == best && line == t.HeaderLine && len(headings) > len(t.Headings)) {
				best, offset = known, at
				t.Headings, t.HeaderLine, t.Separator = headings, line, separator
			}
		}
		if !more {
			break
		}
		at += len(first) + 1
	}
	return offset, best > 0
}

// lineEnds turns CRLF, and the lone CR of Excel for Mac, into LF.
type lineEnds struct {
	reader  io.Reader
	afterCR bool
}

func (l *lineEnds) Read(buffer []byte) (int, error) {
	n, err := l.reader.Read(buffer)
	kept := buffer[:0]
	for _, next := range buffer[:n] {
		switch {
		case next == '\r':
			kept = append(kept, '\n')
		case next != '\n' || !l.afterCR:
			kept = append(kept, next)
		}
		l.afterCR = next == '\r'
	}
	return len(kept), err
}
