package shopify_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

var benchProducts = flag.Int("products", 1000, "the size of the shop in benchmarks")

func benchmarkShop(b *testing.B) *shopsim.Shop {
	shop := newShop(b)
	shop.Generate(shopsim.BenchmarkCatalog(*benchProducts))
	return shop
}

// until polls more often, and for longer, than tests do.
func until(d database, pause time.Duration, query string, args ...any) {
	for !scalar[bool](d, "SELECT coalesce(("+query+"), false)", args...) {
		require.Empty(d.t, scalar[string](d, `SELECT coalesce(max(last_error), '') FROM sources`))
		time.Sleep(pause)
	}
}

// peakMegabytes asks the kernel, since the rusage of a child includes its parent's memory at the fork.
func peakMegabytes(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(b, err)
	return kilobytes / 1024
}

// BenchmarkFullSync runs the built server from its start to a ready mirror, and
// then through a reconcile. The shop runs in this process, and its time to write
// the exports is included.
func BenchmarkFullSync(b *testing.B) {
	shop := benchmarkShop(b)
	for b.Loop() {
		installed, stored := install(b, shop, sourceYAML(shop, adminKeys))
		command := apptest.Command(b, installed.Dir, "serve")
		started := time.Now()
		server := apptest.Spawn(b, command)
		until(stored, 20*time.Millisecond, `SELECT ready FROM sync_status`)
		b.ReportMetric(time.Since(started).Seconds(), "s/first-sync")
		require.Equal(b, *benchProducts*5, scalar[int](stored, `SELECT count(*) FROM shopify_variants`))

		started = time.Now()
		first := stored.status("last_full_sync_at")
		stored.exec(`SELECT udl_resync('shop', 'full')`)
		until(stored, 20*time.Millisecond, `SELECT last_full_sync_at::text <> $1 FROM sync_status`, first)
		b.ReportMetric(time.Since(started).Seconds(), "s/reconcile")
		b.ReportMetric(peakMegabytes(b, command.Process.Pid), "peak-RSS-MB")
		require.Equal(b, "0", stored.status("drift_total"))
		require.Zero(b, server.Terminate())
		b.Log(server.Stderr)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkWebhookToVisible times an edit in the shop until it is committed, with the default debounce.
func BenchmarkWebhookToVisible(b *testing.B) {
	shop := benchmarkShop(b)
	installed, stored := install(b, shop, sourceYAML(shop, adminKeys))
	installed.Serve()
	until(stored, 20*time.Millisecond, `SELECT ready FROM sync_status`)
	shop.SendWebhooksTo(installed.URL + "/_webhooks/shop/sync")
	products := shop.Products()

	var times []time.Duration
	for b.Loop() {
		product, title := products[len(times)%len(products)], fmt.Sprint("Edit ", len(times))
		started := time.Now()
		retitle(b, shop, product, title)
		until(stored, 5*time.Millisecond, `SELECT title = $2 FROM shopify_products WHERE shopify_id = $1`, product.GID(), title)
		times = append(times, time.Since(started))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "p50-ms")
	b.ReportMetric(float64(times[len(times)*95/100].Milliseconds()), "p95-ms")
}
