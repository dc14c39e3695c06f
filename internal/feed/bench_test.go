package feed_test

import (
	"bytes"
	"context"
	"flag"
	"io"
	"net/http"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

var (
	benchClients  = flag.Int("clients", 1000, "WebSocket clients in BenchmarkCommitToFrame")
	benchProducts = flag.Int("products", 5000, "products in BenchmarkFullSync, each with three variants")
)

// BenchmarkCommitToFrame times each frame from just before the write. The clients share the server's process.
func BenchmarkCommitToFrame(b *testing.B) {
	server := apptest.Start(b, withSockets)
	arrivals := make(chan time.Time, *benchClients)
	for range *benchClients {
		socket := feedtest.Connect(b, server, "")
		go func() {
			// One buffer keeps the clients' garbage out of the server's figures.
			var frame bytes.Buffer
			for {
				frame.Reset()
				_, message, err := socket.Conn.Reader(context.Background())
				if err == nil {
					_, err = frame.ReadFrom(message)
				}
				if err != nil {
					return
				}
				if bytes.HasPrefix(frame.Bytes(), []byte(`{"type":"node:`)) {
					arrivals <- time.Now()
				}
			}
		}()
	}
	text, version := strings.Repeat("mug ", 500), 0
	commit := func(delays []time.Duration) []time.Duration {
		version++
		start := time.Now()
		feedtest.Put(b, server.DB, noteA, `{"text":"`+text+`","v":`+strconv.Itoa(version)+`}`)
		for range *benchClients {
			delays = append(delays, (<-arrivals).Sub(start))
		}
		return delays
	}
	commit(nil)

	var delays []time.Duration
	for b.Loop() {
		delays = commit(delays)
	}
	slices.Sort(delays)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkFullSync reports how far a download of everything raises the memory that the process holds.
func BenchmarkFullSync(b *testing.B) {
	const nodesPerProduct, nodeBytes, megabyte = 4, 1200, 1 << 20
	server := apptest.Start(b, "")
	feedtest.Fill(b, server.DB, *benchProducts*nodesPerProduct, nodeBytes)
	debug.FreeOSMemory()
	before := heldMemory()

	var peak uint64
	var sampler sync.WaitGroup
	done := make(chan struct{})
	sampler.Go(func() {
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
				peak = max(peak, heldMemory())
			}
		}
	})
	var size int64
	for b.Loop() {
		response, err := http.Get(server.URL + "/_sync")
		require.NoError(b, err)
		require.Equal(b, http.StatusOK, response.StatusCode)
		size, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.NoError(b, response.Body.Close())
	}
	close(done)
	sampler.Wait()
	b.ReportMetric(float64(size)/megabyte, "document-MB")
	b.ReportMetric(float64(max(peak, before)-before)/megabyte, "added-MB")
}

// heldMemory is what the runtime has taken from the system and not given back.
func heldMemory() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
