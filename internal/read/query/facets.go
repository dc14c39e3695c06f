package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/dbgen"
)

// maxSelectedFacets is what the bits of an integer can tell apart.
const maxSelectedFacets = 30

// Summary describes all the matches of a search.
type Summary struct {
	Total int
	// Facets are sorted by name.
	Facets []Facet
}

// Facet lists its values in the merchant's order where there is one, or else the most frequent first.
type Facet struct {
	Name   string
	Values []FacetValue
}

// FacetValue is a value and how many products have it.
type FacetValue struct {
	Value string
	Count int32
}

// ByCount orders facet values, the most frequent first.
func ByCount(a, b FacetValue) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Value, b.Value))
}

// SummaryStatement counts the matches and every facet in one pass.
type SummaryStatement struct {
	Statement
	// selected are the facets that the filter narrows. A row's missed has a bit for each that it fails.
	selected []string
	// byVariant means that the statement selects each product with its variants, and not totals.
	byVariant bool
}

// Summary returns the statement that counts each facet without its own
// selection. A variant that misses no selection counts for every facet, and
// one that misses a single selection for that facet alone.
func (s Search) Summary() (SummaryStatement, error) {
	var others []Condition
	bySelection := make(map[string][]Condition)
	for _, condition := range s.Filter.conjuncts() {
		if condition.facet == "" || condition.facet == priceFacet || strings.HasPrefix(condition.facet, MetafieldFacet) {
			others = append(others, condition)
		} else {
			bySelection[condition.facet] = append(bySelection[condition.facet], condition)
		}
	}

	b := s.builder()
	selected := slices.Sorted(maps.Keys(bySelection))
	if len(selected) > maxSelectedFacets {
		b.refuse("a filter may select from at most %d facets", maxSelectedFacets)
		selected = nil
	}
	selections := make([]Condition, len(selected))
	for i, name := range selected {
		selections[i] = All(bySelection[name]...)
	}
	otherOfProduct, otherOfVariant := All(others...).byLevel()
	candidates := s.from(&b) + " AND " + All(otherOfProduct...).write(&b) + " AND " + All(otherOfVariant...).implied(&b)
	if len(selections) > 1 {
		// Whoever fails at most one test passes one of any two, and an index can find those.
		candidates += " AND (" + selections[0].implied(&b) + " OR " + selections[1].implied(&b) + ")"
	}

	summary := SummaryStatement{selected: selected}
	var sql string
	if _, ofVariant := s.Filter.byLevel(); onlyInStock(ofVariant) {
		sql = s.inIndexedParts(totalsSQL(&b, selections, len(ofVariant) > 0), candidates)
	} else {
		sql, summary.byVariant = variantsSQL(&b, candidates, selections, All(otherOfVariant...)), true
	}
	var err error
	summary.Statement, err = b.finish(sql)
	return summary, err
}

// missedSQL sets the bit of each selection whose test fails.
func missedSQL(selections []Condition, test func(Condition) string) string {
	sql := "0"
	for i, selection := range selections {
		sql += fmt.Sprintf(" + CASE WHEN %s THEN 0 ELSE %d END", test(selection), 1<<i)
	}
	return sql
}

// Key is equal for statements that ask the same.
func (s SummaryStatement) Key() string { return s.Statement.Key() + strings.Join(s.selected, "\x00") }

// Run counts.
func (s SummaryStatement) Run(ctx context.Context, db dbgen.DBTX) (Summary, error) {
	count := s.countTotals
	if s.byVariant {
		count = s.countVariants
	}
	total, values, err := count(ctx, db)
	if err != nil {
		return Summary{}, err
	}
	facets := make(map[string][]FacetValue)
	for _, value := range values {
		if value.count > 0 {
			facets[value.Name] = append(facets[value.Name], FacetValue{Value: value.Value, Count: value.count})
		}
	}
	summary := Summary{Total: total}
	for _, name := range slices.Sorted(maps.Keys(facets)) {
		if !strings.HasPrefix(name, orderFacet) {
			slices.SortFunc(facets[name], ByCount)
			summary.Facets = append(summary.Facets, Facet{Name: name, Values: inMerchantOrder(facets[name], facets[orderFacet+name])})
		}
	}
	return summary, nil
}

// countedValue is a row of facet_values.
type countedValue struct {
	dbgen.FacetValue
	// selection is the position of the selection that it is counted without, or -1.
	selection int
	count     int32
}

func (s SummaryStatement) nameValues(ctx context.Context, db dbgen.DBTX, ids []int32) ([]countedValue, error) {
	rows, err := dbgen.New(db).FacetValues(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("name facet values: %w", err)
	}
	values := make([]countedValue, len(rows))
	for i, row := range rows {
		values[i] = countedValue{FacetValue: row, selection: slices.Index(s.selected, strings.TrimPrefix(row.Name, orderFacet))}
	}
	return values, nil
}

// Size returns roughly the bytes that the summary takes.
func (s Summary) Size() int {
	size := 0
	for _, facet := range s.Facets {
		size += facet.Size()
	}
	return size
}

// Size returns roughly the bytes that the facet takes.
func (f Facet) Size() int {
	const perValue = 32
	size := 0
	for _, value := range f.Values {
		size += perValue + len(value.Value)
	}
	return size
}
