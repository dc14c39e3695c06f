package graph_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// modelProduct is a product as the plain in-memory evaluation sees it.
type modelProduct struct {
	number               int
	title, vendor, stamp string
	tags                 []string
	// rating is a metafield, and 0 when there is none.
	rating   int
	variants []modelVariant
}

type modelVariant struct {
	price        int
	available    bool
	size, colour string
}

func (p modelProduct) handle() string { return fmt.Sprint("p", p.number) }

// prices has the lowest price, or nothing without variants.
func (p modelProduct) prices() []int {
	if len(p.variants) == 0 {
		return nil
	}
	return []int{slices.MinFunc(p.variants, func(a, b modelVariant) int { return a.price - b.price }).price}
}

func (p modelProduct) available() bool {
	return slices.ContainsFunc(p.variants, func(v modelVariant) bool { return v.available })
}

// offers are the variants, or for a product without any, one that has no price and no options.
func (p modelProduct) offers() []modelVariant {
	if len(p.variants) == 0 {
		return []modelVariant{{}}
	}
	return p.variants
}

func (p modelProduct) facets(v modelVariant) map[string][]string {
	return map[string][]string{
		"vendor": {p.vendor}, "tags": p.tags, "availableForSale": {fmt.Sprint(v.available)},
		"option:Size": unlessZero(v.size), "option:Colour": unlessZero(v.colour),
		"metafield:custom.rating": strings.Fields(strings.Trim(fmt.Sprint(unlessZero(p.rating)), "[]")),
	}
}

func unlessZero[T comparable](value T) []T {
	var zero T
	if value == zero {
		return nil
	}
	return []T{value}
}

// modelFilter is one filter in both forms.
type modelFilter struct {
	input map[string]any
	holds func(modelProduct, modelVariant) bool
	facet string
}

func (f modelFilter) holdsForSome(p modelProduct) bool {
	return slices.ContainsFunc(p.offers(), func(v modelVariant) bool { return f.holds(p, v) })
}

