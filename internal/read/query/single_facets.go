package query

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// The price and the metafields have too many values to be packed with the other facets. Each takes a statement of its own.
const (
	priceFacet = "price"
	// MetafieldFacet begins the name of a metafield's facet, and of its field.
	MetafieldFacet = "metafield:"
)

// without leaves out a facet's own selection.
func (c Condition) without(facet string) Condition {
	return All(slices.DeleteFunc(slices.Clone(c.conjuncts()), func(part Condition) bool { return part.facet == facet })...)
}

// PriceRange holds decimal numbers, which are nil if no match has a price.
type PriceRange struct{ Min, Max *string }

// PriceRangeStatement selects the lowest and the highest price.
type PriceRangeStatement struct{ Statement }

// PriceRange returns the statement for the variants that pass every condition but those on the price.
func (s Search) PriceRange() (PriceRangeStatement, error) {
	b := s.builder()
	filter := s.Filter.without(priceFacet)
	ofProduct, ofVariant := filter.byLevel()
	low, high := "t.min_price", "t.max_price"
	if len(ofVariant) > 0 {
		low = OfferedPrice().value(&b)
		high = low
	}
	prices := "SELECT " + low + ", " + high
	if len(ofVariant) > 0 {
		prices += " FROM " + variantsOfProduct + " WHERE " + All(ofVariant...).write(&b) + " OFFSET 0"
	}
	statement, err := b.finish("SELECT min(low)::text, max(high)::text FROM (SELECT t.*", s.from(&b),
		"AND", All(ofProduct...).write(&b), "AND", All(ofVariant...).implied(&b), ") t CROSS JOIN LATERAL (", prices, ") prices (low, high)")
	return PriceRangeStatement{statement}, err
}

// Run selects the range.
func (s PriceRangeStatement) Run(ctx context.Context, db dbgen.DBTX) (PriceRange, error) {
	ranges, err := collect(ctx, db, s.Statement, pgx.RowToStructByPos[PriceRange])
	if err != nil {
		return PriceRange{}, err
	}
	return ranges[0], nil
}

// FieldFacetStatement counts the values of one field.
type FieldFacetStatement struct{ Statement }

// FieldFacet returns the statement that counts the items of a ProductItems field, without its own selection.
func (s Search) FieldFacet(name string) (FieldFacetStatement, error) {
	b := s.builder()
	statement, err := b.finish(
		`SELECT item COLLATE "C", count(DISTINCT t.num)::integer FROM (SELECT t.num`, s.from(&b), "AND", OnOneVariant(s.Filter.without(name)).write(&b), ") t,",
		itemsOf(&b, name), "WHERE f.num = t.num AND item <> '' GROUP BY 1 ORDER BY 2 DESC, 1")
	return FieldFacetStatement{statement}, err
}

// Run counts.
func (s FieldFacetStatement) Run(ctx context.Context, db dbgen.DBTX) ([]FacetValue, error) {
	return collect(ctx, db, s.Statement, pgx.RowToStructByPos[FacetValue])
}
