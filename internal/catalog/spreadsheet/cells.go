package spreadsheet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/currency"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/table"
)

// clearWord is how a cell says null, since an empty one changes nothing.
const clearWord = "(clear)"

const currencyPath = "price.currency"

var (
	failedFormula = regexp.MustCompile(`^#(N/A|NV|REF!|BEZUG!|VALUE!|WERT!|DIV/0!|NAME\?|NUM!|NULL!)$`)
	withSymbol    = regexp.MustCompile(`^(\p{Sc}|[A-Z]{3})?[\s\p{Zs}]*(.*?)[\s\p{Zs}]*(\p{Sc}|[A-Z]{3})?$`)
	// A comma belongs to many an image's address, so it parts two only before the next one.
	nextAddress = regexp.MustCompile(`[,;\s]\s*(https?://)`)
)

// readCells returns the row's values by path, and adds a fault for each cell that it cannot read.
func (f *File) readCells(row table.Row, r *Record) map[string]any {
	values := map[string]any{}
	named := strings.ToUpper(f.code(row, currencyPath))
	for _, c := range f.columns {
		cell := row.Cells[c.at]
		if cell.Text == "" && cell.Number == "" {
			continue
		}
		value, err := f.read(c, cell)
		if _, symbol := splitSymbol(cell.Text); err == nil && c.Form() == message.FormAmount && symbol != "" {
			if named, err = f.currencyOf(symbol, named); named != "" && f.code(row, currencyPath) == "" {
				values[currencyPath] = named
			}
		}
		if err != nil {
			r.Faults = append(r.Faults, fmt.Errorf("column %q is %.60q: %w", c.heading, cell.Text, err))
			continue
		}
		values[c.Path] = value
	}
	return values
}

func (f *File) read(c column, cell table.Cell) (value any, err error) {
	switch {
	case strings.EqualFold(cell.Text, clearWord):
		return nil, nil //nolint:nilnil // Nil is JSON's null.
	case failedFormula.MatchString(cell.Text):
		return nil, errors.New("its formula has failed; correct it, or empty the cell")
	}
	switch c.Form() {
	case message.FormKey:
		value, err = table.Code(cell)
	case message.FormFlag:
		value, err = table.Flag(cmp.Or(cell.Number, cell.Text))
	case message.FormNumber, message.FormAmount:
		value, err = f.readNumber(c, cell)
	case message.FormTime:
		var at time.Time
		at, err = f.Time(cell)
		value = formatTime(at)
	case message.FormList:
		value, err = readList(c.Path, cell.Text)
	default:
		value = readText(cell)
	}
	if err != nil {
		return nil, err
	}
	return value, c.Check(value)
}

// readText gives a long number such as a barcode in full, where a workbook shows 4.00638E+12.
func readText(cell table.Cell) string {
	if cell.Number != "" && strings.Contains(cell.Text, "E+") {
		return cell.Number
	}
	return cell.Text
}

func (f *File) readNumber(c column, cell table.Cell) (json.Number, error) {
	digits, mark := cell.Text, f.mark
	if cell.Number != "" {
		digits, mark = cell.Number, "."
	} else if c.Form() == message.FormAmount {
		digits, _ = splitSymbol(digits)
	}
	number, err := table.Decimal(digits, mark)
	return json.Number(number.String()), err
}

// splitSymbol parts "12,50 €" or "USD 12.50" into the number and the currency.
func splitSymbol(text string) (digits, symbol string) {
	match := withSymbol.FindStringSubmatch(text)
	if match == nil || (match[1] != "" && match[3] != "") {
		return text, ""
	}
	return match[2], match[1] + match[3]
}

// currencyOf returns the row's currency once a symbol beside an amount has had its say. Many currencies share $ or ¥,
// so those name none, but must fit the one that applies.
func (f *File) currencyOf(symbol, named string) (string, error) {
	code := cmp.Or(map[string]string{"€": "EUR", "£": "GBP", "₹": "INR"}[symbol], symbol)
	if _, err := currency.ParseISO(code); err == nil && named == "" {
		return code, nil
	}
	expected := cmp.Or(named, f.options.Currency)
	unit, err := currency.ParseISO(expected)
	switch {
	case code == expected, err == nil && fmt.Sprint(currency.NarrowSymbol(unit)) == symbol:
		return named, nil
	case expected != "":
		return named, fmt.Errorf("the currency here is %s; correct the cell, or the row's currency column", expected)
	case len([]rune(symbol)) > 1:
		return named, table.ErrNotNumber
	default:
		return named, nil
	}
}

// readList takes items parted by | or line breaks, or else a JSON array, which can hold what plain items cannot.
func readList(path, text string) ([]any, error) {
	var items []any
	if strings.HasPrefix(text, "[") {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&items); err != nil || decoder.More() {
			return nil, errors.New("write a JSON array, or plain items with | between them")
		}
		return items, nil
	}
	separators := "|\n"
	if path == "categoryIds" || path == "tags" {
		separators += ",;"
	}
	parts := strings.FieldsFunc(nextAddress.ReplaceAllString(text, "|$1"), func(r rune) bool { return strings.ContainsRune(separators, r) })
	for _, part := range slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }) {
		items = append(items, strings.TrimSpace(part))
	}
	return items, nil
}

func formatTime(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }
