package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// checkEqual fails unless every server gives the same values, for up to 200 of the handles.
func checkEqual(ctx context.Context, w work, servers []*server) error {
	const samples = 200
	for i := 0; i < len(w.handles); i += max(1, len(w.handles)/samples) {
		var expected []string
		for _, s := range servers {
			values, err := s.values(ctx, w, w.handles[i])
			if err != nil {
				return fmt.Errorf("%s, %s %q: %w", s.name, w.name, w.handles[i], err)
			}
			if expected == nil {
				expected = values
			}
			if !slices.Equal(expected, values) {
				return fmt.Errorf("%s and %s differ on %s %q: %s", servers[0].name, s.name, w.name, w.handles[i], difference(expected, values))
			}
		}
	}
	return nil
}

func (s *server) values(ctx context.Context, w work, handle string) ([]string, error) {
	body, err := w.body(s, handle)
	if err != nil {
		return nil, err
	}
	reply, err := s.ask(ctx, body)
	if err != nil {
		return nil, err
	}
	return valuesOf(reply)
}

// dataOf returns the one root field of a reply that has no errors.
func dataOf(reply []byte) (json.RawMessage, error) {
	var response struct {
		Data   map[string]json.RawMessage
		Errors []any
	}
	if err := json.Unmarshal(reply, &response); err != nil {
		return nil, err
	}
	for _, field := range response.Data {
		if len(response.Errors) == 0 && string(field) != "null" {
			return field, nil
		}
	}
	return nil, fmt.Errorf("the reply has errors or no data: %.300s", reply)
}

// valuesOf lists a reply's scalars in order, each with its field's name, and leaves out how they are nested.
func valuesOf(reply []byte) ([]string, error) {
	data, err := dataOf(reply)
	if err != nil {
		return nil, err
	}
	return appendValues(nil, json.NewDecoder(bytes.NewReader(data)), "")
}

func appendValues(values []string, tokens *json.Decoder, field any) ([]string, error) {
	token, err := tokens.Token()
	if err != nil {
		return nil, err
	}
	if _, nested := token.(json.Delim); !nested {
		return append(values, fmt.Sprintf("%s=%#v", field, token)), nil
	}
	for tokens.More() {
		if token == json.Delim('{') {
			if field, err = tokens.Token(); err != nil {
				return nil, err
			}
		}
		if values, err = appendValues(values, tokens, field); err != nil {
			return nil, err
		}
	}
	_, err = tokens.Token()
	return values, err
}

func difference(a, b []string) string {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return fmt.Sprintf("%.200s against %.200s", a[i], b[i])
		}
	}
	return fmt.Sprintf("%d values against %d", len(a), len(b))
}

// checkSamples fails unless a server's product pages match the simulated shop.
func (m *mirror) checkSamples(ctx context.Context, s *server) error {
	for _, expected := range m.samples {
		body, err := m.productPage().body(s, expected.Handle)
		if err != nil {
			return err
		}
		reply, err := s.ask(ctx, body)
		if err != nil {
			return err
		}
		data, err := dataOf(reply)
		if err != nil {
			return err
		}
		// The page selects neither of these.
		served := product{AvailableForSale: expected.AvailableForSale, PriceRange: expected.PriceRange}
		if err := json.Unmarshal(data, &served); err != nil {
			return err
		}
		if !reflect.DeepEqual(expected, served) {
			return fmt.Errorf("%s serves %+v, and the shop has %+v", s.name, served, expected)
		}
	}
	return nil
}
