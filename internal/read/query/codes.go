package query

import "strings"

const (
	// Among other words, a short number or a plain word is a code only by chance.
	shortestCode = 5
	// Fewer digits with punctuation between them are a measure: 1.5 is not 15, and 3/16 is not 316.
	shortestGroupedNumber = 4
)

// addCodes lets each term, and the whole text, match without its punctuation and spaces.
func (t *Text) addCodes() {
	for i, span := range append([]term{t.words()}, t.terms...) {
		joined, hasMeasure := span.joined()
		code := strings.Join(joined, "")
		if len(code) > maxWordBytes {
			continue
		}
		padded := barcodeSpellings(code)
		if i == 0 || len(code) >= shortestCode && span.hasNumber() {
			t.codes = append(append(t.codes, code), padded...)
		}
		// A term such as AB-1-2 is a code, however few its digits.
		isCode := !hasMeasure || i > 0 && !isNumber(span[0].typed)
		for _, w := range span {
			if len(joined) < len(span) && isCode {
				w.addPhrase(joined)
			}
			w.addForms(padded...)
		}
	}
}

// joined runs neighbouring numbers together, and neighbouring words.
func (t term) joined() (joined []string, hasMeasure bool) {
	for start, end := 0, 0; start < len(t); start = end {
		var run string
		for ; end < len(t) && isNumber(t[end].typed) == isNumber(t[start].typed); end++ {
			run += t[end].typed
		}
		joined = append(joined, run)
		hasMeasure = hasMeasure || end-start > 1 && isNumber(run) && len(run) < shortestGroupedNumber
	}
	return joined, hasMeasure
}

// barcodeSpellings returns a long number with other counts of leading zeros. A scanner reads a UPC of 12 digits
// as an EAN of 13, a supplier's file has it as a GTIN of 14, and a spreadsheet drops the zeros.
func barcodeSpellings(code string) (others []string) {
	const fewestDigits, mostDigits = 10, 14
	digits := strings.TrimLeft(code, "0")
	if len(digits) < fewestDigits || strings.Trim(digits, "0123456789") != "" {
		return nil
	}
	for ; len(digits) <= mostDigits; digits = "0" + digits {
		if digits != code {
			others = append(others, digits)
		}
	}
	return others
}
