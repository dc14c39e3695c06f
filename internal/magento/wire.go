package magento

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// PHP sends the same field as a string, a number or a boolean, depending on
// the release and on where the value came from. These types take each form.

// text is a scalar as text, or a list of them joined by commas, as Magento
// stores one. Null and objects are empty.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(t))
	case '[':
		var items []text
		err := json.Unmarshal(data, &items)
		parts := make([]string, len(items))
		for i, item := range items {
			parts[i] = string(item)
		}
		*t = text(strings.Join(parts, ","))
		return err
	case 'n', '{':
		*t = ""
	case 't':
		*t = "1"
	case 'f':
		*t = "0"
	default:
		*t = text(data)
	}
	return nil
}

func (t text) isSet() bool { return t != "" && t != "0" }

func (t text) decimal() (decimal.Decimal, bool) {
	value, err := decimal.NewFromString(strings.TrimSpace(string(t)))
	return value, err == nil
}

type integer int

func (n *integer) UnmarshalJSON(data []byte) error {
	var digits text
	if err := digits.UnmarshalJSON(data); err != nil || digits == "" {
		return err
	}
	value, err := strconv.Atoi(string(digits))
	if err != nil {
		return fmt.Errorf("%.40s is not a whole number", data)
	}
	*n = integer(value)
	return nil
}

func (n integer) String() string { return strconv.Itoa(int(n)) }

// section is an object, which PHP writes as [] when it is empty.
type section[T any] struct{ fields T }

func (s *section[T]) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return nil
	}
	return json.Unmarshal(data, &s.fields)
}

// customAttributes holds an entity's EAV values by code.
type customAttributes map[string]text

func (c *customAttributes) UnmarshalJSON(data []byte) error {
	var list []struct {
		Code  string `json:"attribute_code"`
		Value text   `json:"value"`
	}
	err := json.Unmarshal(data, &list)
	*c = make(customAttributes, len(list))
	for _, attribute := range list {
		(*c)[attribute.Code] = attribute.Value
	}
	return err
}