func drawWord(t *rapid.T) string {
	return rapid.SampledFrom([]string{"a", "ab", "Ab", "b%", "b_c", "é", `c'\`}).Draw(t, "word")
}

func drawStringTest(t *rapid.T) (map[string]any, func([]string) bool) {
	operand, other := drawWord(t), drawWord(t)
	operator := rapid.SampledFrom([]string{"eq", "ne", "in", "contains", "startsWith", "endsWith"}).Draw(t, "operator")
	passes := map[string]func(value, operand string) bool{
		"eq":       func(v, o string) bool { return v == o },
		"ne":       func(v, o string) bool { return v == o },
		"in":       func(v, o string) bool { return v == o || v == other },
		"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
	}[operator]
	input := map[string]any{operator: operand}
	if operator == "in" {
		input[operator] = []string{operand, other}
	}
	return input, func(values []string) bool {
		return slices.ContainsFunc(values, func(v string) bool { return passes(v, operand) }) != (operator == "ne")
	}
}

func drawNumberTest(t *rapid.T) (map[string]any, func([]int) bool) {
	operand := rapid.IntRange(1, 12).Draw(t, "number")
	operator := rapid.SampledFrom([]string{"eq", "ne", "in", "gt", "gte", "lt", "lte"}).Draw(t, "operator")
	signs := map[string][]int{"eq": {0}, "ne": {0}, "in": {0}, "gt": {1}, "gte": {0, 1}, "lt": {-1}, "lte": {-1, 0}}[operator]
	return map[string]any{operator: operand}, func(values []int) bool {
		return slices.ContainsFunc(values, func(v int) bool { return slices.Contains(signs, cmp.Compare(v, operand)) }) != (operator == "ne")
	}
}

// drawVariantLeaf takes the name that the options have in the filter.
func drawVariantLeaf(t *rapid.T, options string) modelFilter {
	text, textHolds := drawStringTest(t)
	number, numberHolds := drawNumberTest(t)
	flag, option := rapid.Bool().Draw(t, "flag"), rapid.SampledFrom([]string{"Size", "Colour"}).Draw(t, "option")
	leaves := []modelFilter{
		{
			map[string]any{options: map[string]any{"name": option, "value": text}},
			func(p modelProduct, v modelVariant) bool { return textHolds(p.facets(v)["option:"+option]) }, "option:" + option,
		},
		{
			map[string]any{"availableForSale": map[string]any{"ne": flag}},
			func(_ modelProduct, v modelVariant) bool { return v.available != flag }, "availableForSale",
		},
		{map[string]any{"price": number}, func(_ modelProduct, v modelVariant) bool { return numberHolds(unlessZero(v.price)) }, "price"},
	}
	return leaves[rapid.IntRange(0, len(leaves)-1).Draw(t, "leaf")]
}

func drawLeaf(t *rapid.T) modelFilter {
	if rapid.Bool().Draw(t, "of a variant") {
		return drawVariantLeaf(t, "options")
	}
	text, textHolds := drawStringTest(t)
	number, numberHolds := drawNumberTest(t)
	onFacet := func(name string) modelFilter {
		return modelFilter{map[string]any{name: text}, func(p modelProduct, v modelVariant) bool { return textHolds(p.facets(v)[name]) }, name}
	}
	some := drawVariantLeaf(t, "selectedOptions")
	leaves := []modelFilter{
		onFacet("vendor"),
		onFacet("tags"),
		{map[string]any{"title": text}, func(p modelProduct, _ modelVariant) bool { return textHolds([]string{p.title}) }, ""},
		{
			map[string]any{"metafields": map[string]any{"namespace": "custom", "key": "rating", "number": number}},
			func(p modelProduct, _ modelVariant) bool { return numberHolds(unlessZero(p.rating)) }, "metafield:custom.rating",
		},
		{
			map[string]any{"variants": map[string]any{"some": some.input}},
			func(p modelProduct, _ modelVariant) bool { return len(p.variants) > 0 && some.holdsForSome(p) }, some.facet,
		},
	}
	return leaves[rapid.IntRange(0, len(leaves)-1).Draw(t, "leaf")]
}

// drawFilter never has "and" at its top, so that it is one condition of a search.
func drawFilter(t *rapid.T, depth int) modelFilter {
	shape := rapid.IntRange(0, 5).Draw(t, "shape")
	if depth == 0 || shape < 3 {
		return drawLeaf(t)
	}
	a, b := drawFilter(t, depth-1), drawFilter(t, depth-1)
	shared := ""
	if a.facet == b.facet {
		shared = a.facet
	}
	both := []any{a.input, b.input}
	none := func(f modelFilter) modelFilter {
		return modelFilter{map[string]any{"not": f.input}, func(p modelProduct, _ modelVariant) bool { return !f.holdsForSome(p) }, f.facet}
	}
	switch shape {
	case 3:
		return none(a)
	case 4:
		return modelFilter{map[string]any{"or": both}, func(p modelProduct, v modelVariant) bool { return a.holds(p, v) || b.holds(p, v) }, shared}
	default:
		return none(modelFilter{map[string]any{"and": both}, func(p modelProduct, v modelVariant) bool { return a.holds(p, v) && b.holds(p, v) }, shared})
	}
}

func drawSort(t *rapid.T) ([]any, func(a, b modelProduct) int) {
	fold := strings.NewReplacer("A", "a", "é", "e").Replace
	// A key is empty when the value is missing.
	keys := map[string]func(modelProduct) string{
		"TITLE":              func(p modelProduct) string { return fold(p.title) },
		"VENDOR":             func(p modelProduct) string { return fold(p.vendor) },
		"CREATED_AT":         func(p modelProduct) string { return p.stamp },
		"AVAILABLE_FOR_SALE": func(p modelProduct) string { return fmt.Sprint(p.available()) },
		"PRICE":              func(p modelProduct) string { return strings.Trim(fmt.Sprintf("%03d", p.prices()), "[]") },
	}
	inputs := []any{}
	var comparisons []func(a, b modelProduct) int
	for range rapid.IntRange(0, 2).Draw(t, "keys") {
		field := rapid.SampledFrom([]string{"TITLE", "VENDOR", "CREATED_AT", "AVAILABLE_FOR_SALE", "PRICE"}).Draw(t, "field")
		order := rapid.SampledFrom([]string{"ASC", "DESC"}).Draw(t, "order")
		inputs = append(inputs, map[string]any{"field": field, "order": order})
		comparisons = append(comparisons, func(a, b modelProduct) int {
			x, y := keys[field](a), keys[field](b)
			if x == "" || y == "" || order == "DESC" {
				return strings.Compare(y, x)
			}
			return strings.Compare(x, y)
		})
	}
	return inputs, func(a, b modelProduct) int {
		for _, compare := range comparisons {
			if c := compare(a, b); c != 0 {
				return c
			}
		}
		return a.number - b.number
	}
}
