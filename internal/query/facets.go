package query

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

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

// Facet lists its values, the most frequent first.
type Facet struct {
	Name   string
	Values []FacetValue
}

// FacetValue is a value and how many products have it.
type FacetValue struct {
	Value string
	Count int32
}

// SummaryStatement counts the matches and every facet in one pass.
type SummaryStatement struct {
	Statement
	// selected are the facets that the filter narrows. Each has the bit of its position.
	selected []string
}

// Summary returns the statement that counts each facet without its own
// selection. It groups the products by the selections that they miss: those
// that miss none count for every facet, and those that miss one for that facet alone.
func (s Search) Summary() (SummaryStatement, error) {
	var others []Condition
	selections := make(map[string][]Condition)
	for _, condition := range s.Filter.conjuncts() {
		if condition.facet == "" {
			others = append(others, condition)
		} else {
			selections[condition.facet] = append(selections[condition.facet], condition)
		}
	}

	var b builder
	selected := slices.Sorted(maps.Keys(selections))
	if len(selected) > maxSelectedFacets {
		b.refuse("a filter may select from at most %d facets", maxSelectedFacets)
		selected = nil
	}
	missed := []string{"0"}
	for i, name := range selected {
		missed = append(missed, fmt.Sprintf("CASE WHEN %s THEN 0 ELSE %d END", All(selections[name]...).write(&b), 1<<i))
	}
	statement, err := b.finish(
		"SELECT missed, count(*), string_agg(packed, '') FROM (SELECT", strings.Join(missed, " + "), "AS missed, t.packed",
		s.from(&b), "AND", All(others...).write(&b),
		"OFFSET 0) products WHERE missed & (missed - 1) = 0 GROUP BY missed",
	)
	return SummaryStatement{Statement: statement, selected: selected}, err
}

// Key is equal for statements that ask the same.
func (s SummaryStatement) Key() string { return s.Statement.Key() + strings.Join(s.selected, "\x00") }

// Run counts.
func (s SummaryStatement) Run(ctx context.Context, db dbgen.DBTX) (Summary, error) {
	type group struct {
		Missed, Products int
		Packed           []byte
	}
	groups, err := collect(ctx, db, s.Statement, pgx.RowToStructByPos[group])
	if err != nil {
		return Summary{}, err
	}
	var summary Summary
	var seen []int32
	tallies := make(map[int]tally, len(groups))
	for _, g := range groups {
		if g.Missed == 0 {
			summary.Total = g.Products
		}
		tallies[g.Missed] = countPacked(g.Packed, &seen)
	}
	values, err := dbgen.New(db).FacetValues(ctx, seen)
	if err != nil {
		return Summary{}, fmt.Errorf("name facet values: %w", err)
	}

	facets := make(map[string][]FacetValue)
	for _, value := range values {
		count := tallies[0].of(value.ID)
		if position := slices.Index(s.selected, value.Name); position >= 0 {
			count += tallies[1<<position].of(value.ID)
		}
		if count > 0 {
			facets[value.Name] = append(facets[value.Name], FacetValue{Value: value.Value, Count: count})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(facets)) {
		slices.SortFunc(facets[name], func(a, b FacetValue) int {
			return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Value, b.Value))
		})
		summary.Facets = append(summary.Facets, Facet{Name: name, Values: facets[name]})
	}
	return summary, nil
}

// tally holds a count for each facet value's number.
type tally []int32

func (t tally) of(id int32) int32 {
	if int(id) >= len(t) {
		return 0
	}
	return t[id]
}

// countPacked counts four-byte numbers, and appends each distinct one to seen.
func countPacked(packed []byte, seen *[]int32) tally {
	const width, signBit = 4, 1 << 31
	var counts tally
	for ; len(packed) >= width; packed = packed[width:] {
		id := int32(binary.BigEndian.Uint32(packed) &^ signBit)
		if int(id) >= len(counts) {
			counts = append(counts, make(tally, int(id)+1-len(counts))...)
		}
		if counts[id]++; counts[id] == 1 {
			*seen = append(*seen, id)
		}
	}
	return counts
}

// Size returns roughly the bytes that the summary takes.
func (s Summary) Size() int {
	const perValue = 32
	size := 0
	for _, facet := range s.Facets {
		for _, value := range facet.Values {
			size += perValue + len(value.Value)
		}
	}
	return size
}
