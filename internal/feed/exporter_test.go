package feed_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestLongDocumentsArriveWhole(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	feedtest.Fill(t, server.DB, 2400, 64)
	replica := map[string]string{}
	first := feedtest.Sync(t, server, "")
	first.ApplyTo(replica)
	require.Equal(t, feedtest.Stored(t, server.DB), replica)

	feedtest.Exec(t, server.DB, "DELETE FROM nodes WHERE (data ->> 'n')::int % 2 = 0")
	feedtest.Exec(t, server.DB, `UPDATE nodes SET data = data || '{"v":2}'`)
	page := feedtest.Sync(t, server, "limit=1700&cursor="+first.Cursor)
	assert.Len(t, page.Deleted, 1200)
	assert.Len(t, page.Updated, 500)
	assert.True(t, page.HasMore)
	page.ApplyTo(replica)
	feedtest.Sync(t, server, "cursor="+page.Cursor).ApplyTo(replica)
	assert.Equal(t, feedtest.Stored(t, server.DB), replica)

	for offer, encoding := range map[string]string{"identity": "", "gzip;q=0, br": "", "br, GZIP;q=0.5": "gzip"} {
		for _, path := range []string{"/_sync", "/_sync?limit=3"} {
			reply := server.Do(http.MethodGet, path, "", "Accept-Encoding", offer)
			assert.Equal(t, encoding, reply.Header.Get("Content-Encoding"), offer)
			assert.Equal(t, encoding == "", json.Valid([]byte(reply.Body)), offer)
		}
	}
	assert.Equal(t, "1200", server.Get("/_sync").Header.Get(feed.EntriesHeader))
}

func TestPagesOfLargeDocumentsAreShortButRepliesAreNot(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	log := feed.NewLog(server.DB, server.Config)
	start, err := log.Head(t.Context())
	require.NoError(t, err)
	feedtest.Fill(t, server.DB, 12, 300_000)
	feedtest.Delete(t, server.DB, "s:Note::1")

	page, err := log.Read(t.Context(), start, nil, 100)
	require.NoError(t, err)
	assert.Len(t, page.Changes, 2)
	assert.True(t, page.More)

	first := feedtest.Sync(t, server, "limit=10&cursor="+start.String())
	assert.Len(t, first.Updated, 10)
	assert.Equal(t, []string{"s:Note::12", "-s:Note::1"}, feedtest.Sync(t, server, "cursor="+first.Cursor).IDs())
}

// countTracer counts the statements that count a download's entries.
type countTracer struct{ atomic.Int64 }

func (c *countTracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	if strings.Contains(query.SQL, "FeedCount") {
		c.Add(1)
	}
	return ctx
}

func (*countTracer) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

func TestStalledReadersHoldNoConnectionAndStillGetOneSnapshot(t *testing.T) {
	t.Parallel()
	settings, counts := pgtest.New(t).Config(), &countTracer{}
	settings.ConnConfig.Tracer = counts
	pool, err := pgxpool.NewWithConfig(t.Context(), settings)
	require.NoError(t, err)
	defer pool.Close()
	feedtest.Fill(t, pool, 600, 32)
	want := feedtest.Stored(t, pool)
	exporter := feed.NewExporter(feed.NewLog(pool, config.Default()))

	// More readers than the pool has connections, none of which reads a byte yet.
	const readers = 32
	started, resume, finished := make(chan struct{}), make(chan struct{}), make(chan error)
	for range readers {
		go func() {
			finished <- exporter.Export(t.Context(), feed.Request{}, false, func(body io.Reader, _ int64) error {
				started <- struct{}{}
				<-resume
				var document feedtest.Document
				err := json.NewDecoder(body).Decode(&document)
				got := map[string]string{}
				document.ApplyTo(got)
				assert.Equal(t, want, got)
				return err
			})
		}()
		<-started
	}
	awaitIdle(t, pool)
	feedtest.Exec(t, pool, "DELETE FROM nodes WHERE id = 's:Note::600'")

	discard := func(body io.Reader, _ int64) error {
		_, err := io.Copy(io.Discard, body)
		return err
	}
	require.ErrorIs(t, exporter.Export(t.Context(), feed.Request{}, true, discard), feed.ErrBusy)
	require.NoError(t, exporter.Export(t.Context(), feed.Request{Limit: 500}, true, discard), "a page is never refused")
	assert.EqualValues(t, readers, counts.Load(), "a download was counted before it was admitted")
	close(resume)
	for range readers {
		require.NoError(t, <-finished)
	}
	require.NoError(t, exporter.Export(t.Context(), feed.Request{}, true, discard))
}

func TestAnAbandonedDownloadFreesItsConnection(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	feedtest.Fill(t, pool, 3000, 256)
	err := feed.NewExporter(feed.NewLog(pool, config.Default())).Export(t.Context(), feed.Request{}, true, func(io.Reader, int64) error {
		return context.Canceled
	})
	require.ErrorIs(t, err, context.Canceled)
	awaitIdle(t, pool)
}

func awaitIdle(t *testing.T, pool *pgxpool.Pool) {
	t.Helper()
	apptest.Eventually(t, func() error {
		if pool.Stat().AcquiredConns() > 0 {
			return errors.New("a connection is in use")
		}
		return nil
	})
}
