package graph

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

// The inputs of the filters in sdl/filters.graphql.
type (
	stringFilter   = query.StringFilter
	booleanFilter  = query.BooleanFilter
	intFilter      = query.RangeFilter[int32]
	decimalFilter  = query.RangeFilter[decimalInput]
	dateTimeFilter = query.RangeFilter[dateTimeInput]
)

var decimalText = regexp.MustCompile(`^-?([0-9]{1,40}(\.[0-9]{0,40})?|\.[0-9]{1,40})$`)

// rawJSON is the scalar JSON in an argument.
type rawJSON []byte

func (rawJSON) ImplementsGraphQLType(name string) bool { return name == "JSON" }

func (v *rawJSON) UnmarshalGraphQL(input any) (err error) {
	*v, err = json.Marshal(input)
	return err
}

// decimalInput is a number in an argument, kept as text so that no digit is lost.
type decimalInput string

func (decimalInput) ImplementsGraphQLType(name string) bool { return name == "Decimal" }

func (d *decimalInput) UnmarshalGraphQL(input any) error {
	text := fmt.Sprint(input)
	if number, ok := input.(float64); ok {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if !decimalText.MatchString(text) {
		return refusal.New(refusal.BadInput, "%.60q is not a Decimal, such as 19.99", text)
	}
	*d = decimalInput(text)
	return nil
}

// dateTimeInput is a time in an argument, as RFC 3339 in UTC.
type dateTimeInput string

func (dateTimeInput) ImplementsGraphQLType(name string) bool { return name == "DateTime" }

func (d *dateTimeInput) UnmarshalGraphQL(input any) error {
	const lastYear = 9999
	text := fmt.Sprint(input)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil && parsed.UTC().Year() >= 1 && parsed.UTC().Year() <= lastYear {
			*d = dateTimeInput(parsed.UTC().Format(time.RFC3339Nano))
			return nil
		}
	}
	return refusal.New(refusal.BadInput, "%.60q is not a DateTime, such as 2026-03-01T10:00:00Z or 2026-03-01", text)
}

// UnmarshalJSON is for the filter of a content type, which arrives as JSON.
func (d *decimalInput) UnmarshalJSON(encoded []byte) error {
	return fromJSON(encoded, d.UnmarshalGraphQL)
}

// UnmarshalJSON is for the filter of a content type, which arrives as JSON.
func (d *dateTimeInput) UnmarshalJSON(encoded []byte) error {
	return fromJSON(encoded, d.UnmarshalGraphQL)
}

func fromJSON(encoded []byte, convert func(any) error) error {
	value, err := decodeValue(packed.JSON(encoded))
	if err != nil {
		return err
	}
	return convert(value)
}
