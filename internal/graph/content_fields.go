package graph

import (
	"encoding/json"
	"math"
	"strings"
)

// freeForm resolves the fields that ContentfulEntry and PushedNode share.
type freeForm struct {
	node
	whole  rawJSON
	fields map[string]rawJSON
}

type freeFormNode interface {
	member
	content() *freeForm
}

type fieldArgs struct{ Field string }

func (f *freeForm) content() *freeForm { return f }

func (f *freeForm) setFields(whole rawJSON) error {
	f.whole = whole
	return json.Unmarshal(whole, &f.fields)
}

// at finds a field by its name, or else by a dotted path.
func (f *freeForm) at(field string) rawJSON {
	if value, found := f.fields[field]; found {
		return value
	}
	path := strings.Split(field, ".")
	value := f.fields[path[0]]
	for _, name := range path[1:] {
		if value = value.child(name); value == nil {
			break
		}
	}
	return value
}

// charged admits a value, which may be as large as the whole document.
func (f *freeForm) charged(value rawJSON) rawJSON {
	if !f.request().chargeBytes(len(value)) {
		return rawJSON("{}")
	}
	return value
}

func (f *freeForm) Data() rawJSON { return f.charged(f.whole) }

func (f *freeForm) Value(args fieldArgs) *rawJSON {
	value := f.at(args.Field)
	if value == nil {
		return nil
	}
	return new(f.charged(value))
}

func (f *freeForm) String(args fieldArgs) *string { return as[string](f.charged(f.at(args.Field))) }
func (f *freeForm) Float(args fieldArgs) *float64 { return as[float64](f.at(args.Field)) }
func (f *freeForm) Boolean(args fieldArgs) *bool  { return as[bool](f.at(args.Field)) }

// Int takes 4.0 too, which is how some languages write a whole number.
func (f *freeForm) Int(args fieldArgs) *int32 {
	number := f.Float(args)
	if number == nil || *number != math.Trunc(*number) || *number < math.MinInt32 || *number > math.MaxInt32 {
		return nil
	}
	return new(int32(*number))
}
