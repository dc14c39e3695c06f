package jobs_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestTheFirstSyncMakesTheSourceReady(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(newUpstream(map[string]string{"1": "mug"})))
	assert.False(t, server.profile().Ready)
	assert.Equal(t, "initializing", server.status().State)

	status := server.run().await().status()
	assert.Equal(t, model.Profile{Name: "shop", Type: "test", Ready: true, Locales: []model.Locale{{Code: "en"}}}, server.profile())
	assert.Equal(t, "idle", status.State)
	assert.Equal(t, map[string]int64{"Thing": 1}, status.Nodes)
	assert.Equal(t, []string{"no stock"}, status.Warnings)
	assert.Zero(t, status.DriftTotal)
}

func TestTheSyncDecision(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		cause string
		full  bool
	}{
		"poll":            {`UPDATE sources SET synced_at = now() - interval '2 hours'`, false},
		"resync":          {`SELECT udl_resync('shop')`, false},
		"full resync":     {`SELECT udl_resync('shop', 'FULL')`, true},
		"reconcile":       {`UPDATE sources SET full_synced_at = now() - interval '91 days'`, true},
		"30 days offline": {`UPDATE sources SET synced_at = now() - interval '31 days'`, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := newUpstream(map[string]string{"1": "old", "2": "old"})
			shop.info.Poll, shop.info.Reconcile = time.Hour, 90*24*time.Hour
			server := synced(t, only(shop))
			shop.with(func() { shop.titles, shop.changed = map[string]string{"1": "new"}, []string{"1"} })

			server.exec(test.cause)
			if test.full {
				server.untilTitles(map[string]string{"1": "new"})
				assert.EqualValues(t, 2, server.status().DriftRepaired)
			} else {
				server.untilTitles(map[string]string{"1": "new", "2": "old"})
				assert.Equal(t, 1, read(shop, func() int { return shop.fulls }))
			}
		})
	}
}

func TestAnExportNeitherRollsBackNorRevivesWhatWasLookedUpMeanwhile(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"edited": "old", "deleted": "old", "silent": "old"})
	server := synced(t, only(shop))
	shop.with(func() { shop.holdFull, shop.exported, shop.titles["silent"] = true, false, "new" })
	server.exec(`SELECT udl_resync('shop', 'full')`)
	server.untilSQL(`SELECT phase = 'exporting' AND state = 'syncing' FROM sync_status`)

	shop.with(func() { shop.titles = map[string]string{"edited": "new", "created": "new", "silent": "new"} })
	server.webhook("edited deleted created")
	server.untilTitles(map[string]string{"edited": "new", "created": "new", "silent": "old"})
	before := value[string](server, `SELECT max(seq)::text FROM commits`)

	// Another instance finishes the run from its checkpoint.
	server.stop()
	shop.with(func() { shop.holdFull = false })
	register(t, server.pool, only(shop)).run().await()
	assert.Equal(t, map[string]string{"edited": "new", "created": "new", "silent": "new"}, server.titles())
	assert.Equal(t, []string{"thing:silent"}, value[[]string](server, `SELECT array_agg(entity) FROM nodes WHERE seq > `+before))
	assert.Zero(t, value[int](server, `SELECT count(*) FROM deletions WHERE seq > `+before))
	assert.Equal(t, [2]int{2, 2}, read(shop, func() [2]int { return [2]int{shop.fulls, shop.lookups["edited"]} }))
}

func TestAFailingSyncKeepsTheMirrorAndItsWatermark(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "mug"})
	server := synced(t, only(shop))
	shop.with(func() { shop.down = errors.New("the shop is frozen") })
	_, err := jobs.RequestSync(t.Context(), server.pool, "shop", false)
	require.NoError(t, err)

	require.ErrorContains(t, jobs.AwaitSync(t.Context(), server.pool, "shop", nil), "the shop is frozen")
	assert.Equal(t, "failing", server.status().State)
	assert.Zero(t, value[int](server, `SELECT count(*) FROM source_state`))
	assert.Equal(t, map[string]string{"1": "mug"}, server.titles())

	shop.with(func() { shop.down = nil })
	_, err = jobs.RequestSync(t.Context(), server.pool, "shop", true)
	require.NoError(t, err)
	assert.Empty(t, server.await().status().LastError)
}

func TestResyncNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), jobs.Config{Sources: []jobs.Source{{Source: newUpstream(nil), Paused: true}}})
	_, err := jobs.RequestSync(t.Context(), server.pool, "shoop", false)
	assert.ErrorIs(t, err, jobs.ErrUnknownSource)
	assert.EqualError(t, err, `unknown source "shoop"; the sources are: shop`)
	_, err = jobs.RequestSync(t.Context(), server.pool, "shop", false)
	assert.ErrorIs(t, err, jobs.ErrCannotSync)
	_, err = server.pool.Exec(t.Context(), `SELECT udl_resync('shop', 'fast')`)
	assert.ErrorContains(t, err, "use delta or full")
}

func TestThePurgeMovesTheHorizonPastWhatItForgets(t *testing.T) {
	t.Parallel()
	server := synced(t, only(newUpstream(map[string]string{"old": "x", "recent": "x"})))
	server.stop()
	server.exec(`DELETE FROM nodes WHERE entity = 'thing:old'; UPDATE deletions SET deleted_at = now() - interval '2 hours'`)
	old := value[int64](server, `SELECT seq FROM deletions`)
	server.exec(`DELETE FROM nodes WHERE entity = 'thing:recent'`)

	register(t, server.pool, jobs.Config{}).run().untilSQL(`SELECT min(seq) > 0 FROM commits`)
	assert.Equal(t, old, value[int64](server, `SELECT seq FROM log_horizon`))
	assert.Equal(t, old, value[int64](server, `SELECT min(seq) FROM commits`))
	assert.Equal(t, []string{"shop:Thing::recent"}, value[[]string](server, `SELECT array_agg(node_id) FROM deletions`))
}
