package query

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func selectOne[T any](t *testing.T, pool *pgxpool.Pool, sql string, args ...any) (value T) {
	t.Helper()
	require.NoError(t, pool.QueryRow(t.Context(), sql, args...).Scan(&value))
	return value
}

func TestFoldingNeedsNoLocale(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURLInCLocale(t)
	require.NoError(t, db.Migrate(t.Context(), url))
	pool := pgtest.Connect(t, url)
	require.Equal(t, "Ж", selectOne[string](t, pool, "SELECT lower('Ж')"))
	assert.Equal(t, " платье φορεμα lodz strasse creme 500 ml ",
		selectOne[string](t, pool, "SELECT udl_words('ПЛАТЬЕ, ΦΌΡΕΜΑ/ŁÓDŹ-STRAẞE CRÈME 500ML')"))
}

func TestAWordThatIsTooLongIsLeftOut(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("ж", maxWordBytes/2)
	assert.Equal(t, []string{"a", longest}, selectOne[[]string](t, pgtest.New(t),
		"SELECT tsvector_to_array(udl_word_set(udl_loose_words($1)))", "a a "+longest+" "+longest+"ж"))
}

func TestProductsWithManyFacetValuesAreCountedWithTheRest(t *testing.T) {
	pool, english := books(t)
	_, err := pool.Exec(t.Context(), `INSERT INTO nodes (id, type, source, scope, data)
		SELECT 'of ' || size, 'Book', 's', 'en', jsonb_build_object('facets', jsonb_build_object('cover', 'soft', 'topic', jsonb_agg(topic)))
		FROM unnest('{119,120,3000}'::int[]) size, generate_series(1, size) topic GROUP BY size`)
	require.NoError(t, err)
	for _, filter := range []Condition{{}, (&StringFilter{Eq: new("soft")}).On(ProductFacet("cover"))} {
		statement, err := Search{Selection: english, Filter: filter}.Summary()
		require.NoError(t, err)
		summary, err := statement.Run(t.Context(), pool)
		require.NoError(t, err)
		assert.Equal(t, 5, summary.Total)
		assert.Equal(t, Facet{"cover", []FacetValue{{"soft", 5}, {"hard", 1}}}, summary.Facets[0])
		assert.Len(t, summary.Facets[2].Values, 3000)
	}
}

func TestWordsStayOutOfTheRowAndAreNotRewrittenForStock(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	_, err := pool.Exec(t.Context(), `INSERT INTO nodes (id, type, source, data)
		SELECT 'p' || number, 'ShopifyProduct', 's', jsonb_build_object('title', 'Mug', 'availableForSale', true, 'description', string_agg(word::text, ' '))
		FROM generate_series(1, 100) number, generate_series(1001, 1120) word GROUP BY number`)
	require.NoError(t, err)
	assert.Less(t, selectOne[int](t, pool, "SELECT pg_relation_size('product_text') / 100"), 500, "bytes for each product")

	const wordsSize = "SELECT pg_relation_size(reltoastrelid) FROM pg_class WHERE oid = 'product_text'::regclass"
	before := selectOne[int](t, pool, wordsSize)
	_, err = pool.Exec(t.Context(), `UPDATE nodes SET data = data || '{"availableForSale": false}'`)
	require.NoError(t, err)
	assert.Zero(t, selectOne[int](t, pool, "SELECT count(*) FROM product_text WHERE available"))
	assert.Equal(t, before, selectOne[int](t, pool, wordsSize))
}
