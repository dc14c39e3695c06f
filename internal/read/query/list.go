package query

import (
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/read/local"
)

// maxSortKeys is more than any order needs.
const maxSortKeys = 8

// Table is where a list is read from. Each holds only listed nodes.
type Table int

const (
	// Nodes has the fields Document, Handle and SKU.
	Nodes Table = iota
	// Products has every type with a product mapping: the Product fields, Title, Handle, SKU and Available.
	Products
	// Variants has Shopify's variants: the Variant fields.
	Variants
)

func (t Table) sql() string {
	switch t {
	case Products:
		return "product_index t"
	case Variants:
		return "variant_index t CROSS JOIN LATERAL (SELECT t.*) v"
	default:
		return "(SELECT * FROM nodes WHERE listed) t"
	}
}

// Selection is the nodes of one type, or of any if Type is empty. Nil Sources or Scopes means all of them.
type Selection struct {
	Type    string
	Sources []string
	Scopes  []string
	// Context, unless it is empty, is the country and language in which the shops' nodes are read.
	Context local.Context
}

func (s Selection) builder() builder { return builder{context: s.Context, nodeType: s.Type} }

func (s Selection) write(b *builder) string {
	ofType := "true"
	if s.Type != "" {
		ofType = "t.type = " + b.bind(s.Type, "text")
	}
	return ofType + oneOf(b, "t.source", s.Sources) + oneOf(b, "t.scope", s.Scopes)
}

func oneOf(b *builder, column string, values []string) string {
	switch {
	case values == nil:
		return ""
	case len(values) == 1:
		return " AND " + column + " = " + b.bind(values[0], "text")
	default:
		return " AND " + column + " = ANY(" + b.bind(values, "text[]") + ")"
	}
}

// Order is one sort key. Missing values come last in both directions.
type Order struct {
	Field      Field
	Descending bool
}

// List selects ids in a total order.
type List struct {
	Table Table
	Selection
	Filter Condition
	Sort   []Order
	// Limit is nil for the whole list.
	Limit, Offset *int32
}

// Statement selects the ids.
func (l List) Statement() (Statement, error) {
	b := l.builder()
	b.checkSort(l.Sort)
	b.listsVariants = l.Table == Variants
	return b.finish(
		"SELECT t.id FROM", l.Table.sql(),
		"WHERE", l.write(&b), "AND", l.Filter.write(&b),
		orderBy(sortKeys(&b, l.Sort)),
		window(&b, l.Limit, l.Offset),
	)
}

type sortKey struct {
	sql, sqlType string
	descending   bool
	// name tells the key from every other, for cursors.
	name string
}

func (b *builder) checkSort(orders []Order) {
	if len(orders) > maxSortKeys {
		b.refuse("a sort may have at most %d keys", maxSortKeys)
	}
}

// sortKeys ends with the id, which makes the order total. Shorter ids come
// first, so that ids which end in a number follow that number.
func sortKeys(b *builder, orders []Order) []sortKey {
	var keys []sortKey
	for _, order := range orders {
		bound := len(b.args)
		value := order.Field.value(b)
		if order.Field.least != nil {
			value = order.Field.least(b, value)
		}
		name, _, _ := strings.Cut(value, "$")
		if order.Field.name != "" {
			name = order.Field.name
		} else if len(b.args) > bound {
			name += fmt.Sprintf("%q", b.args[bound:])
		}
		keys = append(keys, sortKey{value, order.Field.sqlType, order.Descending, name})
	}
	return append(keys, sortKey{sql: "length(t.id)", sqlType: "integer", name: "length(t.id)"}, sortKey{sql: "t.id", sqlType: "text", name: "t.id"})
}

func orderBy(keys []sortKey) string {
	terms := make([]string, len(keys))
	for i, key := range keys {
		terms[i] = key.sql
		if key.descending {
			terms[i] += " DESC NULLS LAST"
		}
	}
	return "ORDER BY " + strings.Join(terms, ", ")
}

func window(b *builder, limit, offset *int32) string {
	if err := CheckWindow(limit, offset); err != nil {
		b.refuse("%s", err)
	}
	var sql string
	if limit != nil {
		sql = "LIMIT " + b.bind(int64(*limit), "bigint")
	}
	if offset != nil {
		sql += " OFFSET " + b.bind(int64(*offset), "bigint")
	}
	return sql
}

// CheckWindow refuses a negative limit or offset.
func CheckWindow(limit, offset *int32) error {
	switch {
	case limit != nil && *limit < 0:
		return InputError("limit must not be negative")
	case offset != nil && *offset < 0:
		return InputError("offset must not be negative")
	default:
		return nil
	}
}
