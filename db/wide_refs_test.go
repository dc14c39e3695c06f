package db_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// putCollection stores collection $1 with the products from $2 to $3, as a node and as a raw document.
const putCollection = `WITH members AS (
		SELECT 's:ShopifyCollection::' || $1::integer AS id, array_agg('s:ShopifyProduct::Product/' || n) AS ids,
		       jsonb_build_object('products', jsonb_agg(jsonb_build_object('_shopifyRef', true, 'shopifyId', 'gid://shopify/Product/' || n))) AS data
		FROM generate_series($2::integer, $3::integer) n
	), raw AS (
		INSERT INTO raw_documents SELECT id, 'ShopifyCollection', 's', '', '', data, ids FROM members
		ON CONFLICT (id) DO UPDATE SET data = excluded.data, wants = excluded.wants
	)
	INSERT INTO nodes (id, type, source, data) SELECT id, 'ShopifyCollection', 's', data FROM members
	ON CONFLICT (id) DO UPDATE SET data = excluded.data`

func TestReferrersAreFoundWhileCollectionsGrowAndShrink(t *testing.T) {
	t.Parallel()
	pool, random := pgtest.New(t), rand.New(rand.NewPCG(1, 1))
	for range 25 {
		collection, first := random.IntN(3), random.IntN(300)
		_, err := pool.Exec(t.Context(), putCollection, collection, first, first+[]int{5, 999, 1000, 1200}[random.IntN(4)])
		require.NoError(t, err)
		_, err = pool.Exec(t.Context(), `WITH raw AS (DELETE FROM raw_documents WHERE right(id, 1)::integer = $1)
			DELETE FROM nodes WHERE right(id, 1)::integer = $1`, random.IntN(9))
		require.NoError(t, err)

		var wrong int
		require.NoError(t, pool.QueryRow(t.Context(), `SELECT count(*)
			FROM (SELECT ARRAY['s:ShopifyProduct::Product/' || n, 's:ShopifyProduct::Product/' || n + 1] AS ids FROM generate_series(0, 1500, 50) n) asked,
			     LATERAL (SELECT ARRAY(SELECT id FROM nodes WHERE refs && ids ORDER BY id) AS want) scanned
			WHERE want <> ARRAY(SELECT id COLLATE "C" FROM udl_referrers(ids) ORDER BY 1)
			   OR want <> ARRAY(SELECT unnest(udl_documents_wanting(ids)) COLLATE "C" ORDER BY 1)`).Scan(&wrong))
		require.Zero(t, wrong)
	}
}

func TestOneNewMemberOfALargeCollectionTouchesFewIndexEntries(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	for _, last := range []int{20000, 20001} {
		_, err := pool.Exec(t.Context(), putCollection, 1, 1, last)
		require.NoError(t, err)
	}
	var written int
	require.NoError(t, pool.QueryRow(t.Context(), `SELECT count(*) FROM wide_refs WHERE xmin = (SELECT xmin FROM nodes)`).Scan(&written))
	assert.Equal(t, 2, written)

	// The server's place in the WAL would count other tests' writes too.
	var explained []byte
	require.NoError(t, pool.QueryRow(t.Context(), `EXPLAIN (ANALYZE, WAL, FORMAT JSON) UPDATE nodes SET data = data #- '{products,0}'`).Scan(&explained))
	var plans []struct {
		Plan struct {
			Bytes int `json:"WAL Bytes"`
		}
	}
	require.NoError(t, json.Unmarshal(explained, &plans))
	assert.InDelta(t, 200_000, plans[0].Plan.Bytes, 100_000)
}

func TestReferrersAreFoundWithoutAScan(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	_, err := pool.Exec(t.Context(), `INSERT INTO nodes (id, type, source, data)
		SELECT 's:Note::' || n, 'Note', 's', jsonb_build_object('_ref', 's:Note::' || n + 1, 'text', repeat('x', 600)) FROM generate_series(1, 5000) n; ANALYZE nodes`)
	require.NoError(t, err)
	for _, query := range []string{
		`SELECT n.id FROM unnest(ARRAY['s:Note::7', 's:Note::9']) target, udl_referrers(ARRAY[target]) n WHERE n.type = 'Note'`,
		`SELECT id FROM nodes WHERE type = 'Note' AND refs @> '{s:Note::7}'`,
	} {
		var plan string
		require.NoError(t, pool.QueryRow(t.Context(), "EXPLAIN (FORMAT YAML) "+query).Scan(&plan))
		assert.Contains(t, plan, "nodes_refs", query)
	}
}
