package model

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Escaped backslashes and whole surrogate pairs match first, so that they are kept.
var unstorableEscape = regexp.MustCompile(
	`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u0000|\\u[dD][89a-fA-F][[:xdigit:]]{2}`)

// CleanJSON makes a document acceptable to JSONB: it drops NUL and replaces
// lone surrogates and invalid UTF-8 with U+FFFD.
func CleanJSON(document []byte) []byte {
	if !utf8.Valid(document) {
		document = bytes.ToValidUTF8(document, []byte("\uFFFD"))
	}
	if !bytes.Contains(document, []byte(`\u0000`)) && !bytes.Contains(document, []byte(`\ud`)) && !bytes.Contains(document, []byte(`\uD`)) {
		return document
	}
	return unstorableEscape.ReplaceAllFunc(document, func(escape []byte) []byte {
		switch {
		case string(escape) == `\u0000`:
			return nil
		case len(escape) == len(`\ud800`):
			return []byte(`\ufffd`)
		default:
			return escape
		}
	})
}

// CleanText does the same for a value bound to a text column.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}
