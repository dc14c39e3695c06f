package jobs_test

import (
	"context"
	"fmt"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// fill stores entities of three nodes each.
func (i *instance) fill(nodes int) {
	i.exec(fmt.Sprintf(`INSERT INTO nodes (id, type, source, entity, data)
		SELECT 'shop:Thing::' || n, 'Thing', 'shop', 'thing:' || n / 3, jsonb_build_object('title', 'mug', 'data', jsonb_build_object('a', n, 'b', -n - 1))
		FROM generate_series(0, %d - 1) n`, nodes))
}

// gateAt makes a statement wait for advisory lock 1 once it has left a number of things in a range.
func (i *instance) gateAt(event, count string) (release func()) {
	i.exec(`CREATE OR REPLACE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF (SELECT count(*) FROM nodes WHERE type = 'Thing') ` + count + ` THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
			RETURN NULL;
		END $$;
		CREATE OR REPLACE TRIGGER gate AFTER ` + event + ` ON nodes EXECUTE FUNCTION gate()`)
	return i.hold(`SELECT pg_advisory_xact_lock(1)`)
}

// killAtGate runs work until it waits at the gate, and then ends its session.
func (i *instance) killAtGate(release func(), work func(context.Context) error) {
	failed := make(chan error, 1)
	go func() { failed <- work(i.t.Context()) }()
	i.untilSQL(`EXISTS (SELECT FROM ` + waiters + `)`)
	i.exec(`SELECT pg_terminate_backend(pid) FROM ` + waiters)
	require.Error(i.t, <-failed)
	release()
}

func (i *instance) engineWith(sources ...jobs.Source) *jobs.Engine {
	return jobs.New(jobs.Config{Pool: i.pool, Logger: slog.New(slog.DiscardHandler), Sources: sources})
}

func (i *instance) mostRowsOfACommit(table string) int {
	return value[int](i, `SELECT max(written) FROM (SELECT count(*) AS written FROM `+table+` GROUP BY xmin::text) transactions`)
}

func TestAServerFinishesAForgetThatWasKilled(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(pushedTo{"push"}))
	server.fill(4500)
	server.killAtGate(server.gateAt("DELETE", "< 2000"), func(ctx context.Context) error { return server.Forget(ctx, "shop") })

	assert.Len(t, server.titles(), 4500-2*1002)
	assert.Zero(t, value[int](server, `SELECT count(*) FROM (SELECT FROM nodes WHERE type = 'Thing' GROUP BY entity HAVING count(*) <> 3) halves`))
	assert.True(t, server.profile().Partial)
	assert.False(t, server.profile().Ready)

	register(t, server.pool, jobs.Config{}).run().untilSQL(`NOT EXISTS (SELECT FROM sources UNION ALL SELECT FROM history_purges)`)
	assert.Zero(t, value[int](server, `SELECT count(*) FROM (SELECT FROM nodes UNION ALL SELECT FROM history_entries) kept`))
	assert.Equal(t, 1002, server.mostRowsOfACommit("deletions"))
}

func TestAPushedSourceLosesNothingToKillsWhileItIsDisabledAndEnabled(t *testing.T) {
	t.Parallel()
	enabled, disabled := jobs.Source{Source: linking("a")}, jobs.Source{Source: linking("a"), Disabled: true}
	server := register(t, pgtest.New(t), only(enabled.Source))
	server.fill(3600)
	want := server.titles()

	server.killAtGate(server.gateAt("DELETE", "< 2000"), server.engineWith(disabled).Register)
	assert.True(t, server.profile().Partial)
	server.killAtGate(server.gateAt("INSERT", "> 1500"), server.engineWith(enabled).Register)
	assert.Len(t, server.titles(), 1000)
	assert.True(t, server.profile().Partial)
	assert.Equal(t, "disabled", server.status().State, "a push could be undone by the next step")

	require.NoError(t, server.Register(t.Context()))
	assert.Equal(t, want, server.titles())
	assert.True(t, server.profile().Ready)
	assert.False(t, server.profile().Partial)
	assert.Equal(t, 3600, value[int](server, `SELECT count(*) FROM node_links`))
	assert.Equal(t, 1000, server.mostRowsOfACommit("nodes"))
}

func TestAPulledSourceThatIsEnabledHalfRemovedIsSyncedAfresh(t *testing.T) {
	t.Parallel()
	shop := newUpstream(manyTitles(2500, "mug"))
	server := synced(t, only(shop))
	server.stop()
	server.killAtGate(server.gateAt("DELETE", "< 1000"), server.engineWith(jobs.Source{Source: shop, Disabled: true}).Register)

	enabled := register(t, server.pool, only(shop))
	assert.False(t, enabled.profile().Ready)
	assert.Len(t, enabled.run().await().titles(), 2500)
}

// linking is a pushed source whose things name a SKU in this field.
type linking string

func (field linking) Info() source.Info {
	return source.Info{Name: "shop", Type: "push", Links: map[string]model.Link{"Thing": {Field: string(field), To: "sku"}}}
}

func TestAChangedLinkHoldsNoOtherWriterUpAndShowsAllAtOnce(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(linking("a")))
	server.fill(2500)
	server.exec(`CREATE TABLE locked_rows (n bigint);
		CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF EXISTS (SELECT FROM pg_locks WHERE relation = 'nodes'::regclass AND pid = pg_backend_pid() AND mode = 'RowExclusiveLock') THEN
				INSERT INTO locked_rows SELECT count(*) FROM added;
			ELSIF (SELECT count(*) FROM node_links WHERE key LIKE '%-%') = 2500 THEN
				PERFORM pg_advisory_xact_lock_shared(1);
			END IF;
			RETURN NULL;
		END $$;
		CREATE TRIGGER gate AFTER INSERT ON node_links REFERENCING NEW TABLE AS added EXECUTE FUNCTION gate()`)
	const newLinks = `SELECT count(*) FROM node_links WHERE key LIKE '%-%'`
	release := server.hold(`SELECT pg_advisory_xact_lock(1)`)
	done := make(chan error, 1)
	go func() { done <- server.engineWith(jobs.Source{Source: linking("b")}).Register(t.Context()) }()
	server.untilSQL(`EXISTS (SELECT FROM ` + waiters + `)`)

	server.exec(`INSERT INTO nodes (id, type, source, data) VALUES ('shop:Thing::late', 'Thing', 'shop', '{"data":{"a":"x","b":"-x"}}')`)
	assert.Zero(t, value[int](server, newLinks))
	release()

	require.NoError(t, <-done)
	assert.Equal(t, 2501, value[int](server, newLinks))
	assert.Equal(t, 2501, value[int](server, `SELECT count(*) FROM node_links`))
	assert.Equal(t, 2, value[int](server, `SELECT sum(n) FROM locked_rows`), "only the late node is linked under the lock, once for each link")
}

func TestALongHistoryIsPurgedAfterTheCommitThatTightensItsSource(t *testing.T) {
	t.Parallel()
	server := synced(t, only(preview()))
	server.stop()
	server.exec(`INSERT INTO nodes (id, type, source, data) SELECT 'shop:Draft::' || n, 'Draft', 'shop', '{}' FROM generate_series(1, 2500) n`)
	const drafts = `SELECT count(*) FROM history_entries WHERE draft`

	server.exec(`UPDATE nodes SET data = data || '{"includeUnpublished": false}' WHERE type = 'UdlSource'`)
	assert.Equal(t, 2500, value[int](server, drafts))

	register(t, server.pool, jobs.Config{}).run().untilSQL(`(` + drafts + `) = 0 AND NOT EXISTS (SELECT FROM history_purges)`)
}
