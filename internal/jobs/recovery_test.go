package jobs_test

import (
	"errors"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// The wait outlasts the limit for a silent writer, so it also shows that neither a person's session nor a living writer is ended.
func TestALookUpWaitsForTheLockWithoutReadingAgain(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	server := synced(t, only(shop))
	release := server.hold(`SELECT udl_lock_numbering()`)
	shop.set("1", "mug")
	server.webhook("1")
	server.untilSQL(`EXISTS (SELECT FROM ` + waiters + ` AND waitstart < clock_timestamp() - interval '20 seconds')`)

	release()
	server.untilTitles(map[string]string{"1": "mug"})
	assert.Equal(t, 1, read(shop, func() int { return shop.lookups["1"] }))
}

func TestTheLocksOfAFrozenInstanceAreTakenFromIt(t *testing.T) {
	t.Parallel()
	for name, lock := range map[string]string{
		"the numbering lock":        `SELECT udl_lock_numbering()`,
		"a sync that nobody awaits": `SELECT pg_advisory_xact_lock(7695470, hashtext('shop'))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, shop := pgtest.URL(t), newUpstream(map[string]string{})
			server := register(t, pgtest.Connect(t, url), only(shop)).run().await()
			proxy := apptest.NewDatabaseProxy(t, url)

			err := store.Write(t.Context(), pgtest.Connect(t, proxy.URL), func(tx pgx.Tx) error {
				_, err := tx.Exec(t.Context(), lock)
				require.NoError(t, err)
				defer proxy.Freeze()()
				shop.set("1", "mug")
				server.resync(true)
				server.untilTitles(map[string]string{"1": "mug"})
				return nil
			})
			assert.Error(t, err, "the frozen transaction committed")
		})
	}
}

func TestWhatAClockThatWasAheadPutOffIsDueNow(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	shop.info.Poll = time.Hour
	server := synced(t, only(shop))
	server.stop()
	shop.with(func() {
		shop.titles, shop.changed = map[string]string{"hooked": "new", "polled": "new", "silent": "new"}, []string{"polled"}
	})
	server.webhook("hooked")
	server.exec(`UPDATE sources SET synced_at = now() + '1 day', full_synced_at = now() + '1 day', not_before = now() + '1 day';
		UPDATE pending_keys SET due_at = now() + '1 day', first_marked_at = now() + '1 day', last_marked_at = now() + '1 day';
		DELETE FROM river_leader; INSERT INTO river_leader (elected_at, expires_at, leader_id) VALUES (now() + '1 day', now() + '1 day', 'gone')`)

	server = register(t, server.pool, only(shop)).run()
	server.untilTitles(map[string]string{"hooked": "new", "polled": "new"})
	server.untilSQL(`NOT EXISTS (SELECT FROM river_leader WHERE leader_id = 'gone')`)
	server.resync(true)
	assert.Len(t, server.await().titles(), 3)
}

// The alert on a stale source goes by the age of its last sync, which a time in the future would make negative.
func TestASourceThatFailsAfterAClockJumpGrowsStale(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	server := synced(t, only(shop))
	shop.with(func() { shop.down = errors.New("the shop is frozen") })
	server.exec(`UPDATE sources SET synced_at = now() + '1 day', full_synced_at = now() + '1 day'`)
	server.untilSQL(`SELECT state = 'failing' AND greatest(last_sync_at, last_full_sync_at) < now() FROM sync_status`)
	assert.Equal(t, "the shop is frozen", server.status().LastError)
}
