package query

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// Where tests one free-form field. Operands are JSON, and nil ones test nothing.
type Where[JSON ~[]byte] struct {
	Field                          string
	Eq, Ne, Gt, Gte, Lt, Lte       *JSON
	In                             *[]JSON
	Contains, StartsWith, EndsWith *string
	Exists                         *bool
}

// Owner is the name of a node's source.
func Owner() Field { return column("t.source", "text") }

// Scope is a node's locale or store view.
func Scope() Field { return column("t.scope", "text") }

// Is holds when a text field has the value.
func (f Field) Is(value string) Condition { return f.passes(compare("%s = %s", value, "text")) }

// contentValue selects a free-form field by its name, or else by a dotted path. JSON's null counts as missing.
func contentValue(b *builder, name string) string {
	const fields = "coalesce(t.data -> 'data', t.data)"
	b.readsAnyField = true
	places := []string{fields + " -> " + b.bind(name, "text")}
	if strings.Contains(name, ".") {
		path := strings.Split(name, ".")
		places = append(places, fields+" #> "+b.bind(path, "text[]"),
			"nullif(jsonb_path_query_array("+fields+", "+b.bindAs(throughLists(path), "jsonpath")+"), '[]')")
	}
	if slices.Contains([]string{"contentfulId", "createdAt", "updatedAt", "nodeId"}, name) {
		places = append(places, "t.data -> "+b.bind(name, "text"))
	}
	return "nullif(coalesce(" + strings.Join(places, ", ") + "), 'null')"
}

// throughLists returns the SQL/JSON path that takes a number as a position in a list, and looks for any other name in each item.
func throughLists(path []string) string {
	steps := "lax $"
	for _, name := range path {
		if position, err := strconv.ParseUint(name, 10, 16); err == nil {
			steps += fmt.Sprintf("[%d]", position)
		} else {
			// A string always encodes, and a path has JSON's escapes.
			quoted, _ := json.Marshal(name)
			steps += "." + string(quoted)
		}
	}
	return steps + "[*]"
}

// ContentSortKey orders a free-form field: numbers by value, times by their instant, other text without case or accents.
func ContentSortKey(name string) Field {
	return Field{sqlType: "jsonb", value: func(b *builder) string {
		return `(SELECT CASE WHEN jsonb_typeof(v) <> 'string' THEN v
			ELSE to_jsonb(coalesce(to_char(udl_instant(v #>> '{}') AT TIME ZONE 'UTC', 'YYYY-MM-DD"t"HH24:MI:SS.US'), udl_fold(v #>> '{}'))) END
			FROM (SELECT ` + contentValue(b, name) + " OFFSET 0) field (v))"
	}}
}

// Condition holds when the field's value, or one item of its list, passes all the tests.
func (w Where[JSON]) Condition() Condition {
	whole := Field{value: func(b *builder) string { return contentValue(b, w.Field) }}
	items := column("item", "jsonb")
	items.some = func(b *builder, test string) string {
		return "EXISTS (SELECT FROM jsonb_path_query(" + whole.value(b) + ", 'lax $[*]') item WHERE " + test + ")"
	}
	conditions := []Condition{items.passes(w.tests()...)}
	if w.Ne != nil {
		conditions = append(conditions, Not(items.passes(equalsOneOf(*w.Ne))))
	}
	if w.Exists != nil && *w.Exists {
		conditions = append(conditions, whole.Exists())
	} else if w.Exists != nil {
		conditions = append(conditions, Not(whole.Exists()))
	}
	return All(conditions...)
}

func (w Where[JSON]) tests() []test {
	var tests []test
	if w.Eq != nil {
		tests = append(tests, equalsOneOf(*w.Eq))
	}
	if w.In != nil {
		tests = append(tests, equalsOneOf(*w.In...))
	}
	addOrdered := func(operator string, operand *JSON) {
		if operand != nil {
			tests = append(tests, ordered(operator, *operand))
		}
	}
	addOrdered(">", w.Gt)
	addOrdered(">=", w.Gte)
	addOrdered("<", w.Lt)
	addOrdered("<=", w.Lte)
	addText := func(format string, operand *string) {
		if operand != nil {
			tests = append(tests, onString(compare(format, *operand, "text")))
		}
	}
	addText("strpos(%s, %s) > 0", w.Contains)
	addText("starts_with(%s, %s)", w.StartsWith)
	addText("right(%[1]s, length(%[2]s)) = %[2]s", w.EndsWith)
	return tests
}

// Only an operand that looks like a date or a time makes a test read each value as one.
var (
	datePattern = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	timePattern = regexp.MustCompile(`^"\d{4}-\d\d-\d\dT`)
)

// equalsOneOf takes two times as equal if they are the same instant.
func equalsOneOf[JSON ~[]byte](operands ...JSON) test {
	return func(b *builder, value string) string {
		var texts, times []string
		for _, operand := range operands {
			if !bytes.Equal(model.CleanJSON(operand), operand) {
				b.refuse("a value must be valid UTF-8 without NUL characters")
			}
			if texts = append(texts, string(operand)); timePattern.Match(operand) {
				times = append(times, string(operand[1:len(operand)-1]))
			}
		}
		equal := among(texts, "jsonb")(b, value)
		if times == nil {
			return equal
		}
		return "(" + equal + " OR udl_instant(" + value + " #>> '{}') IN (SELECT udl_instant(unnest(" + b.bind(times, "text[]") + "))))"
	}
}

func onString(passes test) test {
	return func(b *builder, value string) string {
		return "(jsonb_typeof(" + value + ") = 'string' AND " + passes(b, "("+value+` #>> '{}') COLLATE "C"`) + ")"
	}
}

// ordered compares numbers with numbers, times with times whatever their zones, and other text by code point.
func ordered(operator string, operand []byte) test {
	var decoded any
	if json.Unmarshal(operand, &decoded) != nil {
		decoded = nil
	}
	format := "%s " + operator + " %s"
	switch decoded := decoded.(type) {
	case float64:
		return func(b *builder, value string) string {
			return "(jsonb_typeof(" + value + ") = 'number' AND " + compare(format, string(operand), "jsonb")(b, value) + ")"
		}
	case string:
		if datePattern.MatchString(decoded) {
			format = "coalesce(udl_instant(%[1]s) " + operator + " (SELECT udl_instant(%[2]s)), %[1]s " + operator + " %[2]s)"
		}
		return onString(compare(format, decoded, "text"))
	default:
		return func(b *builder, _ string) string {
			b.refuse("gt, gte, lt and lte take a number or a string")
			return "false"
		}
	}
}
