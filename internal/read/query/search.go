package query

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// Search finds products of any type that has a mapping.
type Search struct {
	Selection
	// Text is nil when there is none.
	Text *Text
	// Within, unless nil, is the only ids that may be found, without repeats, in the merchant's order.
	Within []string
	Filter Condition
	// Sort defaults to relevance, and then to the order of Within.
	Sort []Order
}

// from selects the candidates: all but the filter.
func (s Search) from(b *builder) string {
	where := " WHERE " + s.write(b)
	if s.Text != nil {
		where += " AND " + s.Text.match(b)
	}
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
	if len(s.Sort) > 0 {
		return s.Sort
	}
	var orders []Order
	if s.Text != nil {
		orders = append(orders, Order{Field: Field{value: s.Text.rank, sqlType: "integer", varies: true}, Descending: true})
	}
	switch {
	case s.Within != nil:
		orders = append(orders, Order{Field: column("w.position", "bigint")})
	case s.Text != nil:
		// The same words say more about a short title.
		orders = append(orders, Order{Field: column("octet_length(t.title_words)", "integer")})
	}
	return orders
}

// Total returns the statement that counts the matches.
func (s Search) Total() (Statement, error) {
	var b builder
	return b.finish("SELECT count(*)", s.from(&b), "AND", s.Filter.write(&b))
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
	var b builder
	keys := sortKeys(&b, s.order())
	order := orderName(keys)
	where := s.from(&b) + " AND " + s.Filter.write(&b)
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
	// One more row tells whether there is a next page.
	limit := first + 1
	statement, err := b.finish(
		"SELECT id, jsonb_build_array(", strings.Join(names, ", "), ")::text FROM (",
		"SELECT t.id,", strings.Join(columns, ", "), where, orderBy(named), window(&b, &limit, offset),
		") page", orderBy(named),
	)
	return PageStatement{Statement: statement, size: int(first), order: order}, err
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
