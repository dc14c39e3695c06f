package graph_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/read/refusal"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

// The tests that measure the heap do not run in parallel, since the heap is the whole process's.

func heap() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

func TestAHugeResponseIsRefusedWithoutBeingBuilt(t *testing.T) {
	in := start(t)
	in.saveBenchCatalogue(300)
	require.Empty(t, in.ask(`{ allShopifyProducts { variants { id } } }`, nil).Errors)
	before := heap().TotalAlloc

	in.expectError(`{ allShopifyProducts { variants { product { variants { `+strings.Repeat("a", 90_000)+`: sku } } } } }`,
		refusal.Limit, "alias is longer than 255 characters")
	in.expectError(`{ allShopifyProducts `+nested("{ variants { product ", "{ descriptionHtml }", "}}", 5)+`}`,
		refusal.Limit, "larger than 384 MB (limits.response_size)")
	in.expectError(`{ allShopifyProducts { `+numbered(300, "a%[1]d: descriptionHtml ")+`} }`, refusal.Limit, "repeat a field under another alias")
	in.expectError(`{ allShopifyProducts { `+numbered(300, "a%[1]d: images { url altText } ")+`} }`, refusal.Limit, "repeat a field under another alias")
	in.expectError(`{ `+numbered(300, "a%[1]d: __schema { types { name } } ")+`}`, refusal.Limit, "10 aliases of __schema")
	in.expectError(`{ node(id: """x"""") { id } `+"\n"+`# " `+numbered(2000, "a%[1]d: __typename ")+"\n}", refusal.ParseFailed, "more than three quotes")

	r := in.ask(`query($a: [ShopifyProductFilter!]) { allShopifyProducts(filter: {and: $a}) { id } }`, map[string]any{"a": make([]struct{}, 50_000)})
	require.Len(t, r.Errors, 1)
	assert.Contains(t, r.Errors[0].Message, "more than 4 MB")

	assert.Less(t, heap().TotalAlloc-before, uint64(128<<20), "a third of what one of these responses would take")
	in.expect(`{ a: node(id: """a "b" \""" """) { id } b: node(id: """\"""""") { id } }`, `{"a": null, "b": null}`)
}

func TestTheNodeCacheCountsWhatItTakes(t *testing.T) {
	in := start(t, withCaches(512, 0)).putPushSource("feed", "{}")
	in.saveBenchCatalogue(1000)
	in.exec(`INSERT INTO nodes (id, type, source, data)
		SELECT 'feed:Review::' || n, 'Review', 'feed', jsonb_build_object('data', (SELECT jsonb_object_agg('f' || f, n) FROM generate_series(1, 50) f))
		FROM generate_series(1, 10000) n`)
	require.Empty(t, in.ask(`{ __typename }`, nil).Errors)

	for _, query := range []string{`{ allNodes(type: "Review") { id } }`, `{ allShopifyProducts { variants { sku } collections { id } } }`} {
		heapBefore, countedBefore := heap().HeapAlloc, in.service.Stats().Nodes.Bytes
		require.Empty(t, in.ask(query, nil).Errors)
		assert.InEpsilon(t, heap().HeapAlloc-heapBefore, in.service.Stats().Nodes.Bytes-countedBefore, 0.25, query)
	}
}

func TestClientsThatDoNotReadCannotTakeMoreThanTheLimit(t *testing.T) {
	t.Parallel()
	in := start(t, withCaches(64, 0), func(cfg *config.Config) { cfg.Limits.ResponseSize = 32 * config.MB }).save(crowdedShop(50))
	const large = `{ allShopifyProducts { collections { products { descriptionHtml } } } }`

	// Each response is 25 MB, so two fit.
	var stalled []net.Conn
	for range 2 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(in.url, "http://"))
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		fmt.Fprintf(conn, "GET /?query=%s HTTP/1.1\r\nHost: localhost\r\n\r\n", url.QueryEscape(large))
		status, err := bufio.NewReader(conn).ReadString('\n')
		require.NoError(t, err)
		require.Contains(t, status, "200")
		stalled = append(stalled, conn)
	}

	in.expectError(large, refusal.Limit, "other large responses are still being sent")
	assert.Empty(t, in.ask(`{ allShopifyProducts { descriptionHtml } }`, nil).Errors, "a small response still passes")

	require.NoError(t, stalled[0].Close())
	apptest.Eventually(t, func() error {
		if r := in.ask(large, nil); r.status != http.StatusOK || len(r.Errors) > 0 || len(r.Data) < 25_000_000 {
			return fmt.Errorf("the response is not served: %v", r.Errors)
		}
		return nil
	})
}

func TestALargeResponseIsTheSameInEveryForm(t *testing.T) {
	t.Parallel()
	cached := start(t).save(crowdedShop(30))
	const query = `{ allShopifyProducts { collections { products { descriptionHtml } } } }`
	want := cached.ask(query, nil, "Accept-Encoding", "identity")
	require.Greater(t, len(want.Data), 9_000_000)

	uncached := startOn(t, cached.db, withCaches(0, 0))
	for _, in := range []*instance{cached, uncached} {
		// The client asks for gzip by itself.
		got := in.ask(query, nil)
		assert.True(t, string(want.body) == string(got.body))
		assert.Equal(t, want.header.Get("Etag"), got.header.Get("Etag"))
	}
	assert.Less(t, len(uncached.ask(query, nil, "X-UDL-Normalize", "entities").Entities), 400_000)
}
