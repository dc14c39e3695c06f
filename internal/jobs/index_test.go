package jobs_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// listing registers a source whose things are indexed as products.
func listing(t *testing.T, shop *upstream) *instance {
	server := register(t, pgtest.New(t), only(shop))
	server.exec(`CREATE FUNCTION thing_listing(data jsonb) RETURNS SETOF product_listing LANGUAGE sql AS $$
			SELECT data ->> 'title', NULL, NULL, NULL::numeric, NULL::numeric, true,
			       NULL::timestamptz, NULL::timestamptz, NULL::timestamptz, data, NULL::jsonb, NULL, NULL
		$$;
		SELECT udl_index_products_of('Thing', 'thing_listing')`)
	return server
}

func (i *instance) indexedTitles() map[string]string {
	return value[map[string]string](i, `SELECT coalesce(jsonb_object_agg(split_part(id, ':', 4), title), '{}') FROM product_index`)
}

// stopIndexer returns once the first slice is indexed but cannot commit, and the second is stored.
func (i *instance) stopIndexer() (release func()) {
	i.exec(`CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END $$;
		CREATE TRIGGER gate AFTER INSERT ON product_index EXECUTE FUNCTION gate();
		-- Or the second slice might commit before the indexer has looked at the queue.
		CREATE FUNCTION follow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			WHILE NOT EXISTS (SELECT FROM ` + waiters + `) LOOP PERFORM pg_sleep(0.01); END LOOP;
			RETURN NULL;
		END $$;
		CREATE TRIGGER follow AFTER UPDATE ON sources FOR EACH ROW WHEN (OLD.progress_done = 1 AND NEW.progress_done = 2) EXECUTE FUNCTION follow()`)
	release = i.hold(`SELECT pg_advisory_xact_lock(1)`)
	i.run()
	i.t.Cleanup(release)
	i.untilSQL(`SELECT count(*) = 2000 FROM nodes WHERE type = 'Thing'`)
	return release
}

func TestEditsOfProductsThatAFirstSyncHasYetToIndexAreNotLost(t *testing.T) {
	t.Parallel()
	want := manyTitles(4500, "mug")
	shop := newUpstream(maps.Clone(want))
	server := listing(t, shop)
	release := server.stopIndexer()
	require.Empty(t, server.indexedTitles())

	stored := value[[]string](server, `SELECT array_agg(split_part(id, ':', 4) ORDER BY seq) FROM nodes WHERE type = 'Thing'`)
	for _, slice := range [][]string{stored[:1000], stored[1000:]} {
		deleted, edited := slice[0], slice[1]
		delete(want, deleted)
		want[edited] = "jug"
		shop.set(deleted, "")
		shop.set(edited, "jug")
		server.webhook(deleted + " " + edited)
	}
	server.untilSQL(`EXISTS (SELECT FROM sync_alerts)`)
	indexer := value[int](server, `SELECT pid FROM `+waiters+` AND objsubid = 1`)
	alerts := server.status().Alerts
	require.Len(t, alerts, 1)
	assert.Regexp(t, fmt.Sprintf(`process %d .* which holds the index lock`, indexer), alerts[0].Message)
	release()

	assert.Equal(t, want, server.await().titles())
	assert.Equal(t, want, server.indexedTitles())
	assert.Zero(t, value[int](server, `SELECT count(*) FROM index_queue`))
}

func TestAnIndexerThatIsKilledLeavesItsProductsForTheNext(t *testing.T) {
	t.Parallel()
	want := manyTitles(4500, "mug")
	server := listing(t, newUpstream(maps.Clone(want)))
	release := server.stopIndexer()
	server.exec(`SELECT pg_terminate_backend(pid) FROM ` + waiters)
	release()

	assert.Equal(t, want, server.await().indexedTitles())
}

func TestASourceWhoseProductsCannotBeIndexedSaysSoAndIsNotReady(t *testing.T) {
	t.Parallel()
	// The larger one fills the queue, and so fails in a slice.
	for _, products := range []int{1500, 6500} {
		t.Run(fmt.Sprint(products), func(t *testing.T) {
			t.Parallel()
			want := manyTitles(products, "mug")
			server := listing(t, newUpstream(maps.Clone(want)))
			server.exec(`ALTER TABLE product_index ADD CONSTRAINT no_mugs CHECK (title <> 'mug')`)
			server.run().untilSQL(`SELECT last_error LIKE '%no_mugs%' FROM sync_status`)
			assert.False(t, server.profile().Ready)
			assert.LessOrEqual(t, len(server.titles()), 3000)

			server.exec(`ALTER TABLE product_index DROP CONSTRAINT no_mugs`)
			server.untilSQL(`SELECT ready FROM sync_status`)
			assert.Equal(t, want, server.indexedTitles())
		})
	}
}

func TestAReadyProfileIsNotWrittenWithProductsStillQueued(t *testing.T) {
	t.Parallel()
	server := listing(t, newUpstream(nil))
	const insert = `BEGIN; SET LOCAL udl.index_later = on;
		INSERT INTO nodes (id, type, source, data) VALUES ('shop:Thing::%[1]s', 'Thing', 'shop', '{"title": "%[1]s"}'); COMMIT`
	server.exec(fmt.Sprintf(insert, "mug"))
	server.exec(`UPDATE nodes SET data = data || '{"withheld": true}' WHERE type = 'UdlSource';
		INSERT INTO nodes (id, type, source, data) VALUES ('other:UdlSource::other', 'UdlSource', 'other', '{"ready": true}')`)
	require.Empty(t, server.indexedTitles(), "a product that cannot be indexed must not stop these writes")

	server.exec(`UPDATE nodes SET data = data || '{"ready": true}' WHERE type = 'UdlSource'`)
	assert.Equal(t, map[string]string{"mug": "mug"}, server.indexedTitles())

	server.exec(fmt.Sprintf(insert, "jug"))
	assert.Len(t, server.indexedTitles(), 2, "a source that is served is indexed at once")
}
