package query

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// totalsSQL serves a filter that asks nothing of a variant, or only that it is in stock. It selects the total and
// two lists of packed values, those to count and those to take off again: first of the products that pass every
// selection, then for each selection of those that fail it alone. Plain aggregates spare the sort that GROUP BY would bring.
func totalsSQL(b *builder, selections []Condition, inStock bool) func(candidates string) string {
	if len(selections) == 0 {
		return func(candidates string) string {
			return "SELECT count(*), ARRAY[string_agg(t.packed, '')], ARRAY[NULL::bytea] " + candidates
		}
	}
	var packed, soldOut []string
	for i := range 1 + len(selections) {
		where := fmt.Sprintf(" FILTER (WHERE missed = %d)", 1<<i>>1)
		packed = append(packed, "string_agg(packed, '')"+where)
		if inStock {
			soldOut = append(soldOut, "string_agg(sold_out, '')"+where)
		} else {
			soldOut = append(soldOut, "NULL::bytea")
		}
	}
	missed := missedSQL(selections, func(selection Condition) string { return OnOneVariant(selection).write(b) })
	return func(candidates string) string {
		return fmt.Sprintf("SELECT count(*) FILTER (WHERE missed = 0), ARRAY[%s], ARRAY[%s] FROM (SELECT %s AS missed, t.packed, t.sold_out %s OFFSET 0) products",
			strings.Join(packed, ", "), strings.Join(soldOut, ", "), missed, candidates)
	}
}

// inIndexedParts lets a search of the whole catalogue read the index product_index_few_facets in place of
// the table, which takes a third of the time. The products that are too large for it make a second row.
func (s Search) inIndexedParts(totals func(candidates string) string, candidates string) string {
	if ofProduct, _ := s.Filter.byLevel(); len(ofProduct) > 0 || s.Text != nil || s.Within != nil || len(s.Context) > 0 {
		return totals(candidates)
	}
	// A materialized part keeps Postgres from starting a worker for each, which would take longer than the count.
	return fmt.Sprintf("WITH many AS MATERIALIZED (%s) %s UNION ALL TABLE many",
		totals(candidates+" AND cardinality(t.facets) > 120"), totals(candidates+" AND cardinality(t.facets) <= 120"))
}

func (s SummaryStatement) countTotals(ctx context.Context, db dbgen.DBTX) (int, []countedValue, error) {
	type totals struct {
		Matches         int
		Packed, SoldOut [][]byte
	}
	rows, err := collect(ctx, db, s.Statement, pgx.RowToStructByPos[totals])
	if err != nil {
		return 0, nil, err
	}
	var seen []int32
	matches, tallies := 0, make([]tally, len(rows[0].Packed))
	for _, row := range rows {
		matches += row.Matches
		for i := range tallies {
			tallies[i].add(row.Packed[i], &seen)
			for id := range unpack(row.SoldOut[i]) {
				tallies[i][id]--
			}
		}
	}
	values, err := s.nameValues(ctx, db, seen)
	for i, value := range values {
		values[i].count = tallies[0].of(value.ID)
		if value.selection >= 0 {
			values[i].count += tallies[1+value.selection].of(value.ID)
		}
	}
	return matches, values, err
}

// tally holds a count for each facet value's number.
type tally []int32

func (t *tally) of(id int32) int32 {
	if int(id) >= len(*t) {
		return 0
	}
	return (*t)[id]
}

// add counts packed values, and appends each new one to seen.
func (t *tally) add(packed []byte, seen *[]int32) {
	counts := *t
	for id := range unpack(packed) {
		if int(id) >= len(counts) {
			counts = append(counts, make(tally, int(id)+1-len(counts))...)
		}
		if counts[id]++; counts[id] == 1 {
			*seen = append(*seen, id)
		}
	}
	*t = counts
}

// unpack reads varints.
func unpack(packed []byte) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for rest := packed; ; {
			number, width := binary.Uvarint(rest)
			if width <= 0 || !yield(int32(number&math.MaxInt32)) {
				return
			}
			rest = rest[width:]
		}
	}
}
