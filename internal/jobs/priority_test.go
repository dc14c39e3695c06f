package jobs_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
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
