package jobs_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func (i *instance) resync(full bool) int64 {
	i.t.Helper()
	id, err := jobs.RequestSync(i.t.Context(), i.pool, "shop", full)
	require.NoError(i.t, err)
	return id
}

// job returns what sync_jobs says of an id.
func (i *instance) job(id int64) string {
	return value[string](i, fmt.Sprintf(`SELECT concat_ws(': ', state, nullif(error, '')) FROM sync_jobs WHERE id = %d`, id))
}

func (i *instance) untilRiverSays(id int64, condition string) {
	i.t.Helper()
	i.untilSQL(fmt.Sprintf(`SELECT %s FROM river_job WHERE id = %d`, condition, id))
}

// Each case makes the look-up of a category lead to further work, which the budget or the export then holds up.
func TestAwaitSyncWaitsForWhatALookUpLeadsTo(t *testing.T) {
	t.Parallel()
	for name, leadsTo := range map[string]source.Changes{
		"another key":    {Marks: []source.Hint{{Key: key("member"), Sweep: true}}},
		"the same again": {Marks: []source.Hint{{Key: key("category"), Sweep: true}}},
		"a full sync":    {NeedsFull: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := &budgeted{upstream: newUpstream(map[string]string{})}
			server := synced(t, only(shop))
			shop.spareIn.Store(1)
			shop.with(func() {
				shop.changed, shop.holdFull = []string{"category"}, true
				shop.amend = func(_ []source.Key, changes *source.Changes) {
					shop.spareIn.Store(1)
					shop.titles["category"], shop.titles["member"] = "reordered", "reordered"
					*changes, shop.amend = leadsTo, nil
				}
			})
			id := server.resync(false)

			// The wait is under way before the first look-up, and must outlast it by three reports.
			reportsAfter := 0
			require.NoError(t, jobs.AwaitSync(t.Context(), server.pool, "shop", func(progress jobs.Progress) {
				lookedUp := read(shop.upstream, func() bool {
					if shop.amend != nil && progress.Phase == "looking up changes" {
						shop.spareIn.Store(0)
					}
					return shop.amend == nil
				})
				if lookedUp && reportsAfter < 3 {
					assert.Equal(t, "running", server.job(id))
					reportsAfter++
				} else if lookedUp {
					shop.spareIn.Store(0)
					shop.with(func() { shop.holdFull = false })
				}
			}))
			assert.NotEmpty(t, server.titles())
			assert.Equal(t, "done", server.job(id))
		})
	}
}

func TestAwaitSyncEndsUnderASteadyStreamOfWebhooks(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	server := synced(t, only(shop))
	shop.with(func() {
		shop.amend = func([]source.Key, *source.Changes) { server.webhook("busy") }
	})
	server.webhook("busy")
	id := server.resync(false)
	server.await().untilRiverSays(id, `state = 'completed'`)
	assert.EqualValues(t, 1, server.status().PendingKeys)
}

func TestTheIDOfAResyncTellsHowItIsGoing(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "mug"})
	shop.holdFull = true
	server := register(t, pgtest.New(t), only(shop))
	first := server.resync(true)
	assert.Equal(t, "waiting", server.job(first))

	server.run().untilSQL(`SELECT phase = 'exporting' FROM sync_status`)
	second := server.resync(true)
	server.untilRiverSays(second, `metadata ? 'snoozes'`)
	assert.Equal(t, []string{"running", "waiting"}, []string{server.job(first), server.job(second)})

	shop.with(func() { shop.down = errors.New("the shop is frozen") })
	for _, id := range []int64{first, second} {
		server.untilRiverSays(id, `state = 'discarded' AND errors[1] ->> 'error' = 'the shop is frozen'`)
		assert.Equal(t, "failed: the shop is frozen", server.job(id))
	}

	shop.with(func() { shop.down, shop.holdFull = nil, false })
	third := server.resync(true)
	server.untilRiverSays(third, `state = 'completed'`)
	assert.Equal(t, []string{"done", "done", "done"}, []string{server.job(first), server.job(second), server.job(third)})
}

func TestAResyncFailsWhenItsKeysCannotBeReadOrItsSourceIsPaused(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	server := synced(t, only(shop))
	shop.with(func() { shop.changed = []string{"poison"} })
	id := server.resync(false)
	server.untilRiverSays(id, `state = 'discarded'`)
	assert.Equal(t, "failed: 1 entities could not be read: internal error: cannot read poison", server.job(id))
	server.untilSQL(`EXISTS (SELECT FROM river_job WHERE kind = 'batch' AND state = 'discarded')`)

	server.stop()
	id = server.resync(false)
	server.exec(`UPDATE sources SET paused = true`)
	assert.Equal(t, "failed: the source is paused or disabled", server.job(id))
	assert.ErrorIs(t, jobs.AwaitSync(context.Background(), server.pool, "shop", nil), jobs.ErrCannotSync)
}
