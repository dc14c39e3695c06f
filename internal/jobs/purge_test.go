package jobs_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/push"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func (i *instance) purge() {
	i.t.Helper()
	require.NoError(i.t, jobs.Purge(i.t.Context(), i.pool, time.Hour))
}

// putProducts stores the products with numbers from first to last. fields completes their documents.
func (i *instance) putProducts(first, last int, fields string) {
	i.t.Helper()
	i.exec(fmt.Sprintf(`INSERT INTO nodes (id, type, source, data)
		SELECT 'shop:ShopifyProduct::' || n, 'ShopifyProduct', 'shop', '{%s}' FROM generate_series(%d, %d) n
		ON CONFLICT (id) DO UPDATE SET data = excluded.data`, fields, first, last))
}

func TestTheLogShrinksWithoutADeletionAndAnIdleReaderKeepsItsPlace(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), jobs.Config{})
	log := feed.NewLog(server.pool, config.Default())
	server.exec(`UPDATE commits SET committed_at = now() - interval '3 hours'`)
	absent, err := log.Head(t.Context())
	require.NoError(t, err)
	for n := range 5 {
		server.putProducts(1, 1, fmt.Sprintf(`"handle":"mug-%d"`, n))
	}
	server.exec(`UPDATE commits SET committed_at = committed_at - interval '2 hours' WHERE seq > 0`)
	idle, err := log.Head(t.Context())
	require.NoError(t, err)
	server.putProducts(1, 1, `"handle":"cup"`)

	server.purge()
	assert.Equal(t, 2, value[int](server, `SELECT count(*) FROM commits`))
	assert.Equal(t, []string{"mug-4"}, value[[]string](server, `SELECT array_agg(handle) FROM former_keys`))
	page, err := log.Read(t.Context(), idle, nil, 10)
	require.NoError(t, err)
	assert.Len(t, page.Changes, 1)
	_, err = log.Read(t.Context(), absent, nil, 10)
	assert.ErrorIs(t, err, feed.ErrResync)
}

func TestManyDeletionsArePurgedInShortTransactions(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), jobs.Config{})
	server.exec(`INSERT INTO nodes (id, type, source, data) SELECT n, 'Note', 's', '{}' FROM generate_series(1, 2500) n;
		DELETE FROM nodes; UPDATE deletions SET deleted_at = now() - interval '2 hours';
		CREATE TABLE purged (xid xid8);
		CREATE FUNCTION count_purged() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO purged SELECT pg_current_xact_id(); RETURN NULL; END $$;
		CREATE TRIGGER count_purged AFTER DELETE ON deletions FOR EACH ROW EXECUTE FUNCTION count_purged()`)
	server.purge()
	assert.Equal(t, []int{1000, 1000, 500}, value[[]int](server, `SELECT ARRAY(SELECT count(*) FROM purged GROUP BY xid ORDER BY xid)`))
}

func TestUnusedFacetValuesAndWordsGoUnlessAWriterUsesThemMeanwhile(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), jobs.Config{})
	server.putProducts(1, 1, `"title":"copper kettle","vendor":"Acme","tags":["sale"]`)
	server.putProducts(1, 1, `"title":"copper","vendor":"Bolt"`)

	writer, err := server.pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = writer.Exec(t.Context(), `UPDATE nodes SET data = data || '{"tags":["sale"]}'`)
	require.NoError(t, err)
	purged := make(chan error)
	go func() { purged <- jobs.Purge(t.Context(), server.pool, time.Hour) }()
	server.untilSQL(`EXISTS (SELECT FROM ` + waiters + `)`)
	require.NoError(t, writer.Commit(t.Context()))
	require.NoError(t, <-purged)

	assert.ElementsMatch(t, []string{"Bolt", "sale", "false"}, value[[]string](server, `SELECT array_agg(value) FROM facet_values`))
	assert.ElementsMatch(t, []string{"copper", "bolt", "sale"}, value[[]string](server, `SELECT array_agg(word) FROM search_words`))
}

func TestThePushTimesOfLongDeletedNodesGo(t *testing.T) {
	t.Parallel()
	var notes config.Push
	notes.Name = "notes"
	server := register(t, pgtest.New(t), only(push.New(notes, "token")))
	send := func(operation, id string) {
		body := fmt.Appendf(nil, `{"operation":%q,"nodeType":"Note","nodeId":%q,"data":{}}`, operation, id)
		require.NoError(t, server.Receive(t.Context(), "notes", "sync", source.Delivery{Header: http.Header{"Authorization": {"Bearer token"}}, Body: body}))
	}
	send("upsert", "kept")
	send("upsert", "just-deleted")
	send("delete", "long-deleted")
	server.exec(`UPDATE source_state SET saved_at = now() - interval '2 hours'`)
	send("delete", "just-deleted")

	server.run().untilSQL(`NOT EXISTS (SELECT FROM source_state WHERE name LIKE '%long-deleted')`)
	assert.Equal(t, 2, value[int](server, `SELECT count(*) FROM source_state`))
}
