package query

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// books stores three books and then maps their type, as a migration that adds a product type does.
func books(t *testing.T) (*pgxpool.Pool, Selection) {
	t.Parallel()
	db := pgtest.New(t)
	_, err := db.Exec(t.Context(), `
		INSERT INTO nodes (id, type, source, scope, data) VALUES
			('1', 'Book', 's', 'en', '{"name": "Garden birds", "price": 12, "facets": {"pages": 90, "cover": "soft"}}'),
			('2', 'Book', 's', 'en', '{"name": "Birds", "facets": {"pages": 400, "cover": ["hard", "soft"]}, "isbn": "x"}'),
			('3', 'Book', 's', 'de', '{"name": "Bards", "price": 5}');
		CREATE FUNCTION book_listing(data jsonb) RETURNS SETOF product_listing LANGUAGE sql AS $$
			SELECT data ->> 'name', NULL, NULL, udl_number(data ->> 'price'), NULL::numeric, true,
			       NULL::timestamptz, NULL::timestamptz, NULL::timestamptz, data -> 'facets', data, NULL, NULL
		$$;
		SELECT udl_index_products_of('Book', 'book_listing')`)
	require.NoError(t, err)
	return db, Selection{Type: "Book", Scopes: []string{"en"}}
}

func TestAnyMappedTypeIsSearchable(t *testing.T) {
	db, english := books(t)
	// Only another scope has "bards", so here it is a typo.
	text, err := Reader{Selection: english}.Read(t.Context(), db, "Bards")
	require.NoError(t, err)
	search := Search{Selection: english, Text: text}

	var found []string
	for page := (Page{HasNext: true}); page.HasNext; {
		statement, err := search.Page(1, page.EndCursor, nil)
		require.NoError(t, err)
		page, err = statement.Run(t.Context(), db)
		require.NoError(t, err)
		found = append(found, page.IDs...)
	}
	assert.Equal(t, []string{"2", "1"}, found)

	search.Filter = All(
		(&RangeFilter[int]{Gte: new(100)}).On(ProductFacet("pages").AsNumber()),
		(&StringFilter{Eq: new("soft")}).On(ProductFacet("cover")))
	statement, err := search.Summary()
	require.NoError(t, err)
	summary, err := statement.Run(t.Context(), db)
	require.NoError(t, err)
	assert.Equal(t, Summary{Total: 1, Facets: []Facet{
		{"cover", []FacetValue{{"hard", 1}, {"soft", 1}}},
		{"pages", []FacetValue{{"400", 1}, {"90", 1}}},
	}}, summary)
}

func TestLists(t *testing.T) {
	db, english := books(t)
	all := Selection{Type: "Book"}
	for name, c := range map[string]struct {
		list List
		want []string
	}{
		"a facet as a number": {List{Table: Products, Selection: english, Sort: []Order{{ProductFacet("pages").AsNumber(), true}}}, []string{"2", "1"}},
		"missing values last": {List{Table: Products, Selection: all, Sort: []Order{{ProductMinPrice(), true}}}, []string{"1", "3", "2"}},
		"a field that exists": {List{Table: Products, Selection: all, Filter: ProductField("isbn").Exists()}, []string{"2"}},
		"ne of a missing one": {List{Table: Products, Selection: all, Filter: (&RangeFilter[int]{Ne: new(5)}).On(ProductMinPrice())}, []string{"1", "2"}},
		"none of nothing":     {List{Table: Products, Selection: all, Filter: Any()}, []string{}},
		"the documents":       {List{Selection: all, Sort: []Order{{Field: Document("name").Folded()}}, Limit: new(int32(2))}, []string{"3", "2"}},
	} {
		statement, err := c.list.Statement()
		require.NoError(t, err, name)
		ids, err := statement.IDs(t.Context(), db)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, ids, name)
	}
}

func TestValuesAreBoundAndTellStatementsApart(t *testing.T) {
	t.Parallel()
	keys := make(map[string]bool)
	for _, values := range [][]string{{"x'", "y"}, {"x' y"}, {`x'", "y`}} {
		statement, err := List{Filter: (&StringFilter{In: &values}).On(Document(values...))}.Statement()
		require.NoError(t, err)
		assert.NotContains(t, statement.sql, "x'")
		keys[statement.Key()] = true
	}
	assert.Len(t, keys, 3)
}

func TestFacetsOfATextSearchFollowEditsWhateverTheirNumbers(t *testing.T) {
	db, english := books(t)
	text, err := Reader{Selection: english}.Read(t.Context(), db, "garden")
	require.NoError(t, err)
	// Each pair of values has the last number of one length and the first of the next.
	for _, number := range []int{1<<7 - 1, 1<<14 - 1, 1<<21 - 1} {
		_, err := db.Exec(t.Context(), fmt.Sprintf(`ALTER TABLE facet_values ALTER id RESTART %d;
			UPDATE nodes SET data = data || '{"facets": {"cover": ["a%[1]d", "b%[1]d"]}}' WHERE id = '1'`, number))
		require.NoError(t, err)

		statement, err := Search{Selection: english, Text: text}.Summary()
		require.NoError(t, err)
		summary, err := statement.Run(t.Context(), db)
		require.NoError(t, err)
		values := []FacetValue{{fmt.Sprint("a", number), 1}, {fmt.Sprint("b", number), 1}}
		assert.Equal(t, Summary{Total: 1, Facets: []Facet{{Name: "cover", Values: values}}}, summary)
	}
}
