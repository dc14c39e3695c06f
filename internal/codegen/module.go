package codegen

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// module is TypeScript being written. Names and descriptions come from users,
// so all of them pass through quote, property, comment or claim.
type module struct {
	strings.Builder
	taken map[string]bool
}

func newModule() *module {
	return &module{taken: map[string]bool{"Selected": true, "Required": true, "Pick": true, "Array": true, "Object": true}}
}

func (m *module) line(format string, args ...any) {
	fmt.Fprintf(m, format+"\n", args...)
}

func (m *module) comment(indent, text string) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "*/", `*\/`)
	lines := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	switch {
	case text == "":
	case len(lines) == 1:
		m.line("%s/** %s */", indent, lines[0])
	default:
		m.line("%s/**", indent)
		for _, line := range lines {
			m.line("%s", strings.TrimRight(indent+" * "+line, " "))
		}
		m.line("%s */", indent)
	}
}

// declare starts a top-level declaration.
func (m *module) declare(description, format string, args ...any) {
	m.line("")
	m.comment("", description)
	m.line("export "+format, args...)
}

func (m *module) field(description, name string, optional bool, tsType string) {
	m.comment("  ", description)
	m.line("  %s: %s;", property(name, optional), tsType)
}

func (m *module) guard(name, needs, condition string) {
	m.declare("Whether value is of type "+name+". The query must select "+needs+".",
		"function is%s(value: unknown): value is %s {", name, name)
	m.line("  return %s;", condition)
	m.line("}")
}

var wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)

// claim returns an unused type name made of the words in text.
func (m *module) claim(text string) string {
	var base string
	for _, word := range wordPattern.FindAllString(text, -1) {
		base += strings.ToUpper(word[:1]) + word[1:]
	}
	if !identifierPattern.MatchString(base) {
		base = "Type" + base
	}
	name := base
	for n := 2; m.taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	m.taken[name] = true
	return name
}

var identifierPattern = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

func property(name string, optional bool) string {
	if !identifierPattern.MatchString(name) {
		name = quote(name)
	}
	if optional {
		return name + "?"
	}
	return name
}

// quote uses JSON's escapes, since JavaScript does not know all of Go's.
func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always encodes.
	return string(quoted)
}

func union(types []string) string {
	if len(types) == 0 {
		return "never"
	}
	return strings.Join(types, " | ")
}

func arrayOf(tsType string) string {
	if identifierPattern.MatchString(tsType) {
		return tsType + "[]"
	}
	return "Array<" + tsType + ">"
}
