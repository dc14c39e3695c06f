package jobs_test

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func manyTitles(count int, title string) map[string]string {
	titles := map[string]string{}
	for n := range count {
		titles[fmt.Sprint(n)] = title
	}
	return titles
}

// hold runs a statement in a transaction that stays open until release.
func (i *instance) hold(statement string) (release func()) {
	i.t.Helper()
	tx, err := i.pool.Begin(i.t.Context())
	require.NoError(i.t, err)
	release = sync.OnceFunc(func() { assert.NoError(i.t, tx.Rollback(context.Background())) })
	i.t.Cleanup(release)
	_, err = tx.Exec(i.t.Context(), statement)
	require.NoError(i.t, err)
	return release
}

const (
	waiters = `pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	// gateSQL makes the write of the third slice wait for advisory lock 1.
	gateSQL = `CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END $$;
		CREATE TRIGGER gate AFTER UPDATE ON sources FOR EACH ROW WHEN (NEW.phase = 'merging' AND NEW.progress_done = 3) EXECUTE FUNCTION gate()`
)

// stopAtThirdSlice returns once two slices have committed, and the third is written but cannot.
func (i *instance) stopAtThirdSlice(start func()) (release func()) {
	i.exec(gateSQL)
	release = i.hold(`SELECT pg_advisory_xact_lock(1)`)
	start()
	i.t.Cleanup(release)
	i.untilSQL(`EXISTS (SELECT FROM ` + waiters + `)`)
	return release
}

func TestAFirstSyncThatIsKilledResumesAtItsSlice(t *testing.T) {
	t.Parallel()
	want := manyTitles(4500, "mug")
	shop := newUpstream(maps.Clone(want))
	server := register(t, pgtest.New(t), only(shop))
	release := server.stopAtThirdSlice(func() { server.run() })
	assert.Len(t, server.titles(), 2000)
	assert.False(t, server.profile().Ready)
	status := server.status()
	assert.Equal(t, []any{"merging", int64(2), int64(5)}, []any{status.Phase, status.ProgressDone, status.ProgressTotal})

	shop.with(func() { shop.exported = false })
	server.exec(`SELECT pg_terminate_backend(pid) FROM ` + waiters)
	release()
	assert.Equal(t, want, server.await().titles())
	assert.True(t, server.profile().Ready)
	assert.False(t, read(shop, func() bool { return shop.exported }), "the export was read again")
	assert.Equal(t, 1000, value[int](server, `SELECT max(written) FROM (SELECT count(*) AS written FROM nodes GROUP BY xmin::text) transactions`))
	assert.Zero(t, value[int](server, `SELECT (SELECT count(*) FROM merges) + (SELECT count(*) FROM merge_queue)`))
}

func TestASyncWhoseQueueIsLostQueuesWhatStillDiffers(t *testing.T) {
	t.Parallel()
	want := manyTitles(4500, "mug")
	server := register(t, pgtest.New(t), only(newUpstream(maps.Clone(want))))
	// A crash of Postgres empties the unlogged queue. Here that happens as the second of five slices commits.
	server.exec(`CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN DELETE FROM merge_queue; RETURN NULL; END $$;
		CREATE TRIGGER lose AFTER UPDATE ON sources FOR EACH ROW
		WHEN (NEW.progress_done = 2 AND NEW.progress_total = 5 AND OLD.progress_done = 1) EXECUTE FUNCTION lose()`)

	assert.Equal(t, want, server.run().await().titles())
	assert.Zero(t, value[int](server, `SELECT count(*) FROM nodes WHERE seq <> created_seq AND type = 'Thing'`))
}

func TestAnEditGoesBetweenTheSlicesOfALargeReconcile(t *testing.T) {
	t.Parallel()
	shop := newUpstream(manyTitles(4500, "old"))
	server := synced(t, only(shop))
	want := manyTitles(4500, "new")
	shop.with(func() { shop.titles = maps.Clone(want) })
	release := server.stopAtThirdSlice(func() { server.resync(true) })
	assert.True(t, server.profile().Ready)

	drafted := value[string](server, `SELECT min(split_part(entity, ':', 2)) FROM merge_queue WHERE slice = 4`)
	delete(want, drafted)
	shop.set(drafted, "")
	server.webhook(drafted)
	server.untilSQL(`SELECT count(*) = 2 FROM ` + waiters)
	release()

	assert.Equal(t, want, server.await().titles())
	assert.Equal(t, 1499, value[int](server, `SELECT count(*) FROM nodes WHERE seq > (SELECT seq FROM deletions)`))
	assert.EqualValues(t, 4499, server.status().DriftRepaired)
}

func TestASliceThatFailsIsQueuedAfreshAndReported(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(newUpstream(map[string]string{"1": "mug"})))
	server.exec(`ALTER TABLE nodes ADD CONSTRAINT no_things CHECK (type <> 'Thing')`)
	server.run().untilSQL(`SELECT last_error LIKE 'merge: %no_things%' FROM sync_status`)
	assert.False(t, server.profile().Ready)

	server.exec(`ALTER TABLE nodes DROP CONSTRAINT no_things`)
	server.untilSQL(`SELECT ready FROM sync_status`)
	assert.Equal(t, map[string]string{"1": "mug"}, server.titles())
}
