package magento

import (
	"bytes"
	"encoding/json"

	"github.com/udl-go/udl/internal/magento/api"
)

// Nearly every field of a reply is one of these.
type (
	text    = api.Text
	integer = api.Integer
)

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
