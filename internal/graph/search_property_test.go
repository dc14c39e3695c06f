package graph_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/udl-go/udl/internal/model/shopdoc"
)

func drawProduct(t *rapid.T) modelProduct {
	p := modelProduct{
		title: drawWord(t), vendor: drawWord(t), rating: rapid.IntRange(0, 12).Draw(t, "rating"),
		stamp: rapid.SampledFrom([]string{"", "2026-01-31T10:00:00Z", "2026-02-01T09:00:00Z"}).Draw(t, "stamp"),
		tags:  rapid.SliceOfNDistinct(rapid.Custom(drawWord), 0, 3, rapid.ID).Draw(t, "tags"),
	}
	for range rapid.IntRange(0, 3).Draw(t, "variants") {
		p.variants = append(p.variants, modelVariant{rapid.IntRange(1, 12).Draw(t, "price"), rapid.Bool().Draw(t, "available"), drawWord(t), drawWord(t)})
	}
	return p
}

func (s *shop) model(p modelProduct) {
	document := shopdoc.Product{Handle: p.handle(), Title: p.title, Vendor: p.vendor, Tags: p.tags, CreatedAt: p.stamp}
	if p.rating > 0 {
		document.Metafields = []shopdoc.Metafield{{Namespace: "custom", Key: "rating", Value: fmt.Sprint(p.rating)}}
	}
	var variants []shopdoc.Variant
	for _, v := range p.variants {
		variants = append(variants, variant("sku", fmt.Sprint(v.price, ".00"), v.available, "Size", v.size, "Colour", v.colour))
	}
	s.product(p.number, document, variants...)
}

type searchPage struct {
	List   []struct{ Handle string }
	Search struct {
		Nodes      []struct{ Handle string }
		TotalCount int
		PriceRange *struct{ Min, Max string }
		PageInfo   struct {
			HasNextPage bool
			EndCursor   *string
		}
		Facets []struct {
			Name   string
			Values []struct {
				Value string
				Count int
			}
		}
	}
}

const comparedQuery = `query($filter: ShopifyProductFilter, $sort: [ShopifyProductSort!], $size: Int, $offset: Int, $after: String,
	$country: CountryCode, $language: LanguageCode) @inContext(country: $country, language: $language) {
	list: allShopifyProducts(filter: $filter, sort: $sort, limit: $size, offset: $offset) { handle }
	search: searchShopifyProducts(filter: $filter, sort: $sort, first: $size, after: $after) {
		nodes { handle } totalCount pageInfo { hasNextPage endCursor } priceRange { min max }
		facets(names: ["vendor", "tags", "availableForSale", "option:Size", "option:Colour", "metafield:custom.rating"]) { name values { value count } } } }`

func TestFiltersSortsPagesAndFacetsMatchAPlainEvaluation(t *testing.T) {
	t.Parallel()
	in, s := start(t), newShop("shop")
	products := make([]modelProduct, 40)
	for i := range products {
		products[i] = rapid.Custom(drawProduct).Example(i)
		products[i].number = i + 1
		s.model(products[i])
	}
	in.save(s)

	rapid.Check(t, func(t *rapid.T) { in.compareWith(t, products, map[string]any{}) })
}

// compareWith draws a search, and requires the answers that the products give. The variables may name a context.
func (in *instance) compareWith(t *rapid.T, products []modelProduct, variables map[string]any) {
	var conditions []modelFilter
	inputs := []any{}
	for i := range rapid.IntRange(0, 3).Draw(t, "conditions") {
		conditions = append(conditions, drawFilter(t, 2))
		inputs = append(inputs, conditions[i].input)
	}
	filter := map[string]any{"and": inputs}
	if rapid.Bool().Draw(t, "with variants") {
		some := drawVariantLeaf(t, "selectedOptions")
		filter["variants"] = map[string]any{"some": some.input}
		conditions = append(conditions, some, modelFilter{holds: func(p modelProduct, _ modelVariant) bool { return len(p.variants) > 0 }})
	}
	sort, compare := drawSort(t)
	size := rapid.IntRange(7, 20).Draw(t, "size")
	matches := slices.SortedFunc(slices.Values(matching(products, conditions)), compare)

	variables["filter"], variables["sort"], variables["size"] = filter, sort, size
	for offset := 0; offset == 0 || offset < len(matches); offset += size {
		variables["offset"] = offset
		r, err := in.tryAsk(comparedQuery, variables)
		require.NoError(t, err)
		require.Empty(t, r.Errors)
		var page searchPage
		require.NoError(t, json.Unmarshal(r.Data, &page))

		want := []struct{ Handle string }{}
		for _, p := range matches[offset:min(offset+size, len(matches))] {
			want = append(want, struct{ Handle string }{p.handle()})
		}
		require.Equal(t, want, page.List, "by offset: %v", variables)
		require.Equal(t, want, page.Search.Nodes, "by cursor: %v", variables)
		require.Equal(t, len(matches), page.Search.TotalCount)
		require.Equal(t, offset+size < len(matches), page.Search.PageInfo.HasNextPage)
		require.Equal(t, expectedFacets(products, conditions), page.facetCounts(), "%v", variables)
		require.Equal(t, expectedPrices(products, conditions), page.Search.PriceRange, "%v", variables)
		variables["after"] = page.Search.PageInfo.EndCursor
	}
}

// passing returns the offers that pass every condition but those on one facet.
func passing(p modelProduct, conditions []modelFilter, ignored string) []modelVariant {
	return slices.DeleteFunc(slices.Clone(p.offers()), func(v modelVariant) bool {
		return slices.ContainsFunc(conditions, func(c modelFilter) bool { return c.facet != ignored && !c.holds(p, v) })
	})
}

func matching(products []modelProduct, conditions []modelFilter) []modelProduct {
	return slices.DeleteFunc(slices.Clone(products), func(p modelProduct) bool { return len(passing(p, conditions, "none")) == 0 })
}

func expectedFacets(products []modelProduct, conditions []modelFilter) map[string]int {
	counts := make(map[string]int)
	for name := range (modelProduct{}).facets(modelVariant{}) {
		for _, p := range products {
			var values []string
			for _, v := range passing(p, conditions, name) {
				values = append(values, p.facets(v)[name]...)
			}
			for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
				counts[name+"="+value]++
			}
		}
	}
	return counts
}

func expectedPrices(products []modelProduct, conditions []modelFilter) *struct{ Min, Max string } {
	var prices []int
	for _, p := range products {
		for _, v := range passing(p, conditions, "price") {
			prices = append(prices, unlessZero(v.price)...)
		}
	}
	if len(prices) == 0 {
		return nil
	}
	return &struct{ Min, Max string }{fmt.Sprint(slices.Min(prices), ".00"), fmt.Sprint(slices.Max(prices), ".00")}
}

func (p searchPage) facetCounts() map[string]int {
	counts := make(map[string]int)
	for _, facet := range p.Search.Facets {
		for _, value := range facet.Values {
			counts[facet.Name+"="+value.Value] = value.Count
		}
	}
	return counts
}
