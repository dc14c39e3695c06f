package query

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// variantsSQL selects groups of products: their number, the selections that they miss, their packed values, and a line for
// each of their variants that pass the other conditions, with the selections that it misses, its availability and its options.
//
// Many products have the same shape: variants with the same options and availability. If the filter asks
// no more of a variant, one product's variants are read for all of them. Otherwise each product is a group.
func variantsSQL(b *builder, candidates string, selections []Condition, others Condition) string {
	byProduct := missedSQL(selections, func(selection Condition) string {
		ofProduct, _ := selection.byLevel()
		return b.conjunction(ofProduct)
	})
	b.beyondShape, b.inherited = false, nil
	byVariant := missedSQL(selections, func(selection Condition) string {
		_, ofVariant := selection.byLevel()
		return b.conjunction(ofVariant)
	})
	lines := fmt.Sprintf(`(SELECT coalesce(string_agg(concat_ws(' ', %s, coalesce(v.available, t.available), coalesce(v.options, '{}')), E'\n'), '')
		FROM %s WHERE %s)`, byVariant, variantsOfProduct, others.write(b))
	if b.beyondShape {
		return fmt.Sprintf("SELECT 1, %s, t.packed, %s %s", byProduct, lines, candidates)
	}
	return fmt.Sprintf(`SELECT products, missed, alike.packed, %s
		FROM (SELECT count(*) AS products, %s AS missed, string_agg(t.packed, '') AS packed, min(t.num) AS num %s GROUP BY %s) alike
		CROSS JOIN LATERAL (SELECT * FROM product_index WHERE num = alike.num OFFSET 0) t`,
		lines, byProduct, candidates, strings.Join(append([]string{"t.shape", "2"}, b.inherited...), ", "))
}

// offer is one line of variantsSQL. Many variants have the same.
type offer struct {
	missed int
	values []dbgen.FacetValue
}

func parseOffer(line string) (offer, error) {
	missed, rest, _ := strings.Cut(line, " ")
	available, encoded, _ := strings.Cut(rest, " ")
	var options map[string]string
	err := json.Unmarshal([]byte(encoded), &options)
	if err != nil {
		return offer{}, err
	}
	o := offer{values: []dbgen.FacetValue{{Name: availabilityFacet, Value: strconv.FormatBool(available == "t")}}}
	for name, value := range options {
		o.values = append(o.values, dbgen.FacetValue{Name: name, Value: value})
	}
	o.missed, err = strconv.Atoi(missed)
	return o, err
}

// counts reports whether one of a product's values can be had with this variant.
func (o offer) counts(value *countedValue) bool {
	if o.missed != 0 && (value.selection < 0 || o.missed != 1<<value.selection) {
		return false
	}
	for i := range o.values {
		if own := &o.values[i]; own.Name == value.Name {
			return own.Value == value.Value
		}
	}
	return true
}

func (s SummaryStatement) countVariants(ctx context.Context, db dbgen.DBTX) (total int, values []countedValue, err error) {
	type group struct {
		products, missed int
		packed           []byte
		variants         string
	}
	var seen []int32
	var occurrences tally
	groups, err := collect(ctx, db, s.Statement, func(row pgx.CollectableRow) (g group, err error) {
		err = row.Scan(&g.products, &g.missed, &g.packed, &g.variants)
		occurrences.add(g.packed, &seen)
		return g, err
	})
	if err != nil {
		return 0, nil, err
	}
	if values, err = s.nameValues(ctx, db, seen); err != nil {
		return 0, nil, err
	}
	// A verdict says whether a value counts in the group, numbered from 1, that last had it.
	verdicts := make([]struct {
		value  *countedValue
		group  int
		counts bool
	}, len(occurrences))
	for i := range values {
		verdicts[values[i].ID].value = &values[i]
	}

	parsed := make(map[string]offer)
	var offers []offer
	for i, g := range groups {
		offers = offers[:0]
		for line := range strings.Lines(g.variants) {
			o, known := parsed[line]
			if !known {
				if o, err = parseOffer(line); err != nil {
					return 0, nil, fmt.Errorf("read a variant's options: %w", err)
				}
				parsed[line] = o
			}
			o.missed |= g.missed
			offers = append(offers, o)
		}
		if slices.ContainsFunc(offers, func(o offer) bool { return o.missed == 0 }) {
			total += g.products
		}
		for id := range unpack(g.packed) {
			v := &verdicts[id]
			if v.value != nil && v.group != i+1 {
				v.group, v.counts = i+1, slices.ContainsFunc(offers, func(o offer) bool { return o.counts(v.value) })
			}
			if v.counts {
				v.value.count++
			}
		}
	}
	return total, values, nil
}
