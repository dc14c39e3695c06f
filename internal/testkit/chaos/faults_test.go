package chaos_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// shopifyPatience is how long Shopify waits for the answer to a webhook.
const shopifyPatience = 5 * time.Second

// fault breaks something and puts it back. The victim has just acknowledged a webhook.
type fault func(w *world, victim *instance)

func (w *world) killServer(victim *instance) {
	const writing = "SELECT count(DISTINCT application_name) FROM pg_stat_activity WHERE application_name = $1 AND backend_xid IS NOT NULL"
	var count int
	if w.mirror.QueryRow(w.t.Context(), writing, strconv.Itoa(slices.Index(w.servers, victim))).Scan(&count) == nil {
		w.tally.add("fault: single kills of a server that had uncommitted writes just before", count)
	}
	w.kill("a server", victim)
}

func (w *world) killBothServers(victim *instance) { w.kill("a server", victim, w.other(victim)) }

// freezeServer stops a server wherever it is, until the other has written and has applied the webhook that it took in.
func (w *world) freezeServer(victim *instance) {
	victim.process.Signal(syscall.SIGSTOP)
	defer victim.process.Signal(syscall.SIGCONT)
	started := time.Now()
	w.requireWritesRecover("a frozen server", w.other(victim))
	w.await("the webhooks are applied", "SELECT NOT EXISTS (SELECT FROM pending_keys WHERE source = 'witness' AND cause IS NOT NULL)")
	w.tally.time("return of look-ups after a frozen server", started)
}

func (w *world) killFollower(*instance) { w.kill("the follower", w.follower) }

func (w *world) kill(role string, victims ...*instance) {
	for _, victim := range victims {
		victim.process.Kill()
		require.Equal(w.t, -1, victim.process.Wait(), "it had exited by itself:\n%s", victim.process.Stderr)
		require.NotContains(w.t, victim.process.Stderr.String(), "panic")
		w.tally.add("fault: kill -9 of "+role, 1)
	}
	for _, victim := range victims {
		started := time.Now()
		victim.process = victim.Serve()
		w.tally.time("start after a kill", started)
	}
}

func (w *world) restartPostgres(*instance) {
	w.postgres.stop()
	w.sitOutOutage()
	w.tally.add("fault: clean restarts of Postgres", 1)
}

func (w *world) crashPostgres(*instance) {
	recoveries := w.postgres.countInLog("automatic recovery in progress")
	w.postgres.crash()
	w.sitOutOutage()
	require.Positive(w.t, recoveries(), "Postgres did not crash")
	w.tally.add("fault: crashes of Postgres", 1)
}

func (w *world) sitOutOutage() {
	w.probeOutage("down")
	w.postgres.start()
	w.mirror.Reset()
	w.replica.Reset()
	w.awaitRecovery()
}

func (w *world) freezePostgres(*instance) {
	var thaws []func()
	for _, each := range w.instances() {
		thaws = append(thaws, each.proxy.Freeze())
	}
	w.probeOutage("frozen")
	for _, thaw := range thaws {
		thaw()
	}
	w.awaitRecovery()
	w.tally.add("fault: freezes of Postgres", 1)
}

func (w *world) awaitRecovery() {
	started := time.Now()
	w.awaitReady()
	w.tally.time("return to ready once Postgres is back", started)
}

func (w *world) cutConnections(victim *instance) {
	for _, each := range []*instance{victim, w.follower} {
		each.proxy.Cut()
		each.proxy.Restore()
	}
	w.tally.add("fault: cuts of database connections", 1)
}

// probeOutage checks what a load balancer and Shopify see. Only the long run judges the time, which a busy machine distorts.
func (w *world) probeOutage(state string) {
	var probes sync.WaitGroup
	expect := func(status int, name string, ask func() (int, error)) {
		probes.Go(func() {
			started := time.Now()
			got, err := ask()
			w.tally.time(name+" while Postgres is "+state, started)
			assert.NoError(w.t, err, name)
			assert.Equal(w.t, status, got, "%s while Postgres is %s", name, state)
			if *long {
				assert.Less(w.t, time.Since(started), shopifyPatience, "%s while Postgres is %s", name, state)
			}
		})
	}
	for _, each := range w.instances() {
		for path, status := range map[string]int{"/health": http.StatusOK, "/ready": http.StatusServiceUnavailable} {
			expect(status, path, func() (int, error) {
				reply, err := each.Try(http.MethodGet, each.URL+path, "")
				return reply.Status, err
			})
		}
	}
	webhook := w.shop.SignWebhook("products/delete", []byte(`{"id":1}`))
	for _, server := range w.servers {
		expect(http.StatusServiceUnavailable, "webhook", func() (int, error) { return server.deliver("shop", webhook) })
	}
	probes.Wait()
}

// spoilSurroundings arms the failures that the next stretch of traffic will meet, and starts syncs for faults to interrupt.
func (w *world) spoilSurroundings(random *rand.Rand) {
	apiFaults := []shopsim.Fault{{}, {Status: http.StatusBadGateway}, {Status: http.StatusServiceUnavailable, Times: 2}, {Code: "THROTTLED"}}
	for _, shop := range []*shopsim.Shop{w.shop, w.witness.shop} {
		if random.IntN(3) == 0 {
			shop.Fail(apiFaults[random.IntN(len(apiFaults))])
			w.tally.add("fault: upstream errors", 1)
		}
	}
	if random.IntN(3) == 0 {
		w.target.failNext(1 + random.IntN(2))
	}
	if random.IntN(4) != 0 {
		return
	}
	if random.IntN(3) == 0 {
		exportFaults := []shopsim.ExportFault{{ErrorCode: "INTERNAL_SERVER_ERROR"}, {ShortDownloads: 1}, {BrokenDownloads: 2}}
		w.shop.FailExports(exportFaults[random.IntN(len(exportFaults))])
		w.tally.add("fault: spoilt exports", 1)
	}
	w.await("a full sync is queued", "SELECT udl_resync('shop', 'full') IS NOT NULL")
	w.tally.add("traffic: full syncs asked for", 1)
}

func (w *world) heal() {
	w.shop.ClearFaults()
	w.witness.shop.ClearFaults()
	w.target.failNext(0)
	w.awaitReady()
}
