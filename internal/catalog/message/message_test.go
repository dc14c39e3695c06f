package message_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/udl-go/udl/internal/catalog/message"
)

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func decodeAll(body string) ([]message.Message, error) {
	decoder := message.NewDecoder(message.Products)
	var messages []message.Message
	for raw, err := range message.Split(context.Background(), iotest.HalfReader(strings.NewReader(body))) {
		if err != nil {
			return messages, err
		}
		decoded, err := decoder.Decode(raw, now)
		if err != nil {
			return messages, err
		}
		messages = append(messages, decoded)
	}
	return messages, nil
}

func TestEverySpellingGivesTheCleanResult(t *testing.T) {
	t.Parallel()
	const clean = `{"id":"42","modifiedAt":"2026-03-01T10:00:00Z","name":"Café","visibility":"none","price":{"regular":"12.50","currency":"EUR"},"categoryIds":[{"id":"3"}]}`
	lines := clean + "\n" + clean + "\n"
	want, err := decodeAll(lines)
	require.NoError(t, err)
	require.Len(t, want, 2)
	assert.Equal(t, map[string]json.RawMessage{
		"name": []byte(`"Café"`), "visibility": []byte(`"none"`), "categoryIds": []byte(`[{"id":"3"}]`),
		"price.regular": []byte(`"12.50"`), "price.currency": []byte(`"EUR"`),
	}, want[0].Values)

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	require.NoError(t, err)
	bodies := []string{
		utf16, "\ufeff" + lines, "\n\n" + clean + "\n \n" + clean,
		"\ufeff [\r\n" + clean + ",\r\n" + clean + "\r\n]\r\n", "[" + clean + "][]\n[" + clean + "]",
	}
	for _, change := range [][2]string{
		{"\n", "\r\n"}, {",", ",\n  "}, {"é", `\u00e9`}, {`"42"`, `42`}, {`"42"`, `42.0`},
		{`"12.50"`, `12.5`}, {`"12.50"`, `"12.500000"`}, {`"12.50"`, `1.25e1`},
		{`"42"`, `" 42 "`}, {"12.50", " 12.50 "}, {"EUR", "eur "}, {"none", "NONE"}, {`{"id":"3"}`, `3`}, {`{"id":"3"}`, `{"id":3,"position":null}`},
		{"T10:00:00Z", " 10:00:00"}, {"T10:00:00Z", "T11:00:00.000+01:00"}, {"T10:00:00Z", " 10:00:00+00"}, {"T10:00:00Z", "T05:00:00-0500"},
	} {
		bodies = append(bodies, strings.ReplaceAll(lines, change[0], change[1]))
	}
	for _, body := range bodies {
		got, err := decodeAll(body)
		require.NoError(t, err, body)
		assert.Equal(t, want, got, body)
	}
}

