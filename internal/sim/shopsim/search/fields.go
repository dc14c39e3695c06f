package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Text matches a whole value in any letter case. A trailing * matches a prefix,
// and commas outside quotes separate alternatives.
func Text[T any](get func(T) string) Field[T] {
	return AnyText(func(item T) []string { return []string{get(item)} })
}

// AnyText is Text for a field with several values, such as tags.
func AnyText[T any](get func(T) []string) Field[T] {
	return func(term Term) func(T) bool {
		wanted := []string{term.Value}
		if !term.Quoted {
			wanted = strings.Split(term.Value, ",")
		}
		matches := func(value string) bool {
			return slices.ContainsFunc(wanted, func(pattern string) bool { return textMatches(pattern, value) })
		}
		return func(item T) bool { return slices.ContainsFunc(get(item), matches) }
	}
}

func textMatches(pattern, value string) bool {
	if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
		return strings.HasPrefix(strings.ToLower(value), strings.ToLower(prefix))
	}
	return strings.EqualFold(pattern, value)
}

// Words matches any part of a text.
func Words[T any](get func(T) string) Field[T] {
	return func(term Term) func(T) bool {
		wanted := strings.ToLower(strings.Trim(term.Value, "*"))
		return func(item T) bool { return strings.Contains(strings.ToLower(get(item)), wanted) }
	}
}

// Number compares whole numbers, such as ids.
func Number[T any](get func(T) int64) Field[T] {
	return func(term Term) func(T) bool {
		wanted, err := strconv.ParseInt(term.Value, 10, 64)
		return func(item T) bool { return err == nil && term.accepts(cmp.Compare(get(item), wanted)) }
	}
}

// Time compares timestamps.
func Time[T any](get func(T) time.Time) Field[T] {
	return func(term Term) func(T) bool {
		text := term.Value
		if !term.Quoted {
			text, _, _ = strings.Cut(text, "T")
		}
		layout := time.RFC3339
		if len(text) == len(time.DateOnly) {
			layout = time.DateOnly
		}
		wanted, err := time.Parse(layout, text)
		return func(item T) bool { return err == nil && term.accepts(get(item).Compare(wanted)) }
	}
}

func (t Term) accepts(order int) bool {
	switch {
	case order < 0:
		return strings.HasPrefix(t.Comparator, "<")
	case order > 0:
		return strings.HasPrefix(t.Comparator, ">")
	}
	return t.Comparator == "" || strings.HasSuffix(t.Comparator, "=")
}
