package graph

import (
	"encoding/json"
	"strconv"
)

// rawJSON is the scalar JSON. It stays encoded, which keeps every digit and little memory.
type rawJSON []byte

func (rawJSON) ImplementsGraphQLType(name string) bool { return name == "JSON" }

func (v *rawJSON) UnmarshalGraphQL(input any) (err error) {
	*v, err = json.Marshal(input)
	return err
}

func (v rawJSON) MarshalJSON() ([]byte, error) { return v, nil }

// UnmarshalJSON shares the stored document, which nothing modifies.
func (v *rawJSON) UnmarshalJSON(encoded []byte) error {
	*v = encoded
	return nil
}

// as returns nil for a missing value and for one of another type.
func as[T any](value rawJSON) *T {
	var decoded *T
	if json.Unmarshal(value, &decoded) != nil {
		return nil
	}
	return decoded
}

// child returns an object's member or a list's item, and nil if there is none.
func (v rawJSON) child(name string) rawJSON {
	if members := as[map[string]rawJSON](v); members != nil {
		return (*members)[name]
	}
	items := orDefault(as[[]rawJSON](v), nil)
	if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < len(items) {
		return items[index]
	}
	return nil
}
