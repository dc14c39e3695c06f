package message

import "strings"

// A Form says what sort of value a field takes, to a reader whose input is all text.
type Form int

// The forms. An object has none of its own, only its members do.
const (
	FormText Form = iota
	FormKey
	FormFlag
	FormNumber
	FormAmount
	FormTime
	FormList
)

// A Field is a place in a message that takes one value.
type Field struct {
	Path  string
	shape *shape
}

// Form returns the field's form.
func (f Field) Form() Form { return f.shape.form }

// Check says what is wrong with a decoded JSON value, if anything. It may change the value in place.
func (f Field) Check(value any) error {
	_, err := f.shape.normalize(value)
	return err
}

// Fields returns the fields of a kind's messages. Those of a dictionary are given once, by a path that ends in a dot.
func (k Kind) Fields() []Field {
	var all []Field
	for name, field := range k.shape().fields {
		switch {
		case name == "replace":
		case field.entry != nil:
			all = append(all, Field{name + ".", field.entry})
		case field.fields == nil:
			all = append(all, Field{name, field})
		default:
			for part, member := range field.fields {
				all = append(all, Field{name + "." + part, member})
			}
		}
	}
	return all
}

// Entry returns the field for one key of a dictionary, and false if f is no dictionary.
func (f Field) Entry(key string) (Field, bool) {
	return Field{f.Path + key, f.shape}, strings.HasSuffix(f.Path, ".")
}
