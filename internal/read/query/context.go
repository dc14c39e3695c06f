package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/local"
)

// A statement is written as if there were one country and one language. In a context it then gets a WITH clause that
// gives each table's name to what that country reads in that language. So no filter, sort, count or facet can forget
// the context. Postgres inlines the clause, and drops the joins whose columns the statement does not read.

func (b *builder) inContext(sql string) string {
	if len(b.context) == 0 {
		return sql
	}
	var tables []string
	// A definition sees the real tables only until one before it has taken their name, hence the order.
	for _, table := range []struct {
		name   string
		define func() string
	}{
		{"nodes", b.localNodes},
		{"searchable_products", b.localText},
		{"product_index", b.localProducts},
		{"product_fields", b.localFields},
		{"variant_index", b.localVariants},
	} {
		if strings.Contains(sql, " "+table.name+" ") {
			tables = append(tables, table.name+" AS NOT MATERIALIZED ("+table.define()+")")
		}
	}
	if rest, hasWith := strings.CutPrefix(sql, "WITH "); hasWith {
		return "WITH " + strings.Join(tables, ", ") + ", " + rest
	}
	return "WITH " + strings.Join(tables, ", ") + " " + sql
}

// inSomeShop holds if the test does for one of the shops that it concerns. The others give "".
func (b *builder) inSomeShop(test func(shop local.Shop) string) string {
	var tests []string
	for _, shop := range b.context {
		if sql := test(shop); sql != "" {
			tests = append(tests, "("+sql+")")
		}
	}
	if tests == nil {
		return "false"
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// excludes tests a row of product_exclusions, x.
func (b *builder) excludes() string {
	return b.inSomeShop(func(shop local.Shop) string {
		if !shop.Hides {
			return ""
		}
		own := "starts_with(x.product, " + b.bind(shop.Source+":", "text") + ")"
		if shop.Country == "" {
			return own
		}
		return "x.country = " + b.bind(shop.Country, "text") + " AND " + own
	})
}

// shown is the rule of publication, which udl_unsold has for references. It reads the row that joinPrices adds.
// Written as NOT EXISTS it would become a join, which compares every match with every exclusion when the planner
// expects one match. This way it is an index probe or a hash, and the join of the prices stays an outer one.
func (b *builder) shown(source, product string) string {
	priced := b.price(source, "true", "(priced.product IS NULL) IS NOT TRUE")
	if !slices.ContainsFunc(b.context, func(shop local.Shop) bool { return shop.Hides }) {
		return priced
	}
	return priced + " AND EXISTS (SELECT FROM product_exclusions x WHERE x.product = " + product + " AND " + b.excludes() + ") IS NOT TRUE"
}

// priced returns the country that was asked for, and the shops whose default it is not.
func (b *builder) priced() (country string, shops []string) {
	for _, shop := range b.context {
		if shop.Priced {
			country, shops = shop.Country, append(shops, shop.Source)
		}
	}
	return country, shops
}

// joinPrices adds the row of product_prices, priced. It is missing in a shop's default country.
func (b *builder) joinPrices(product string) string {
	country, shops := b.priced()
	if shops == nil {
		return ""
	}
	return "LEFT JOIN product_prices priced ON priced.product = " + product + " AND priced.country = " + b.bind(country, "text")
}

// price selects the country's amount, or in a shop's default country the stored one.
func (b *builder) price(source, stored, abroad string) string {
	switch _, shops := b.priced(); len(shops) {
	case 0:
		return stored
	case len(b.context):
		return abroad
	default:
		return "CASE WHEN " + source + " = ANY(" + b.bind(shops, "text[]") + ") THEN " + abroad + " ELSE " + stored + " END"
	}
}

// applies tests the row of an edition, which has this alias.
func (b *builder) applies(edition string) string {
	return b.inSomeShop(func(shop local.Shop) string {
		if shop.Locale == "" {
			return ""
		}
		// Most editions hold in every country. Testing for that first is quicker, and the planner has statistics for it.
		return fmt.Sprintf("%[1]s.source = %[2]s AND %[1]s.locale = %[3]s AND (%[1]s.scope = %[3]s OR udl_edition_applies(%[1]s.scope, %[4]s))",
			edition, b.bind(shop.Source, "text"), b.bind(shop.Locale, "text"), b.bind(shop.Country, "text"))
	})
}

func (b *builder) translates() bool {
	return slices.ContainsFunc(b.context, func(shop local.Shop) bool { return shop.Locale != "" })
}

// editions selects from a table, index or text, each shown product's row p: that of its edition if one applies.
// The halves of the union are kept plain, which lets Postgres use their indexes for joins and for the order.
func (b *builder) editions(table, joins string) string {
	// Every Shopify product has this scope. Without the test, no index of product_index gives the default order.
	from, current := "product_"+table, "p.scope = ''"
	if b.translates() {
		from = fmt.Sprintf(`(SELECT *, NULL::text COLLATE "C" AS locale, true AS stored FROM product_%[1]s UNION ALL SELECT *, false FROM edition_%[1]s)`, table)
		current = "(p.stored AND " + current + " AND NOT EXISTS (SELECT FROM product_editions e WHERE e.id = p.id AND " + b.applies("e") + ")" +
			" OR NOT p.stored AND " + b.applies("p") + ")"
	}
	return "FROM " + from + " p " + joins + " " + b.joinPrices("p.id") + " WHERE " + current + " AND " + b.shown("p.source", "p.id")
}

const commonColumns = `p.num, p.id, p.type, p.source, '' COLLATE "C" AS scope, p.available, p.facets, p.packed, p.sold_out, p.shape, `

func (b *builder) priceColumns(stored string) string {
	return b.price("p.source", stored+".min_price", "priced.min_price") + " AS min_price, " + b.price("p.source", stored+".max_price", "priced.max_price") + " AS max_price "
}

func (b *builder) localProducts() string {
	return "SELECT " + commonColumns + "p.created_at, p.updated_at, p.published_at, p.sort_title, p.title, p.handle, p.sku, " +
		b.priceColumns("p") + b.editions("index", "")
}

func (b *builder) localText() string {
	return "SELECT " + commonColumns + `p.title_words, p.label_words, p.codes, p.words, own.created_at, own.updated_at, own.published_at, own.sku,
		coalesce(worded.sort_title, own.sort_title) AS sort_title, coalesce(worded.title, own.title) AS title, coalesce(worded.handle, own.handle) AS handle, ` +
		b.priceColumns("own") + b.editions("text", "LEFT JOIN product_index own ON own.id = p.id LEFT JOIN edition_index worded ON worded.num = p.num")
}

func (*builder) localFields() string { return "TABLE product_fields UNION ALL TABLE edition_fields" }

// wording selects what a variant needs of its product's translated options.
func (b *builder) wording(product string) string {
	return "(SELECT e.wording FROM product_editions e WHERE e.id = " + product + " AND " + b.applies("e") + " LIMIT 1)"
}

// localVariants tests publication only for a list of variants. Any other statement reaches them through their product.
func (b *builder) localVariants() string {
	options, title, labels := "v.options", "v.title", "v.labels"
	if b.translates() {
		wording := b.wording("v.product")
		options = "coalesce(udl_worded_options(v.options, " + wording + "), v.options)"
		title = "coalesce(udl_worded_title(v.options, " + wording + "), v.title)"
		labels = "coalesce(udl_worded_title(v.options, " + wording + "), v.labels)"
	}
	const amounts = "priced.variants -> split_part(v.id, '/', 2)"
	shown := "true"
	if b.listsVariants {
		shown = b.shown("v.source", "v.product") + " AND " + b.price("v.source", "true", amounts+" IS NOT NULL")
	}
	return fmt.Sprintf(`SELECT v.num, v.available, v.product, v.quantity, v.position, v.type, v.source, v.scope, v.id, v.sku, v.barcode,
		%s AS options, %s AS title, %s AS labels, %s AS price, %s AS compare_at_price FROM variant_index v %s WHERE %s`,
		options, title, labels, b.price("v.source", "v.price", "("+amounts+" ->> 0)::numeric"), b.price("v.source", "v.compare_at_price", "("+amounts+" ->> 1)::numeric"),
		b.joinPrices("v.product"), shown)
}

// countInContext is countMatches over what the country shows in its language.
func (s Selection) countInContext(ctx context.Context, db dbgen.DBTX, queries []string, atMost int32) ([]int32, error) {
	b := s.builder()
	// The rows are materialized, yet read only up to the limit, or the planner would bet on early hits in a scan.
	statement, err := b.finish("SELECT (WITH found AS MATERIALIZED (SELECT FROM searchable_products t WHERE", s.write(&b),
		"AND t.words @@ wanted.query) SELECT count(*)::integer FROM (TABLE found LIMIT", b.bind(int64(atMost), "bigint"),
		") counted) FROM unnest(", b.bind(queries, "text[]"), "::tsquery[]) WITH ORDINALITY wanted (query, position) ORDER BY position")
	if err != nil {
		return nil, err
	}
	return collect(ctx, db, statement, pgx.RowTo[int32])
}
