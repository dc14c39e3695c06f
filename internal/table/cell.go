package table

import (
	"errors"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
)

// The ways in which a cell is unreadable. Each text ends with the remedy.
var (
	ErrAmbiguous = errors.New("that could be thousands or decimals, so write it like 1234 or 1.2340")
	ErrNotNumber = errors.New("write a plain number such as 19.90, with no symbol or unit")
	ErrNotFlag   = errors.New("write TRUE or FALSE")
	ErrRounded   = errors.New("a spreadsheet has rounded it, so export again and keep the column as text")
)

var (
	// A lone separator before exactly three digits could mark decimals or thousands.
	ambiguousNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	pointNumber     = regexp.MustCompile(`^[-+]?(\d{0,30}|[1-9]\d{0,2}(,\d{2,3}){0,8},\d{3})(\.\d{1,30})?([Ee][+-]\d\d?)?$`)
	commaNumber     = regexp.MustCompile(`^[-+]?(\d{0,30}|[1-9]\d{0,2}(\.\d{3}){1,9})(,\d{1,30})?([Ee][+-]\d\d?)?$`)
	roundedCode     = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
	formattedNumber = regexp.MustCompile(`^[\d\s]*[.,][\d\s.,]*(E\+\d+)?$|^\dE\+\d+$`)
	spacedThousands = regexp.MustCompile(`[\p{Zs}'’](\d{3})\b`)
)

// compact drops the spaces and apostrophes between thousands, and an apostrophe that guards the cell.
func compact(text string) string {
	return spacedThousands.ReplaceAllString(strings.TrimPrefix(text, "'"), "$1")
}

// DecimalMark returns "." or "," if a number can only be read with that before its decimals, and otherwise "".
func DecimalMark(text string) string {
	text = compact(text)
	switch point, comma := pointNumber.MatchString(text), commaNumber.MatchString(text); {
	case point == comma:
		return ""
	case point:
		return "."
	default:
		return ","
	}
}

// Decimal reads 1234.5 as people write it: 1,234.50, 1.234,50 or 1 234,5. The mark is the one that the file is known to
// have before decimals, or "". It decides what 1,234 means.
func Decimal(text, mark string) (decimal.Decimal, error) {
	text = compact(text)
	if !ambiguousNumber.MatchString(text) {
		mark = DecimalMark(text)
	} else if mark == "" {
		return decimal.Zero, ErrAmbiguous
	}
	switch {
	case mark == ",":
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	case pointNumber.MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	default:
		return decimal.Zero, ErrNotNumber
	}
	value, err := decimal.NewFromString(text)
	if err != nil {
		return decimal.Zero, ErrNotNumber
	}
	// A spreadsheet can save 19.9 as 19.899999999999999.
	return value.Round(8), nil
}

// Flag also knows the words that a spreadsheet in German or French saves for TRUE and FALSE.
func Flag(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "1", "wahr", "ja", "vrai", "oui":
		return true, nil
	case "false", "no", "n", "0", "falsch", "nein", "faux", "non":
		return false, nil
	default:
		return false, ErrNotFlag
	}
}

// Code reads a SKU or another key with its leading zeros. Exports guard those from spreadsheets as '007 or ="007".
func Code(cell Cell) (string, error) {
	const exactDigits = 15
	text := cell.Text
	if cell.Number != "" && formattedNumber.MatchString(text) {
		text = cell.Number
	}
	if roundedCode.MatchString(text) || len(cell.Number) > exactDigits {
		return "", ErrRounded
	}
	if inner, guarded := strings.CutPrefix(text, `="`); guarded {
		return strings.TrimSuffix(inner, `"`), nil
	}
	return strings.TrimPrefix(text, "'"), nil
}
