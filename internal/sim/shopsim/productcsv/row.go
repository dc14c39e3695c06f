package productcsv

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/table"
)

// row reads cells and keeps the first fault that it finds in them.
type row struct {
	*header
	cells []table.Cell
	line  int
	err   error
	// thousandthsMark is the "." or "," before the three decimals of the file's prices, if they have three.
	thousandthsMark string
}

func (r *row) cell(name column) table.Cell {
	if at, found := r.positions[name]; found {
		return r.cells[at]
	}
	return table.Cell{}
}

func (r *row) text(name column) string { return r.cell(name).Text }

func (r *row) reject(name column, advice string) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s is %q; %s", r.line, r.Headings[r.positions[name]], r.text(name), advice)
	}
}

func (r *row) flag(name column, whenEmpty bool) bool {
	if r.text(name) == "" {
		return whenEmpty
	}
	on, err := table.Flag(r.text(name))
	if err != nil {
		r.reject(name, err.Error())
	}
	return on
}

func (r *row) sellsWhenOutOfStock() bool {
	switch strings.ToLower(r.text(colPolicy)) {
	case "continue", "true":
		return true
	case "deny", "false", "":
	default:
		r.reject(colPolicy, "write deny or continue")
	}
	return false
}

func (r *row) status() string {
	switch status := strings.ToUpper(r.text(colStatus)); status {
	case "":
		return "ACTIVE"
	case "ACTIVE", "DRAFT", "ARCHIVED", "UNLISTED":
		return status
	}
	r.reject(colStatus, "write active, draft, archived or unlisted")
	return ""
}

// No group of thousands follows a zero or four digits.
var thousandths = regexp.MustCompile(`^(?:0?|\d{4,})([.,])\d{3}$`)

func (r *row) number(name column) decimal.Decimal {
	text, mark := cmp.Or(r.cell(name).Number, r.text(name)), ""
	switch {
	case text == "":
		return decimal.Zero
	case r.cell(name).Number != "" || r.isExportedWeight(name, text):
		mark = "."
	case r.isPriceInThousandths(name, text):
		mark = r.thousandthsMark
	}
	value, err := table.Decimal(text, mark)
	if errors.Is(err, table.ErrAmbiguous) {
		r.reject(name, "that could be thousands or decimals, so write it like 1234 or 1.23, or name a currency with three decimals")
	} else if err != nil {
		r.reject(name, err.Error())
	}
	return value
}

// isExportedWeight spots grams that Shopify converted from ounces or pounds, such as 907.185.
func (r *row) isExportedWeight(name column, text string) bool {
	return name == colGrams && r.Separator == ',' && strings.Contains(text, ".")
}

func (r *row) isPriceInThousandths(name column, text string) bool {
	return (name == colPrice || name == colCompareAt) && r.thousandthsMark != "" && strings.Contains(text, r.thousandthsMark)
}

// findThousandthsMark looks for a price, such as 0.750, that can only have three
// decimals. Failing that, a currency with three implies Shopify's own point.
func findThousandthsMark(rows []*row, currencyDecimals int) string {
	for _, r := range rows {
		for _, name := range []column{colPrice, colCompareAt} {
			if match := thousandths.FindStringSubmatch(r.text(name)); match != nil {
				return match[1]
			}
		}
	}
	if currencyDecimals == 3 {
		return "."
	}
	return ""
}

func (r *row) whole(name column) int {
	value := r.number(name)
	if !value.IsInteger() || value.Abs().GreaterThan(decimal.New(1, 9)) {
		r.reject(name, "write a whole number of at most a billion")
	}
	return int(value.IntPart())
}

// money returns two decimals, or three where the file's prices have three, and "" for an empty cell.
func (r *row) money(name column) string {
	if r.text(name) == "" {
		return ""
	}
	value := r.number(name)
	decimals := int32(2)
	if r.thousandthsMark != "" {
		decimals = 3
	}
	if value.IsNegative() || !value.Round(decimals).Equal(value) {
		r.reject(name, fmt.Sprintf("write a price that is not negative and has at most %d decimals", decimals))
	}
	return value.StringFixed(decimals)
}

func (r *row) code(name column) string {
	text, err := table.Code(r.cell(name))
	if err != nil {
		r.reject(name, err.Error())
	}
	return text
}

func (r *row) address(name column) string {
	text := r.text(name)
	scheme, _, _ := strings.Cut(strings.ToLower(text), "://")
	if text != "" && scheme != "https" && scheme != "http" {
		r.reject(name, "write an address that starts with https://")
	}
	return text
}
