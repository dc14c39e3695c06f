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
	price     int
	available bool
	size      string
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

func (p modelProduct) facets() map[string][]string {
	var sizes []string
	for _, v := range p.variants {
		sizes = append(sizes, v.size)
	}
	return map[string][]string{
		"vendor": {p.vendor}, "tags": p.tags, "availableForSale": {fmt.Sprint(p.available())},
		"option:Size": slices.Compact(slices.Sorted(slices.Values(sizes))),
	}
}

// modelFilter is one filter in both forms.
type modelFilter struct {
	input map[string]any
	holds func(modelProduct) bool
	facet string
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

func drawLeaf(t *rapid.T) modelFilter {
	text, textHolds := drawStringTest(t)
	number, numberHolds := drawNumberTest(t)
	flag := rapid.Bool().Draw(t, "flag")
	onFacet := func(name string, input map[string]any) modelFilter {
		return modelFilter{input, func(p modelProduct) bool { return textHolds(p.facets()[name]) }, name}
	}
	size := []any{map[string]any{"name": "Size", "value": text}}
	leaves := []modelFilter{
		onFacet("vendor", map[string]any{"vendor": text}),
		onFacet("tags", map[string]any{"tags": text}),
		onFacet("option:Size", map[string]any{"options": size}),
		{map[string]any{"availableForSale": map[string]any{"ne": flag}}, func(p modelProduct) bool { return p.available() != flag }, "availableForSale"},
		{map[string]any{"title": text}, func(p modelProduct) bool { return textHolds([]string{p.title}) }, ""},
		{map[string]any{"price": number}, func(p modelProduct) bool { return numberHolds(p.prices()) }, ""},
		{
			map[string]any{"metafields": map[string]any{"namespace": "custom", "key": "rating", "number": number}},
			func(p modelProduct) bool { return numberHolds([]int{p.rating}[:min(p.rating, 1)]) }, "",
		},
		{
			map[string]any{"variants": map[string]any{"some": map[string]any{"price": number, "selectedOptions": size}}},
			func(p modelProduct) bool {
				return slices.ContainsFunc(p.variants, func(v modelVariant) bool { return numberHolds([]int{v.price}) && textHolds([]string{v.size}) })
			}, "",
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
	switch shape {
	case 3:
		return modelFilter{map[string]any{"not": a.input}, func(p modelProduct) bool { return !a.holds(p) }, a.facet}
	case 4:
		return modelFilter{map[string]any{"or": both}, func(p modelProduct) bool { return a.holds(p) || b.holds(p) }, shared}
	default:
		return modelFilter{map[string]any{"not": map[string]any{"and": both}}, func(p modelProduct) bool { return !a.holds(p) || !b.holds(p) }, shared}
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
