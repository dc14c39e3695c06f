package productcsv

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 256 << 20
	// maxPreambleLines is how far down the header may be.
	maxPreambleLines = 30
)

// column is a column's name in the classic export.
type column string

const (
	colHandle         column = "Handle"
	colTitle          column = "Title"
	colBody           column = "Body (HTML)"
	colVendor         column = "Vendor"
	colCategory       column = "Product Category"
	colType           column = "Type"
	colTags           column = "Tags"
	colPublished      column = "Published"
	colStatus         column = "Status"
	colGiftCard       column = "Gift Card"
	colSEOTitle       column = "SEO Title"
	colSEODescription column = "SEO Description"
	colSKU            column = "Variant SKU"
	colBarcode        column = "Variant Barcode"
	colGrams          column = "Variant Grams"
	colTracker        column = "Variant Inventory Tracker"
	colQuantity       column = "Variant Inventory Qty"
	colPolicy         column = "Variant Inventory Policy"
	colPrice          column = "Variant Price"
	colCompareAt      column = "Variant Compare At Price"
	colShipping       column = "Variant Requires Shipping"
	colTaxable        column = "Variant Taxable"
	colVariantImage   column = "Variant Image"
	colImage          column = "Image Src"
	colImagePosition  column = "Image Position"
	colImageAlt       column = "Image Alt Text"
)

const maxOptions = 3

func optionName(i int) column  { return column(fmt.Sprintf("Option%d Name", i+1)) }
func optionValue(i int) column { return column(fmt.Sprintf("Option%d Value", i+1)) }

// knownHeadings maps each heading, classic or current, to its column.
func knownHeadings() map[string]column {
	current := map[column]string{
		colHandle: "URL handle", colBody: "Description", colPublished: "Published on online store",
		colSKU: "SKU", colBarcode: "Barcode", colGrams: "Weight value (grams)", colTracker: "Inventory tracker",
		colQuantity: "Inventory quantity", colPolicy: "Continue selling when out of stock", colPrice: "Price",
		colCompareAt: "Compare-at price", colShipping: "Requires shipping", colTaxable: "Charge tax",
		colVariantImage: "Variant image URL", colImage: "Product image URL",
	}
	headings := map[string]column{}
	for name, heading := range current {
		headings[fold(string(name))], headings[fold(heading)] = name, name
	}
	for _, name := range []column{
		colTitle, colVendor, colCategory, colType, colTags, colStatus, colGiftCard,
		colSEOTitle, colSEODescription, colImagePosition, colImageAlt,
	} {
		headings[fold(string(name))] = name
	}
	// Exports of 2021 and 2022 had these in place of Type and Product Category.
	headings[fold("Custom Product Type")] = colType
	headings[fold("Standard Product Type")], headings[fold("Standardized Product Type")] = colCategory, colCategory
	for i := range maxOptions {
		headings[fold(string(optionName(i)))], headings[fold(string(optionValue(i)))] = optionName(i), optionValue(i)
	}
	return headings
}

// fold ignores letter case, spacing and punctuation in a heading.
func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// header says where each column is.
type header struct {
	headings  []string
	positions map[column]int
	separator rune
	// linesAbove is the number of lines before the header.
	linesAbove int
}

func readRows(file io.Reader) ([]*row, error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	head, body, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	reader := newReader(body, head.separator)
	var rows []*row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d: %w; the file is cut short, or a quote inside a cell is not doubled",
				head.linesAbove+malformed.StartLine, malformed.Err)
		}
		if err != nil {
			return nil, fmt.Errorf("read the file: %w", err)
		}
		line, _ := reader.FieldPos(0)
		current := &row{header: head, cells: cells, line: head.linesAbove + line}
		if len(cells) > len(head.headings) && !blank(cells[len(head.headings):]) {
			return nil, fmt.Errorf("line %d has %d cells but the header has %d; put quotes around a cell that contains %q",
				current.line, len(cells), len(head.headings), head.separator)
		}
		if !blank(cells) && !slices.Equal(cells, head.headings) {
			rows = append(rows, current)
		}
	}
}

func blank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

func readText(file io.Reader) (string, error) {
	decoded := transform.NewReader(file, textunicode.BOMOverride(transform.Nop))
	content, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("read the file: %w", err)
	case len(content) > maxFileBytes:
		return "", fmt.Errorf("the file is larger than %d MB; export fewer products", maxFileBytes>>20)
	case !utf8.Valid(content) || slices.Contains(content, 0):
		return "", errors.New(`the file is not UTF-8 text; save it as "CSV UTF-8"`)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), nil
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findHeader returns the header and the text from its line on.
func findHeader(text string) (*header, string, error) {
	known := knownHeadings()
	isColumn := func(heading string) bool { return known[fold(heading)] != "" }
	for above := range maxPreambleLines {
		line, rest, _ := strings.Cut(text, "\n")
		for _, separator := range ",;\t|" {
			headings, err := newReader(line, separator).Read()
			if err == nil && len(headings) > 1 && count(headings, isColumn) > 1 {
				head := &header{headings: headings, separator: separator, linesAbove: above}
				return head, text, head.locate(known)
			}
		}
		text = rest
	}
	return nil, "", errors.New("no header row with the columns Handle, Title and Variant Price (or URL handle, Title and Price); " +
		"in Shopify, choose Products > Export")
}

func count(headings []string, matches func(string) bool) int {
	total := 0
	for _, heading := range headings {
		if matches(heading) {
			total++
		}
	}
	return total
}

func (h *header) locate(known map[string]column) error {
	h.positions = map[column]int{}
	for at, heading := range h.headings {
		name, isKnown := known[fold(heading)]
		if earlier, repeated := h.positions[name]; repeated {
			return fmt.Errorf("columns %d (%q) and %d (%q) mean the same; remove one", earlier+1, h.headings[earlier], at+1, heading)
		}
		if isKnown {
			h.positions[name] = at
		}
	}
	for _, required := range []column{colHandle, colTitle, colPrice} {
		if !h.has(required) {
			return fmt.Errorf("the header on line %d has no %q column; in Shopify, choose Products > Export", h.linesAbove+1, required)
		}
	}
	return nil
}

func (h *header) has(name column) bool {
	_, found := h.positions[name]
	return found
}
