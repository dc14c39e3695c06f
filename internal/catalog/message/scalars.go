package message

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

// maxKeyLength keeps a pair of ids inside a B-tree entry at four bytes a character.
const maxKeyLength = 255

const (
	maxWholeDigits    = 15
	maxFractionDigits = 20
	decimalPattern    = `[0-9]{1,15}(\.[0-9]{1,20})?$`
	momentPattern     = `^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}:[0-9]{2}`
)

var (
	errRequired = errors.New("is required")

	decimalText = regexp.MustCompile(`^-?` + decimalPattern)
	// A long exponent would take unbounded time and memory to write out.
	decimalNumber = regexp.MustCompile(`^-?[0-9.]{1,64}([eE][-+]?[0-9]{1,2})?$`)
	currencyCode  = regexp.MustCompile(`^[A-Za-z]{3}$`)
)

func text() *shape {
	return &shape{schema: keywords{"type": "string"}, read: func(value any) (any, error) {
		if _, ok := value.(string); !ok {
			return nil, wrongType("a string", value)
		}
		return value, nil
	}}
}

func boolean() *shape {
	return &shape{form: FormFlag, schema: keywords{"type": "boolean"}, read: func(value any) (any, error) {
		if _, ok := value.(bool); !ok {
			return nil, wrongType("true or false", value)
		}
		return value, nil
	}}
}

func key() *shape {
	return &shape{
		form:   FormKey,
		schema: keywords{"type": []string{"string", "number"}, "pattern": `\S`, "maxLength": maxKeyLength},
		read:   func(value any) (any, error) { return readKey(value) },
	}
}

func readKey(value any) (string, error) {
	switch typed := value.(type) {
	case json.Number:
		if !decimalNumber.MatchString(string(typed)) {
			return "", wrongType("a string or a shorter number", value)
		}
		// 42.0 is how spreadsheets and data frames write 42.
		exact, err := decimal.NewFromString(string(typed))
		return exact.String(), err
	case string:
		// Padding from a fixed-width column would silently keep two sources' products apart.
		if typed = strings.TrimSpace(typed); typed == "" || utf8.RuneCountInString(typed) > maxKeyLength {
			return "", fmt.Errorf("must have 1 to %d characters", maxKeyLength)
		}
		return typed, nil
	default:
		return "", wrongType("a string or a number", value)
	}
}

func readDecimal(value any) (decimal.Decimal, error) {
	var digits string
	switch typed := value.(type) {
	case json.Number:
		if decimalNumber.MatchString(string(typed)) {
			digits = string(typed)
		}
	case string:
		if typed = strings.TrimSpace(typed); decimalText.MatchString(typed) {
			digits = typed
		}
	}
	exact, err := decimal.NewFromString(digits)
	if err != nil {
		return exact, wrongType("a number such as 1234.50, with a point and no grouping", value)
	}
	if exact.NumDigits()+int(exact.Exponent()) > maxWholeDigits {
		return exact, fmt.Errorf("must have at most %d digits before the point", maxWholeDigits)
	}
	if exact.Exponent() < -maxFractionDigits {
		exact = exact.Round(maxFractionDigits)
	}
	return exact, nil
}

func decimalSchema(signed bool) keywords {
	schema := keywords{"type": []string{"string", "number"}, "exclusiveMaximum": math.Pow10(maxWholeDigits)}
	if signed {
		schema["pattern"], schema["exclusiveMinimum"] = "^-?"+decimalPattern, -math.Pow10(maxWholeDigits)
	} else {
		schema["pattern"], schema["minimum"] = "^"+decimalPattern, 0
	}
	return schema
}

// FormatAmount writes money with two decimals, or more where it has more.
func FormatAmount(exact decimal.Decimal) string {
	if exact.Equal(exact.Truncate(2)) {
		return exact.StringFixed(2)
	}
	return exact.String()
}

func amount() *shape { return money(false) }

func signedAmount() *shape { return money(true) }

