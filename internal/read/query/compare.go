package query

import (
	"fmt"
	"strconv"
	"strings"
)

// StringFilter compares text, letter case included. Nil fields test nothing.
type StringFilter struct {
	Eq, Ne                         *string
	In                             *[]string
	Contains, StartsWith, EndsWith *string
}

// RangeFilter compares numbers or times. fmt.Sprint must give a T as Postgres reads it.
type RangeFilter[T any] struct {
	Eq, Ne           *T
	In               *[]T
	Gt, Gte, Lt, Lte *T
}

// BooleanFilter compares a flag.
type BooleanFilter struct {
	Eq, Ne *bool
}

// test writes one comparison of a value.
type test func(b *builder, value string) string

// On applies the filter, which may be nil, to a field.
func (f *StringFilter) On(field Field) Condition {
	if f == nil {
		return Condition{}
	}
	var tests []test
	add := func(format string, operand *string) {
		if operand != nil {
			tests = append(tests, compare(format, *operand, "text"))
		}
	}
	add("%s = %s", f.Eq)
	add("strpos(%s, %s) > 0", f.Contains)
	add("starts_with(%s, %s)", f.StartsWith)
	add("right(%[1]s, length(%[2]s)) = %[2]s", f.EndsWith)
	if f.In != nil {
		tests = append(tests, among(*f.In, "text"))
	}
	if f.Ne == nil {
		return field.passes(tests...)
	}
	return All(field.passes(tests...), Not(field.passes(compare("%s = %s", *f.Ne, "text"))))
}

// On applies the filter, which may be nil, to a field.
func (f *RangeFilter[T]) On(field Field) Condition {
	if f == nil {
		return Condition{}
	}
	var tests []test
	add := func(format string, operand *T) {
		if operand != nil {
			tests = append(tests, compare(format, fmt.Sprint(*operand), field.sqlType))
		}
	}
	add("%s = %s", f.Eq)
	add("%s > %s", f.Gt)
	add("%s >= %s", f.Gte)
	add("%s < %s", f.Lt)
	add("%s <= %s", f.Lte)
	if f.In != nil {
		operands := make([]string, len(*f.In))
		for i, operand := range *f.In {
			operands[i] = fmt.Sprint(operand)
		}
		tests = append(tests, among(operands, field.sqlType))
	}
	if f.Ne == nil {
		return field.passes(tests...)
	}
	return All(field.passes(tests...), Not(field.passes(compare("%s = %s", fmt.Sprint(*f.Ne), field.sqlType))))
}

// On applies the filter, which may be nil, to a boolean field or to a text that spells one.
func (f *BooleanFilter) On(field Field) Condition {
	if f == nil {
		return Condition{}
	}
	equals := func(operand bool) Condition {
		if field.sqlType == "boolean" {
			return field.passes(func(b *builder, value string) string { return value + " = " + b.bind(operand, "boolean") })
		}
		return field.passes(compare("%s = %s", strconv.FormatBool(operand), "text"))
	}
	var conditions []Condition
	if f.Eq != nil {
		conditions = append(conditions, equals(*f.Eq))
	}
	if f.Ne != nil {
		conditions = append(conditions, Not(equals(*f.Ne)))
	}
	return All(conditions...)
}

// compare converts its operand in a subquery. A cast from text is not folded, and would run for every row.
func compare(format, operand, sqlType string) test {
	return func(b *builder, value string) string {
		if sqlType == "text" {
			return fmt.Sprintf(format, value, b.bind(operand, "text"))
		}
		return fmt.Sprintf(format, value, "(SELECT "+b.bindAs(operand, sqlType)+")")
	}
}

func among(operands []string, sqlType string) test {
	return func(b *builder, value string) string {
		if sqlType == "text" {
			return value + " = ANY(" + b.bind(operands, "text[]") + ")"
		}
		return value + " IN (SELECT unnest(" + b.bind(operands, "text[]") + ")::" + sqlType + ")"
	}
}

// passes holds when one value of the field passes all the tests.
func (f Field) passes(tests ...test) Condition {
	if len(tests) == 0 {
		return Condition{}
	}
	condition := Condition{facet: f.facet, onVariant: f.onVariant, sql: func(b *builder) string {
		value := f.value(b)
		written := make([]string, len(tests))
		for i, test := range tests {
			b.countCondition()
			written[i] = test(b, value)
		}
		all := "(" + strings.Join(written, " AND ") + ")"
		b.beyondShape = b.beyondShape || !f.ofShape
		switch {
		case f.inherits:
			return "CASE WHEN v.options ? " + b.bind(f.facet, "text") + " THEN " + all + " ELSE " + b.inherit(f.ofProduct.passes(tests...)) + " END"
		case f.some != nil:
			return f.some(b, all)
		default:
			return all
		}
	}}
	if f.ofProduct != nil {
		condition.implies = f.ofProduct.passes(tests...).write
	}
	return condition
}
