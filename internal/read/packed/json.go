package packed

import (
	"encoding/json"
	"iter"
	"strings"
)

// JSON is text that is known to be valid and has no white space but spaces, as Postgres writes it. It is read unchecked.
// The empty JSON is a missing value.
type JSON string

// IsObject reports whether the value is an object.
func (j JSON) IsObject() bool { return j != "" && j[0] == '{' }

// IsList reports whether the value is a list.
func (j JSON) IsList() bool { return j != "" && j[0] == '[' }

// IsString reports whether the value is a string.
func (j JSON) IsString() bool { return j != "" && j[0] == '"' }

// IsNumber reports whether the value is a number.
func (j JSON) IsNumber() bool { return j != "" && (j[0] == '-' || j[0] >= '0' && j[0] <= '9') }

// IsBoolean reports whether the value is true or false.
func (j JSON) IsBoolean() bool { return j == "true" || j == "false" }

// IsNull reports whether the value is null or missing.
func (j JSON) IsNull() bool { return j == "" || j == "null" }

// Text returns the text of a string, and "" for any other value.
func (j JSON) Text() string {
	if !j.IsString() {
		return ""
	}
	if strings.IndexByte(string(j), '\\') < 0 {
		return string(j[1 : len(j)-1])
	}
	var text string
	// A string that Postgres wrote always decodes.
	_ = json.Unmarshal([]byte(j), &text)
	return text
}

// Members yields an object's keys, still in their quotes, with their values. Any other value has none.
func (j JSON) Members() iter.Seq2[JSON, JSON] {
	return func(yield func(key, value JSON) bool) {
		if !j.IsObject() {
			return
		}
		for key, at := j.next(1); key != ""; key, at = j.next(at) {
			var value JSON
			if value, at = j.next(at); !yield(key, value) {
				return
			}
		}
	}
}

// Member returns the value of an object's key.
func (j JSON) Member(name string) JSON {
	for key, value := range j.Members() {
		if key.Text() == name {
			return value
		}
	}
	return ""
}

// Items yields a list's items. Any other value has none.
func (j JSON) Items() iter.Seq[JSON] {
	return func(yield func(JSON) bool) {
		if !j.IsList() {
			return
		}
		for item, at := j.next(1); item != "" && yield(item); {
			item, at = j.next(at)
		}
	}
}

// next returns the first value from a position on, and the position after it. At a closing bracket it returns "".
func (j JSON) next(at int) (JSON, int) {
	for j[at] == ' ' || j[at] == ',' || j[at] == ':' {
		at++
	}
	start, depth := at, 0
	for ; ; at++ {
		switch j[at] {
		case '"':
			at = j.closingQuote(at)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return j[start:at], at
			}
		case ',', ':':
			if depth == 0 {
				return j[start:at], at
			}
		}
	}
}

func (j JSON) closingQuote(at int) int {
	for {
		at += 1 + strings.IndexByte(string(j[at+1:]), '"')
		backslashes := 0
		for j[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

// appendCompact leaves out the spaces that Postgres puts between tokens.
func (j JSON) appendCompact(out []byte) []byte {
	for at := 0; at < len(j); at++ {
		switch j[at] {
		case ' ':
		case '"':
			end := j.closingQuote(at)
			out, at = append(out, j[at:end+1]...), end
		default:
			out = append(out, j[at])
		}
	}
	return out
}