func money(signed bool) *shape {
	return &shape{form: FormAmount, schema: decimalSchema(signed), read: func(value any) (any, error) {
		exact, err := readDecimal(value)
		if err == nil && !signed && exact.IsNegative() {
			err = errors.New("must not be negative")
		}
		return FormatAmount(exact), err
	}}
}

func number() *shape {
	return &shape{form: FormNumber, schema: decimalSchema(true), read: func(value any) (any, error) {
		exact, err := readDecimal(value)
		return json.Number(exact.String()), err
	}}
}

func integer() *shape {
	schema := keywords{"type": "integer", "minimum": math.MinInt32, "maximum": math.MaxInt32}
	return &shape{form: FormNumber, schema: schema, read: func(value any) (any, error) {
		exact, err := readDecimal(value)
		if _, isNumber := value.(json.Number); !isNumber || err != nil || !exact.IsInteger() {
			return nil, wrongType("a whole number", value)
		}
		if whole := exact.IntPart(); whole < math.MinInt32 || whole > math.MaxInt32 {
			return nil, fmt.Errorf("must be between %d and %d", math.MinInt32, math.MaxInt32)
		}
		return json.Number(exact.String()), nil
	}}
}

func currency() *shape {
	return &shape{schema: keywords{"type": "string", "pattern": currencyCode.String()}, read: func(value any) (any, error) {
		if code := word(value); currencyCode.MatchString(code) {
			return strings.ToUpper(code), nil
		}
		return nil, wrongType("a three-letter code such as EUR", value)
	}}
}

func oneOf(choices ...string) *shape {
	return &shape{schema: keywords{"enum": choices}, read: func(value any) (any, error) {
		given := word(value)
		if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, given) }); i >= 0 {
			return choices[i], nil
		}
		return nil, wrongType("one of "+strings.Join(choices, ", "), value)
	}}
}

func flagOr(other *shape) *shape {
	schema := keywords{"anyOf": []keywords{{"type": "boolean"}, other.describe()}}
	return &shape{schema: schema, read: func(value any) (any, error) {
		if _, ok := value.(bool); ok {
			return value, nil
		}
		return other.normalize(value)
	}}
}

func moment() *shape {
	layouts := []string{time.RFC3339, "2006-01-02T15:04:05Z0700", time.DateTime,
		time.DateTime + "Z07:00", time.DateTime + "Z07", time.DateTime + " Z0700"}
	return &shape{form: FormTime, schema: keywords{"type": "string", "pattern": momentPattern}, read: func(value any) (any, error) {
		spelling := strings.ToUpper(word(value))
		for _, layout := range layouts {
			if at, err := time.Parse(layout, spelling); err == nil && at.UTC().Year() > 0 && at.UTC().Year() < 10000 {
				return at.UTC(), nil
			}
		}
		return nil, wrongType("a time with its zone such as 2026-03-01T10:00:00Z, or 2026-03-01 10:00:00 in UTC", value)
	}}
}

// scalars is a string, number or boolean, or a list of them.
func scalars() *shape {
	types := []string{"string", "number", "boolean"}
	one := &shape{read: func(value any) (any, error) {
		switch value.(type) {
		case string, bool:
			return value, nil
		case json.Number:
			digits, err := readKey(value)
			return json.Number(digits), err
		default:
			return nil, wrongType("a string, number or boolean, or a list of them", value)
		}
	}}
	schema := keywords{"type": append(slices.Clone(types), "array"), "items": keywords{"type": types}}
	several := list(one)
	return &shape{schema: schema, read: func(value any) (any, error) {
		if _, isList := value.([]any); isList {
			return several.normalize(value)
		}
		return one.normalize(value)
	}}
}

// word is empty for anything but a string.
func word(value any) string {
	text, _ := value.(string)
	return strings.TrimSpace(text)
}

func wrongType(wanted string, value any) error {
	var got string
	switch typed := value.(type) {
	case nil:
		got = "null"
	case map[string]any:
		got = "an object"
	case []any:
		got = "a list"
	case string:
		got = strconv.Quote(abbreviate(typed))
	default:
		got = abbreviate(fmt.Sprint(typed))
	}
	return fmt.Errorf("must be %s, not %s", wanted, got)
}

func abbreviate(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}
