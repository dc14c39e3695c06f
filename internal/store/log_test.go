package store_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func column[T any](t testing.TB, pool *pgxpool.Pool, query string, args ...any) []T {
	t.Helper()
	rows, _ := pool.Query(t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	require.NoError(t, err)
	return values
}

func exec(t testing.TB, pool *pgxpool.Pool, query string) {
	t.Helper()
	_, err := pool.Exec(t.Context(), query)
	require.NoError(t, err)
}

func version(t testing.TB, pool *pgxpool.Pool) store.Version {
	t.Helper()
	current, err := store.CurrentVersion(t.Context(), pool)
	require.NoError(t, err)
	return current
}

func row(id, data string) store.Row {
	return store.Row{ID: id, Type: "Thing", Source: "shop", Data: []byte(data)}
}

func upsert(t testing.TB, pool *pgxpool.Pool, rows ...store.Row) []string {
	t.Helper()
	changed, err := store.Upsert(t.Context(), pool, rows)
	require.NoError(t, err)
	return changed
}

func TestEqualContentTouchesNothing(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	upsert(t, pool, row("a", `{"x":1,"y":2}`))
	before, stamps := version(t, pool), column[string](t, pool, `SELECT xmin || '/' || xmax FROM (SELECT xmin::text, xmax::text FROM nodes) n`)

	assert.Empty(t, upsert(t, pool, row("a", `{"y": 2, "x": 1}`)))
	assert.Equal(t, stamps, column[string](t, pool, `SELECT xmin || '/' || xmax FROM (SELECT xmin::text, xmax::text FROM nodes) n`))
	exec(t, pool, `UPDATE nodes SET data = data; DELETE FROM nodes WHERE id = 'none'`)
	assert.True(t, before.Equal(version(t, pool)))
}

func TestOneTransactionIsOneVersionAndOneNotification(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	listener, err := pool.Acquire(t.Context())
	require.NoError(t, err)
	defer listener.Release()
	_, err = listener.Exec(t.Context(), "LISTEN "+store.ChangesChannel)
	require.NoError(t, err)

	exec(t, pool, `BEGIN;
		SAVEPOINT undone; INSERT INTO nodes (id, type, source, data) VALUES ('z', 'T', 's', '{}'); ROLLBACK TO undone;
		INSERT INTO nodes (id, type, source, data) VALUES ('a', 'T', 's', '{}'), ('b', 'T', 's', '{}');
		UPDATE nodes SET data = '{"n":1}' WHERE id = 'a';
		DELETE FROM nodes WHERE id = 'b';
		COMMIT; SELECT pg_notify('udl_changes', 'end')`)

	last := column[int64](t, pool, `SELECT seq FROM deletions`)[0]
	assert.Equal(t, []int64{0, last}, column[int64](t, pool, `SELECT seq FROM commits ORDER BY committed_at`))
	for _, payload := range []string{"", "end"} {
		notification, err := listener.Conn().WaitForNotification(t.Context())
		require.NoError(t, err)
		assert.Equal(t, payload, notification.Payload)
	}
}

func TestALaterWriterWaitsForAnEarlierCommit(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	slow, err := pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = store.Upsert(t.Context(), slow, []store.Row{row("slow", `{}`)})
	require.NoError(t, err)

	quick := make(chan error)
	go func() {
		_, err := store.Upsert(t.Context(), pool, []store.Row{row("quick", `{}`)})
		quick <- err
	}()
	require.Eventually(t, func() bool {
		return len(column[int32](t, pool, `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`)) == 1
	}, time.Minute, 10*time.Millisecond)
	assert.Empty(t, column[string](t, pool, `SELECT id FROM nodes`))

	require.NoError(t, slow.Commit(t.Context()))
	require.NoError(t, <-quick)
	assert.Equal(t, []string{"slow", "quick"}, column[string](t, pool, `SELECT id FROM nodes ORDER BY seq`))
}

func TestReinsertionRemovesTheDeletionWithoutMovingTheHorizon(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	upsert(t, pool, row("a", `{}`))
	exec(t, pool, `DELETE FROM nodes`)
	deleted := version(t, pool)
	assert.Equal(t, []string{"a"}, column[string](t, pool, `SELECT node_id FROM deletions`))

	upsert(t, pool, row("a", `{}`))
	assert.Empty(t, column[string](t, pool, `SELECT node_id FROM deletions`))
	assert.Greater(t, column[int64](t, pool, `SELECT created_seq FROM nodes`)[0], deleted.Seq)
	assert.Equal(t, []int64{0}, column[int64](t, pool, `SELECT seq FROM log_horizon`))
}

func TestTruncateIsLogged(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	upsert(t, pool, row("a", `{}`), row("b", `{}`))
	exec(t, pool, `TRUNCATE nodes`)
	assert.Equal(t, []string{"a", "b"}, column[string](t, pool, `SELECT node_id FROM deletions ORDER BY 1`))

	upsert(t, pool, row("c", `{}`))
	exec(t, pool, `TRUNCATE deletions, nodes`)
	assert.Equal(t, []int64{version(t, pool).Seq}, column[int64](t, pool, `SELECT seq FROM log_horizon`))

	_, err := pool.Exec(t.Context(), `TRUNCATE commits`)
	assert.ErrorContains(t, err, "cannot be truncated")
}

func TestFormerKeysHoldOnlyWhatWasLost(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	upsert(t, pool, row("a", `{"handle":"old","sku":"S","to":[{"_ref":"x"},{"_ref":"y"}]}`))
	upsert(t, pool, row("a", `{"handle":"new","sku":"S","to":[{"_ref":"y"}]}`))
	upsert(t, pool, row("a", `{"handle":"new","sku":"S","to":[{"_ref":"y"},{"_ref":"z"}]}`))
	exec(t, pool, `DELETE FROM nodes`)
	assert.Equal(t, []string{"old||{x}", "new|S|{y,z}"},
		column[string](t, pool, `SELECT format('%s|%s|%s', handle, sku, refs) FROM former_keys ORDER BY seq`))
}

func TestANodeCannotBeRenamed(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	upsert(t, pool, row("a", `{}`))
	_, err := pool.Exec(t.Context(), `UPDATE nodes SET id = 'b'`)
	assert.ErrorContains(t, err, "cannot change")
}

func TestRefsAgreeWithTheIDsThatGoBuilds(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	var markers []model.ShopifyRef
	var want []string
	for _, kind := range strings.Fields("Product ProductVariant Collection Location MediaImage Video ExternalVideo Model3d GenericFile") {
		gid := "gid://shopify/" + kind + "/9007199254740993"
		markers = append(markers, model.ShopifyRef{IsRef: true, ShopifyID: gid})
		want = append(want, model.ShopifyNodeID("shop", gid))
	}
	document, err := json.Marshal(map[string]any{"shopifyId": "gid://shopify/Product/1", "deep": []any{map[string]any{"list": markers}}})
	require.NoError(t, err)
	upsert(t, pool, row("a", string(document)))
	assert.Equal(t, want, column[string](t, pool, `SELECT unnest(refs) FROM nodes`))
}

func TestOddDocumentsAreStored(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	long := strings.Join(column[string](t, pool, `SELECT md5(n::text) FROM generate_series(1, 400) n`), "")
	upsert(t, pool,
		row("text", `{"title":"a\u0000b \ud800 \ud83d\ude00 \\u0000 `+"\xff"+`"}`),
		row("keys", `{"handle":"`+long+`","sku":"`+long+`","to":[{"_ref":"`+long+`"},{"_ref":7},{"_shopifyRef":true}]}`))
	assert.Equal(t, []string{"ab \uFFFD 😀 \\u0000 \uFFFD"}, column[string](t, pool, `SELECT data ->> 'title' FROM nodes WHERE id = 'text'`))
	assert.Empty(t, column[string](t, pool, `SELECT unnest(refs) FROM nodes`))
}
