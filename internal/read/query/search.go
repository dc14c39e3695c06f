package query

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// Search finds products of any type that has a mapping.
type Search struct {
	Selection
	// Text is nil when there is none.
	Text *Text
	// Widening adds partial matches to those of Text.
	Widening Widening
	// Within, unless nil, is the only ids that may be found, without repeats, in the merchant's order.
	Within []string
	// Shown is what a product needs to be found at all. Unlike Filter, it is no choice of the shopper's.
	Shown  Condition
	Filter Condition
	// Sort defaults to relevance. Ties keep the order of Within.
	Sort []Order
}

// from selects the candidates: all but the filter.
func (s Search) from(b *builder) string {
	if s.Text == nil {
		return s.fromMatching(b, "true")
	}
	return s.fromMatching(b, s.Widening.match(b, s.Text))
}

func (s Search) fromMatching(b *builder, match string) string {
	where := " WHERE " + s.write(b) + " AND " + match + " AND " + b.repeat(s.Shown.write)
	switch {
	case s.Within == nil && s.Text == nil:
		return "FROM product_index t" + where
	case s.Within == nil:
		return "FROM searchable_products t" + where
	case s.Text == nil:
		return s.fromWithin(b) + " t" + where
	default:
		return s.fromWithin(b) + " member JOIN searchable_products t ON t.num = member.num" + where
	}
}

// fromWithin probes once for each id, which is linear however few rows the planner expects of the filter.
func (s Search) fromWithin(b *builder) string {
	return "FROM unnest(" + b.bind(s.Within, "text[]") + ") WITH ORDINALITY w (id, position)" +
		" CROSS JOIN LATERAL (SELECT * FROM product_index WHERE id = w.id OFFSET 0)"
}

func (s Search) order() []Order {
	orders := s.Sort
	byRelevance := s.Text != nil && len(s.Sort) == 0
	if byRelevance {
		rank := Field{sqlType: "integer", name: "rank", value: func(b *builder) string { return s.Text.rank(b, s.Widening.weights) }}
		orders = []Order{{Field: s.Widening.tier(math.MaxInt)}, {Field: rank, Descending: true}}
	} else if s.Text != nil {
		orders = append([]Order{{Field: s.Widening.tier(1)}}, s.Sort...)
	}
	switch {
	case s.Within != nil:
		return append(slices.Clone(orders), Order{Field: column("w.position", "bigint")})
	case byRelevance:
		// The same words say more about a short title.
		return append(orders, Order{Field: column("octet_length(t.title_words)", "integer")})
	default:
		return orders
	}
}

// List is the search as a list, without its text or Within.
func (s Search) List(limit, offset *int32) List {
	return List{Table: Products, Selection: s.Selection, Filter: All(s.Shown, OnOneVariant(s.Filter)), Sort: s.Sort, Limit: limit, Offset: offset}
}

// Total returns the statement that counts the matches.
func (s Search) Total() (Statement, error) {
	b := s.builder()
	return b.finish("SELECT count(*)", s.from(&b), "AND", OnOneVariant(s.Filter).write(&b))
}

// FullMatches returns the search without its partial matches, and whether it had any.
func (s Search) FullMatches() (full Search, differs bool) {
	if !s.Widening.widens() {
		return s, false
	}
	s.Widening.tiers = s.Widening.tiers[:1]
	return s, true
}

// PageStatement selects one page of a search.
type PageStatement struct {
	Statement
	size  int
	order string
}

// Page is a run of matches.
type Page struct {
	IDs []string
	// EndCursor is empty when there are no IDs.
	EndCursor string
	HasNext   bool
}

// Page returns the statement for the first matches after a cursor, which may be empty, and an offset.
func (s Search) Page(first int32, after string, offset *int32) (PageStatement, error) {
	b := s.builder()
	b.checkSort(s.Sort)
	keys := sortKeys(&b, s.order())
	order := orderName(keys)
	early, late := s.aroundSort(&b)
	where := s.from(&b) + " AND " + early
	if after != "" {
		where += " AND " + afterCursor(&b, keys, order, after)
	}

	columns, named := make([]string, len(keys)), make([]sortKey, len(keys))
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = fmt.Sprintf("key%d", i)
		columns[i] = key.sql + " AS " + names[i]
		named[i] = sortKey{sql: names[i], descending: key.descending}
	}
	sorted := strings.Join(columns, ", ") + " " + where + " " + orderBy(named)
	matches := "SELECT t.id, " + sorted
	if late != "" {
		// The rows leave the subquery in order. Asking for it again would sort them again, and so test them all.
		matches = fmt.Sprintf("SELECT t.id, %s FROM (SELECT t.*, %s OFFSET 0) t WHERE %s", strings.Join(names, ", "), sorted, late)
	}
	// One more row tells whether there is a next page.
	limit := first + 1
	statement, err := b.finish(
		"SELECT id, jsonb_build_array(", strings.Join(names, ", "), ")::text FROM (",
		matches, window(&b, &limit, offset),
		") page", orderBy(named),
	)
	return PageStatement{Statement: statement, size: int(first), order: order}, err
}

// aroundSort divides the filter into what is tested before the sort and, unless it is empty, after it. Reading a product's
// variants costs more than sorting it, and in sorted order they are read only until the page is full.
func (s Search) aroundSort(b *builder) (early, late string) {
	ofProduct, ofVariant := s.Filter.byLevel()
	if onlyInStock(ofVariant) || s.Text == nil && len(s.Sort) == 0 {
		return OnOneVariant(s.Filter).write(b), ""
	}
	test := All(ofVariant...)
	return b.conjunction(ofProduct) + " AND " + test.implied(b), test.onSomeVariant(b)
}

// Run selects the page.
func (p PageStatement) Run(ctx context.Context, db dbgen.DBTX) (Page, error) {
	type match struct{ ID, Keys string }
	matches, err := collect(ctx, db, p.Statement, pgx.RowToStructByPos[match])
	if err != nil {
		return Page{}, err
	}
	page := Page{HasNext: len(matches) > p.size}
	matches = matches[:min(len(matches), p.size)]
	for _, m := range matches {
		page.IDs = append(page.IDs, m.ID)
	}
	if len(matches) > 0 {
		page.EndCursor = encodeCursor(p.order, matches[len(matches)-1].Keys)
	}
	return page, nil
}
