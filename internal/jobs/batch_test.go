package jobs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
)

func TestABurstIsOneLookUpAfterTheQuietPeriodOrTheMaximumWait(t *testing.T) {
	t.Parallel()
	for name, aged := range map[string]string{"quiet": "last_marked_at", "steady stream": "first_marked_at"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := newUpstream(map[string]string{"1": "old"})
			config := only(shop)
			config.Debounce, config.MaxWait = 3*time.Second, time.Hour
			server := synced(t, config)
			server.stop()
			shop.set("1", "new")
			for range 30 {
				server.webhook("1")
			}
			assert.True(t, value[bool](server, `SELECT udl_landing()`))
			assert.EqualValues(t, 1, server.status().PendingKeys)
			server.exec(`UPDATE pending_keys SET last_marked_at = now() + interval '1 day'`)
			server.exec(`UPDATE pending_keys SET ` + aged + ` = now() - interval '2 hours'`)

			register(t, server.pool, config).run().untilTitles(map[string]string{"1": "new"})
			assert.Equal(t, 1, read(shop, func() int { return shop.lookups["1"] }))
			assert.False(t, value[bool](server, `SELECT udl_landing()`))
		})
	}
}

func TestOtherKeysAreLookedUpWhileWebhookKeysWait(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	config := only(shop)
	config.Debounce, config.MaxWait = time.Hour, time.Hour
	server := synced(t, config)
	shop.set("1", "by webhook")
	shop.set("2", "by refresh")
	server.webhook("1")
	server.untilSQL(`EXISTS (SELECT FROM river_job WHERE kind = 'batch' AND state = 'running' AND attempted_at < now() - interval '200 ms')`)
	server.exec(`SELECT udl_refresh('shop', ' thing/2 '), udl_refresh('shop', 'nonsense')`)

	server.untilTitles(map[string]string{"2": "by refresh"})
	assert.Contains(t, server.status().LastError, `"nonsense" is not a thing`)
}

func TestAMarkDuringItsLookUpSurvives(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "first"})
	server := synced(t, only(shop))
	shop.with(func() {
		shop.titles["1"] = "second"
		shop.afterRead = func() {
			shop.set("1", "third")
			server.webhook("1")
		}
	})
	server.webhook("1")
	server.untilTitles(map[string]string{"1": "third"})
}

func TestAnUnchangedReadIsRepeatedThreeTimes(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "same"})
	server := synced(t, only(shop))
	before := value[int64](server, `SELECT max(seq) FROM commits`)
	server.webhook("1")
	server.untilSQL(`SELECT rechecks >= 2 FROM pending_keys`)
	assert.Zero(t, server.status().PendingKeys)
	server.until(func() bool {
		server.exec(`UPDATE pending_keys SET due_at = now()`)
		return value[int](server, `SELECT count(*) FROM pending_keys`) == 0
	})
	assert.Equal(t, 4, read(shop, func() int { return shop.lookups["1"] }))
	assert.Equal(t, before, value[int64](server, `SELECT max(seq) FROM commits`))
}

func TestAKeyThatTheSourceCallsSettledIsReadOnce(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "same"})
	shop.amend = func(keys []source.Key, changes *source.Changes) { changes.Settled = keys }
	server := synced(t, only(shop))
	server.webhook("1")
	server.untilSQL(`NOT EXISTS (SELECT FROM pending_keys)`)
	assert.Equal(t, 1, read(shop, func() int { return shop.lookups["1"] }))
}

func TestALaggingReadIsCaughtByTheRecheck(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"1": "old"})
	server := synced(t, only(shop))
	shop.with(func() { shop.afterRead = func() { shop.set("1", "new") } })
	server.webhook("1")
	server.untilTitles(map[string]string{"1": "new"})
	assert.Zero(t, value[int](server, `SELECT count(*) FROM pending_keys`))
}

func TestAKeyThatKeepsFailingBacksOffAlone(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	shop.info.BatchSize = 4
	server := synced(t, only(shop))
	want := map[string]string{}
	for n := range 3 {
		want[fmt.Sprint(n)] = "fine"
		shop.set(fmt.Sprint(n), "fine")
	}
	server.webhook("0 1 poison 2")
	server.untilTitles(want)

	status := server.status()
	require.Len(t, status.Failing, 1)
	assert.Equal(t, "poison", status.Failing[0].Key)
	assert.Contains(t, status.Failing[0].LastError, "cannot read poison")
	assert.ErrorContains(t, jobs.AwaitSync(t.Context(), server.pool, "shop", nil), "1 entities could not be read")
}

func TestRefusedDeliveriesMarkNothing(t *testing.T) {
	t.Parallel()
	server := synced(t, only(newUpstream(map[string]string{})))
	unsigned := source.Delivery{Body: []byte("1")}
	assert.ErrorIs(t, server.Receive(t.Context(), "shop", "sync", unsigned), jobs.ErrSignature)
	assert.ErrorIs(t, server.Receive(t.Context(), "shop", "other", unsigned), jobs.ErrNoHandler)
	assert.ErrorIs(t, server.Receive(t.Context(), "other", "sync", unsigned), jobs.ErrNoHandler)
	assert.Zero(t, value[int](server, `SELECT count(*) FROM pending_keys`))
}
