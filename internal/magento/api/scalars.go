package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// PHP sends the same field as a string, a number or a boolean, depending on
// the release and on where the value came from. These types take each form.

// Text is a scalar as text, or a list of them joined by commas, as Magento
// stores one. Null, objects and lists within a list are empty.
type Text string

// UnmarshalJSON takes any JSON value.
func (t *Text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(t))
	case '[':
		var items []json.RawMessage
		err := json.Unmarshal(data, &items)
		parts := make([]string, len(items))
		for i, item := range items {
			// Following nested lists would read the whole value again at each level.
			if item[0] != '[' {
				err = errors.Join(err, (*Text)(&parts[i]).UnmarshalJSON(item))
			}
		}
		*t = Text(strings.Join(parts, ","))
		return err
	case 'n', '{':
		*t = ""
	case 't':
		*t = "1"
	case 'f':
		*t = "0"
	default:
		*t = Text(data)
	}
	return nil
}

// IsSet reads a flag.
func (t Text) IsSet() bool { return t != "" && t != "0" }

// Decimal reads a number, if the text is one.
func (t Text) Decimal() (decimal.Decimal, bool) {
	value, err := decimal.NewFromString(strings.TrimSpace(string(t)))
	return value, err == nil
}

// Integer is a whole number, and zero for null.
type Integer int

// UnmarshalJSON takes a number or its digits in a string.
func (n *Integer) UnmarshalJSON(data []byte) error {
	var digits Text
	if err := digits.UnmarshalJSON(data); err != nil || digits == "" {
		return err
	}
	value, err := strconv.Atoi(string(digits))
	if err != nil {
		return fmt.Errorf("%.40s is not a whole number", data)
	}
	*n = Integer(value)
	return nil
}

func (n Integer) String() string { return strconv.Itoa(int(n)) }
