package productcsv

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
)

// row reads cells and keeps the first fault that it finds in them.
type row struct {
	*header
	cells []string
	line  int
	err   error
	// thousandthsMark is the "." or "," before the three decimals of the file's prices, if they have three.
	thousandthsMark string
}

func (r *row) text(name column) string {
	if at, found := r.positions[name]; found && at < len(r.cells) {
		return strings.TrimSpace(r.cells[at])
	}
	return ""
}

func (r *row) reject(name column, advice string) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s is %q; %s", r.line, strings.TrimSpace(r.headings[r.positions[name]]), r.text(name), advice)
	}
}

func (r *row) flag(name column, whenEmpty bool) bool {
	switch strings.ToLower(r.text(name)) {
	case "":
		return whenEmpty
	case "true", "yes", "1":
		return true
	case "false", "no", "0":
		return false
	}
	r.reject(name, "write TRUE or FALSE")
	return false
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

var (
	// A lone separator before exactly three digits could mark decimals or thousands.
	ambiguousNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	pointNumber     = regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([Ee][+-]\d\d?)?$`)
	commaNumber     = regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([Ee][+-]\d\d?)?$`)
	// No group of thousands follows a zero or four digits.
	thousandths = regexp.MustCompile(`^(?:0?|\d{4,})([.,])\d{3}$`)
	roundedCode = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
)

// number reads 1234.5 as people write it: 1,234.50, 1.234,50 or 1 234,5.
func (r *row) number(name column) decimal.Decimal {
	text := strings.Join(strings.Fields(strings.ReplaceAll(r.text(name), "'", "")), "")
	switch {
	case text == "":
		return decimal.Zero
	case ambiguousNumber.MatchString(text) && r.isPriceInThousandths(name, text):
		text = strings.ReplaceAll(text, ",", ".")
	case ambiguousNumber.MatchString(text) && !r.isExportedWeight(name, text):
		r.reject(name, "that could be thousands or decimals, so write it like 1234 or 1.23, or name a currency with three decimals")
		return decimal.Zero
	case pointNumber.MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case commaNumber.MatchString(text):
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	default:
		text = ""
	}
	value, err := decimal.NewFromString(text)
	if err != nil {
		r.reject(name, "write a plain number such as 19.90, with no symbol or unit")
	}
	return value
}

// isExportedWeight spots grams that Shopify converted from ounces or pounds, such as 907.185.
func (r *row) isExportedWeight(name column, text string) bool {
	return name == colGrams && r.separator == ',' && strings.Contains(text, ".")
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
	// A spreadsheet can save 19.9 as 19.899999999999999.
	if value.IsNegative() || !value.Round(decimals).Equal(value.Round(8)) {
		r.reject(name, fmt.Sprintf("write a price that is not negative and has at most %d decimals", decimals))
	}
	return value.StringFixed(decimals)
}

// code reads a SKU or barcode, which an export guards from spreadsheets with an apostrophe.
func (r *row) code(name column) string {
	if roundedCode.MatchString(r.text(name)) {
		r.reject(name, "a spreadsheet has rounded it, so export again and keep the column as text")
	}
	return strings.TrimPrefix(r.text(name), "'")
}

func (r *row) address(name column) string {
	text := r.text(name)
	scheme, _, _ := strings.Cut(strings.ToLower(text), "://")
	if text != "" && scheme != "https" && scheme != "http" {
		r.reject(name, "write an address that starts with https://")
	}
	return text
}
