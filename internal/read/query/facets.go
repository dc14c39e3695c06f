package query

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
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
	// selected are the facets that the filter narrows.
	selected []string
}

// Summary returns the statement that counts each facet without its own
// selection. A product that misses no selection counts for every facet, and
// one that misses a single selection for that facet alone.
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
	tests := make([]string, len(selected))
	for i, name := range selected {
		tests[i] = All(selections[name]...).write(&b)
	}
	statement, err := b.finish(summarySQL(s.from(&b)+" AND "+All(others...).write(&b), tests))
	return SummaryStatement{Statement: statement, selected: selected}, err
}

// summarySQL selects the total and a list of packed values: first those of the
// products that pass every test, then for each test those that fail it alone.
// Plain aggregates spare the sort that GROUP BY would bring.
func summarySQL(candidates string, tests []string) string {
	if len(tests) == 0 {
		return "SELECT count(*), ARRAY[string_agg(t.packed, '')] " + candidates
	}
	if len(tests) > 1 {
		// Whoever fails at most one test passes one of any two, and an index can find those.
		candidates += " AND (" + tests[0] + " OR " + tests[1] + ")"
	}
	missed, lists := make([]string, len(tests)), []string{"string_agg(packed, '') FILTER (WHERE missed = 0)"}
	for i, test := range tests {
		missed[i] = fmt.Sprintf("CASE WHEN %s THEN 0 ELSE %d END", test, 1<<i)
		lists = append(lists, fmt.Sprintf("string_agg(packed, '') FILTER (WHERE missed = %d)", 1<<i))
	}
	return fmt.Sprintf("SELECT count(*) FILTER (WHERE missed = 0), ARRAY[%s] FROM (SELECT %s AS missed, t.packed %s OFFSET 0) products",
		strings.Join(lists, ", "), strings.Join(missed, " + "), candidates)
}

// Key is equal for statements that ask the same.
func (s SummaryStatement) Key() string { return s.Statement.Key() + strings.Join(s.selected, "\x00") }

// Run counts.
func (s SummaryStatement) Run(ctx context.Context, db dbgen.DBTX) (Summary, error) {
	type totals struct {
		Matches int
		Packed  [][]byte
	}
	rows, err := collect(ctx, db, s.Statement, pgx.RowToStructByPos[totals])
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Total: rows[0].Matches}
	var seen []int32
	var tallies []tally
	for _, packed := range rows[0].Packed {
		tallies = append(tallies, countPacked(packed, &seen))
	}
	values, err := dbgen.New(db).FacetValues(ctx, seen)
	if err != nil {
		return Summary{}, fmt.Errorf("name facet values: %w", err)
	}

	facets := make(map[string][]FacetValue)
	for _, value := range values {
		count := tallies[0].of(value.ID)
		if position := slices.Index(s.selected, value.Name); position >= 0 {
			count += tallies[1+position].of(value.ID)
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

// countPacked counts varints, and appends each distinct one to seen.
func countPacked(packed []byte, seen *[]int32) tally {
	var counts tally
	for {
		number, width := binary.Uvarint(packed)
		if width <= 0 {
			return counts
		}
		packed = packed[width:]
		id := int32(number & math.MaxInt32)
		if int(id) >= len(counts) {
			counts = append(counts, make(tally, int(id)+1-len(counts))...)
		}
		if counts[id]++; counts[id] == 1 {
			*seen = append(*seen, id)
		}
	}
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
