package jobs_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/source"
)

// budgeted is an upstream that says when it can afford sweep keys.
type budgeted struct {
	*upstream
	spareIn atomic.Int64
}

func (b *budgeted) SpareIn() time.Duration { return time.Duration(b.spareIn.Load()) }

func TestDeltaKeysAndRechecksLeaveALowBudgetToWebhooks(t *testing.T) {
	t.Parallel()
	shop := &budgeted{upstream: newUpstream(map[string]string{"same": "old"})}
	server := synced(t, only(shop))
	shop.spareIn.Store(int64(time.Hour))
	shop.with(func() { shop.titles["polled"], shop.changed = "new", []string{"polled"} })
	server.exec(`SELECT udl_resync('shop')`)
	server.webhook("same")
	server.untilSQL(`SELECT count(*) = 2 FROM pending_keys WHERE key = 'polled' OR rechecks = 1`)
	server.exec(`UPDATE pending_keys SET due_at = now()`)

	shop.set("hooked", "new")
	server.webhook("hooked")
	server.untilTitles(map[string]string{"same": "old", "hooked": "new"})
	assert.Equal(t, 1, read(shop.upstream, func() int { return shop.lookups["same"] }))

	shop.spareIn.Store(0)
	server.untilTitles(map[string]string{"same": "old", "hooked": "new", "polled": "new"})
}

func stockBurst(shop *upstream, count int) string {
	var ids []string
	for n := range count {
		ids = append(ids, fmt.Sprint("stock", n))
		shop.set(ids[n], "sold")
	}
	return strings.Join(ids, " ")
}

func TestAnEditGoesBeforeEarlierStockKeys(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{"drafted": "shown"})
	shop.info.StockBatchSize = 250
	server := synced(t, only(shop))
	server.stop()
	server.webhook(stockBurst(shop, 800))
	shop.set("drafted", "")
	server.webhook("drafted")

	register(t, server.pool, only(shop)).run().await()
	batches := read(shop, func() [][]source.Key { return shop.batches })
	assert.Equal(t, []source.Key{key("drafted")}, batches[0])
	assert.Equal(t, []int{250, 250, 250, 50}, []int{len(batches[1]), len(batches[2]), len(batches[3]), len(batches[4])})
}

func TestAnEditWaitsNeitherForTheDebounceOfStockNorForItsBudget(t *testing.T) {
	t.Parallel()
	shop := &budgeted{upstream: newUpstream(map[string]string{})}
	config := only(shop)
	config.Debounce, config.MaxWait = time.Hour, time.Hour
	server := synced(t, config)
	editAndWait := func(title string) {
		shop.set("edited", title)
		server.webhook("edited")
		server.exec(`UPDATE pending_keys SET last_marked_at = now() - interval '2 hours' WHERE NOT stock`)
		server.untilTitles(map[string]string{"edited": title})
	}
	server.webhook(stockBurst(shop.upstream, 1))
	editAndWait("during the debounce")

	shop.spareIn.Store(int64(time.Hour))
	server.exec(`UPDATE pending_keys SET last_marked_at = now() - interval '2 hours'`)
	editAndWait("on a low budget")
	shop.spareIn.Store(0)
	server.untilTitles(map[string]string{"edited": "on a low budget", "stock0": "sold"})
}

func TestALargeStockBacklogBecomesAFullSync(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	shop.info.StockBacklog = 20
	server := synced(t, only(shop))
	shop.with(func() { shop.holdFull = true })
	server.webhook(stockBurst(shop, 21))
	server.untilSQL(`SELECT phase = 'exporting' FROM sync_status`)

	// A sale after the export began is not covered by it.
	shop.set("stock0", "sold again")
	server.webhook("stock0")
	server.untilTitles(map[string]string{"stock0": "sold again"})
	shop.with(func() { shop.holdFull = false })
	assert.Len(t, server.await().titles(), 21)
	assert.Equal(t, "sold again", server.titles()["stock0"])
	assert.Equal(t, 1, read(shop, func() int { return len(shop.lookups) }))
	assert.Zero(t, server.status().PendingKeys)
}

func TestALargeBacklogOfEditsGoesBehindNewOnesUntilAFullSyncReplacesIt(t *testing.T) {
	t.Parallel()
	shop := &budgeted{upstream: newUpstream(map[string]string{})}
	shop.info.EditBacklog = 20
	server := synced(t, only(shop))
	shop.spareIn.Store(int64(time.Hour))
	bulk := manyTitles(21, "edited in bulk")
	shop.with(func() { shop.titles, shop.holdFull = maps.Clone(bulk), true })
	server.webhook(strings.Join(slices.Collect(maps.Keys(bulk)), " "))
	server.untilSQL(`SELECT phase = 'exporting' FROM sync_status`)

	shop.set("urgent", "new")
	server.webhook("urgent")
	server.untilTitles(map[string]string{"urgent": "new"})
	shop.with(func() { shop.holdFull = false })
	server.untilSQL(`SELECT state = 'idle' FROM sync_status`)
	shop.spareIn.Store(0)
	assert.Len(t, server.await().titles(), 22)
	assert.Equal(t, 1, read(shop.upstream, func() int { return len(shop.lookups) }))
}

func TestStockKeysWaitWhileWhatIsStoredMayShowTooMuch(t *testing.T) {
	t.Parallel()
	shop := newUpstream(map[string]string{})
	shop.info.StockQuantities = true
	server := synced(t, only(shop))
	server.stop()
	shop.info.StockQuantities, shop.holdFull = false, true
	server = register(t, server.pool, only(shop)).run()
	server.untilSQL(`SELECT phase = 'exporting' FROM sync_status`)

	// The delta's rank is behind that of stock, so its look-up shows that the stock key was passed over.
	server.webhook(stockBurst(shop, 1))
	shop.set("swept", "new")
	server.exec(`INSERT INTO pending_keys (source, kind, key, sweep) VALUES ('shop', 'thing', 'swept', true)`)
	server.untilSQL(`EXISTS (SELECT FROM nodes WHERE entity = 'thing:swept')`)
	assert.Zero(t, read(shop, func() int { return shop.lookups["stock0"] }))

	shop.with(func() { shop.holdFull = false })
	assert.Equal(t, "sold", server.await().titles()["stock0"])
}