func TestARejectionNamesItsCause(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`"id":null`:                                     "id: is required",
		`"id":""`:                                       "id: must have 1 to 255 characters",
		`"id":1e999999`:                                 "id: must be a string or a shorter number",
		`"modifiedAt":"01/02/2026"`:                     "modifiedAt: must be a time with its zone",
		`"modifiedAt":"2026-03-01T10:00:00"`:            "modifiedAt: must be a time with its zone",
		`"modifiedAt":"2026-03-01T12:05:01Z"`:           "more than five minutes ahead",
		`"modifiedAt":"1969-12-31T23:59:59Z"`:           "before 1970",
		`"title":"Mug"`:                                 "title: unknown field; the fields are attributes, categoryIds",
		`"name":5`:                                      "name: must be a string, not 5",
		`"enabled":"yes"`:                               `enabled: must be true or false, not "yes"`,
		`"price":9.5`:                                   "price: must be an object, not 9.5",
		`"price":{"regular":"1,234"}`:                   "price.regular: must be a number such as 1234.50",
		`"price":{"regular":-1}`:                        "price.regular: must not be negative",
		`"price":{"regular":1e15}`:                      "price.regular: must have at most 15 digits",
		`"images":[{"url":"a"},{"label":"b"}]`:          "images[1].url: is required",
		`"images":[{"url":"a","width":1.5}]`:            "images[0].width: must be a whole number",
		`"images":[null]`:                               "images[0]: must be an object, not null",
		`"links":[{"type":"related"}]`:                  "links[0]: needs productId or productSku",
		`"attributes":{"size":{"w":1}}`:                 "attributes.size: must be a string, number or boolean",
		`"options":[{"code":"a","values":[{"url":1}]}]`: "options[0].values[0].url: unknown field",
		`"replace":["colour"]`:                          "replace[0]: must be one of attributes,",
		"\"name\":\"Caf\xe9\"":                          "not UTF-8",
		`"name":"` + strings.Repeat("x", 8<<20) + `"`:   "larger than the limit of 8 MB",
	} {
		_, err := message.NewDecoder(message.Products).Decode([]byte(`{"id":1,"modifiedAt":"2026-03-01T12:05:00Z",`+fields+`}`), now)
		assert.ErrorContains(t, err, want)
	}
}

func TestABrokenBodySaysWhere(t *testing.T) {
	t.Parallel()
	const good = `{"id":1,"modifiedAt":"2026-03-01T10:00:00Z"}`
	for body, want := range map[string][2]int{
		"sku,name\nmug,Mug\n":             {0, 1},
		good + "\n\n{'id':2}\n" + good:    {1, 3},
		good + "\n]":                      {1, 2},
		good + ",\n" + good:               {1, 1},
		"[\n" + good + "\n" + good + "]":  {1, 3},
		"[\n" + good + ",\n]":             {1, 3},
		"[\n" + good + "}":                {1, 2},
		"[" + good + ",\n" + good:         {2, 2},
		"[" + good + ",":                  {1, 1},
		good + "\n" + `{"id":2,"modified`: {1, 2},
		strings.Repeat("[", 20_000):       {0, 1},
	} {
		messages, err := decodeAll(body)
		unreadable, ok := errors.AsType[*message.BodyError](err)
		require.True(t, ok, "%.80s gave %v", body, err)
		assert.Equal(t, want, [2]int{unreadable.Index, unreadable.Line}, "%.80s", body)
		assert.Len(t, messages, want[0])
	}
}

func TestHasField(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]bool{
		"description": true, "attributes": true, "attributes.color": true, "seo.title": true, "urlPath": true,
		"summary": false, "seo.colour": false, "attributes.": false, "name.first": false, "id": false,
	} {
		assert.Equal(t, want, message.HasField(path), path)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`[{"id":1,"modifiedAt":"2026-03-01 10:00:00","price":{"regular":1.5e1,"tiers":[{"quantity":2,"price":"1"}]},"attributes":{"a":[1,"\u0000"]}}]`)
	f.Add(`{"id":"\ud800","modifiedAt":"2026-03-01T10:00:00Z","createdAt":"0001-01-01T00:00:00+01:00","options":[{"code":1,"values":[2]}],"replace":["seo"]}`)
	f.Fuzz(func(t *testing.T, body string) {
		messages, _ := decodeAll(body)
		for _, decoded := range messages {
			require.NotEmpty(t, decoded.ID)
			require.NotContains(t, decoded.ID, "\x00")
			// Canonical values must be their own canonical form, or a repeat would count as a change.
			for path, value := range decoded.Values {
				var wrapped any = value
				name, part, nested := strings.Cut(path, ".")
				if nested {
					wrapped = map[string]any{part: value}
				}
				encoded, err := json.Marshal(map[string]any{"id": decoded.ID, "modifiedAt": decoded.ModifiedAt, name: wrapped})
				require.NoError(t, err)
				again, err := decodeAll(string(encoded))
				require.NoError(t, err)
				require.Equal(t, value, again[0].Values[path])
			}
		}
	})
}
