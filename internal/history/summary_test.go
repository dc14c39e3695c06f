package history

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASummaryShowsWhereLongValuesDiffer(t *testing.T) {
	t.Parallel()
	const care = `{"namespace":"custom","key":"care","value":"Wash cool and dry flat, away from the sun and from any radiator."}`
	material := func(value string) string { return `{"namespace":"custom","key":"material","value":"` + value + `"}` }
	translated := func(value string) string {
		return `{"_match":{"namespace":"custom","key":"material"},"value":"` + value + `"}`
	}
	start := strings.Repeat("é", 70)
	for _, c := range []struct{ was, now, want string }{
		{"[" + care + "," + material("Wool") + "]", "[" + care + "," + material("Hemp") + "]", "f.custom.material: Wool → Hemp"},
		{"[" + care + "]", "[" + care + "," + material("Hemp") + "]", "f.custom.material: none → Hemp"},
		{"[" + translated("Wolle") + "]", "[" + translated("Hanf") + "]", "f.custom.material: Wolle → Hanf"},
		{`"` + start + `old"`, `"` + start + `new"`, "f: …" + start[:60] + "old → …" + start[:60] + "new"},
		{`"short"`, `"` + start + `"`, "f: short → " + start[:120] + "…"},
		{`["a"]`, `["a","b"]`, `f: ["a"] → ["a","b"]`},
	} {
		assert.Equal(t, c.want, Change{Field: "f", OldValue: json.RawMessage(c.was), NewValue: json.RawMessage(c.now)}.summarize())
	}
}
