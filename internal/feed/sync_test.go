package feed_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

const (
	noteA = "s:Note::a"
	noteB = "s:Note::b"
	noteC = "s:Note::c"
	memo  = "s:Memo::m"
)

func requireResync(t *testing.T, server *apptest.Server, query string) {
	t.Helper()
	reply := server.Get("/_sync?" + query)
	require.Equal(t, http.StatusGone, reply.Status, reply.Body)
	var body struct {
		Error  string
		Resync bool
	}
	require.NoError(t, json.Unmarshal([]byte(reply.Body), &body))
	assert.True(t, body.Resync)
	assert.NotEmpty(t, body.Error)
}

func purgeDeletions(t *testing.T, server *apptest.Server) {
	t.Helper()
	feedtest.Exec(t, server.DB, "UPDATE deletions SET deleted_at = deleted_at - interval '31 days'")
	require.NoError(t, jobs.Purge(t.Context(), server.DB, server.Config.DeletionLogTTL))
}

func TestSyncSendsEverythingAndThenOnlyChanges(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	for _, id := range []string{noteA, noteB, noteC, memo} {
		feedtest.Put(t, server.DB, id, `{"v":1}`)
	}
	feedtest.Delete(t, server.DB, noteC)

	first := feedtest.Sync(t, server, "")
	assert.Equal(t, []string{noteA, noteB, memo}, first.IDs())
	assert.Equal(t, first, feedtest.Sync(t, server, "since=1970-01-01T00:00:00.000Z"))
	assert.Empty(t, feedtest.Sync(t, server, "cursor="+first.Cursor).IDs())

	feedtest.Put(t, server.DB, noteA, `{"v":1}`)
	feedtest.Delete(t, server.DB, noteB, memo)
	feedtest.Put(t, server.DB, noteC, `{"v":2}`)
	feedtest.Put(t, server.DB, memo, `{"v":2}`)
	for _, position := range []string{"cursor=" + first.Cursor, "since=" + first.ServerTime} {
		assert.Equal(t, []string{noteC, memo, "-" + noteB}, feedtest.Sync(t, server, position).IDs())
		assert.Equal(t, []string{memo}, feedtest.Sync(t, server, position+"&types=Memo,Other").IDs())
	}
	assert.Equal(t, []string{noteA, noteC, memo, "-" + noteB}, feedtest.Sync(t, server, "since=2020-01-01").IDs())
	assert.Empty(t, feedtest.Sync(t, server, "since="+time.Now().Add(time.Hour).UTC().Format(time.RFC3339)).IDs())
}

func TestSyncKeepsADocumentIntact(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	feedtest.Put(t, server.DB, "s:Note:de:a", `{"internal":"mine","big":9007199254740993,"text":"<\"é\">"}`)
	feedtest.Put(t, server.DB, noteB, `{}`)
	digests := feedtest.Stored(t, server.DB)

	body := server.Get("/_sync").Body
	var document struct{ Updated json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(body), &document))
	assert.Contains(t, body, "9007199254740993")
	assert.JSONEq(t, fmt.Sprintf(`[
		{"internal":{"id":"s:Note:de:a","type":"Note","owner":"s","scope":"de","contentDigest":%q,"shadowed":"mine"},
		 "big":9007199254740993,"text":"<\"é\">"},
		{"internal":{"id":"s:Note::b","type":"Note","owner":"s","contentDigest":%q}}]`,
		digests["s:Note:de:a"], digests[noteB]), string(document.Updated))
}

func TestServerTimeNamesOnlyWholeTransactions(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	feedtest.Put(t, server.DB, memo, `{}`)
	feedtest.Fill(t, server.DB, 3, 32)

	page := feedtest.Sync(t, server, "limit=2")
	assert.Equal(t, []string{memo, "s:Note::1"}, page.IDs())
	assert.True(t, page.HasMore)
	assert.Len(t, feedtest.Sync(t, server, "since="+page.ServerTime).IDs(), 3)

	rest := feedtest.Sync(t, server, "limit=2&cursor="+page.Cursor)
	assert.Equal(t, []string{"s:Note::2", "s:Note::3"}, rest.IDs())
	assert.False(t, rest.HasMore)
}

func TestOnlyAPurgedDeletionAfterThePositionGives410(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	for _, id := range []string{noteA, noteB, noteC, memo} {
		feedtest.Put(t, server.DB, id, `{}`)
	}
	before := feedtest.Sync(t, server, "")
	purgeDeletions(t, server)
	assert.Empty(t, feedtest.Sync(t, server, "cursor="+before.Cursor).IDs())

	feedtest.Delete(t, server.DB, memo)
	after := feedtest.Sync(t, server, "")
	purgeDeletions(t, server)
	requireResync(t, server, "cursor="+before.Cursor)
	requireResync(t, server, "since="+before.ServerTime)
	requireResync(t, server, "since=2020-01-01")
	assert.Empty(t, feedtest.Sync(t, server, "cursor="+after.Cursor).IDs())
	assert.Empty(t, feedtest.Sync(t, server, "since="+after.ServerTime).IDs())

	// A paged load passes nodes that are older than the purged deletion.
	page := feedtest.Sync(t, server, "limit=1")
	requireResync(t, server, "since="+page.ServerTime)
	feedtest.Delete(t, server.DB, noteA)
	page = feedtest.Sync(t, server, "limit=1&cursor="+page.Cursor)
	assert.Equal(t, []string{noteB}, page.IDs())
	assert.Equal(t, []string{noteC, "-" + noteA}, feedtest.Sync(t, server, "cursor="+page.Cursor).IDs())
	purgeDeletions(t, server)
	requireResync(t, server, "cursor="+page.Cursor)
}

func TestAPositionOfAnotherDatabaseGives410(t *testing.T) {
	t.Parallel()
	one, other := apptest.Start(t, ""), apptest.Start(t, "")
	feedtest.Put(t, other.DB, noteB, `{}`)
	feedtest.Put(t, one.DB, noteA, `{}`)
	position := feedtest.Sync(t, one, "")
	requireResync(t, other, "cursor="+position.Cursor)
	requireResync(t, other, "since="+position.ServerTime)
}

// undoAfter leaves the log as a restore of a backup taken at that number would.
func undoAfter(t *testing.T, server *apptest.Server, number int) {
	t.Helper()
	feedtest.Exec(t, pgtest.Connect(t, pgtest.Superuser(t, server.DatabaseURL)), fmt.Sprintf(`
		SET LOCAL session_replication_role = replica;
		DELETE FROM nodes WHERE seq > %[1]d; DELETE FROM commits WHERE seq > %[1]d;
		SELECT setval('change_numbers', %[1]d)`, number))
}

func TestAPositionThatARestoreUndidGives410(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	feedtest.Put(t, server.DB, noteA, `{}`)
	kept := feedtest.Sync(t, server, "")
	feedtest.Put(t, server.DB, noteB, `{}`)
	undone := feedtest.Sync(t, server, "")

	undoAfter(t, server, 1)
	requireResync(t, server, "cursor="+undone.Cursor)
	feedtest.Put(t, server.DB, noteC, `{}`)
	requireResync(t, server, "cursor="+undone.Cursor)
	requireResync(t, server, "since="+undone.ServerTime)
	assert.Equal(t, []string{noteC}, feedtest.Sync(t, server, "cursor="+kept.Cursor).IDs())
}

func TestTruncateLeavesNoReaderSilentlyWrong(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "")
	feedtest.Put(t, server.DB, noteA, `{}`)
	position := "cursor=" + feedtest.Sync(t, server, "").Cursor

	feedtest.Exec(t, server.DB, "TRUNCATE nodes CASCADE")
	assert.Equal(t, []string{"-" + noteA}, feedtest.Sync(t, server, position).IDs())
	feedtest.Exec(t, server.DB, "TRUNCATE deletions")
	requireResync(t, server, position)
}

func TestSyncRefusals(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "read_token: reader")
	assert.Equal(t, http.StatusUnauthorized, server.Do(http.MethodGet, "/_sync", "").Status)
	for query, cause := range map[string]string{
		"cursor=nonsense": "cursor", "since=soon": "since", "limit=0": "limit", "limit=x": "limit",
		"types=%00": "types", "types=Note,ShopifyProducts": "no node has the type", "cursor=%zz": "percent-encoded",
	} {
		reply := server.Get("/_sync?" + query)
		assert.Equal(t, http.StatusBadRequest, reply.Status, query)
		assert.Contains(t, reply.Body, cause)
	}

	position := "cursor=" + feedtest.Sync(t, server, "").Cursor
	feedtest.PutProfile(t, server.DB, "s", "push", `"withheld":true`)
	for _, query := range []string{"", position, "types=Note"} {
		reply := server.Get("/_sync?" + query)
		assert.Equal(t, http.StatusServiceUnavailable, reply.Status)
		assert.Contains(t, reply.Body, "SOURCE_NOT_READY")
	}
	feedtest.PutProfile(t, server.DB, "s", "push")
	assert.Len(t, feedtest.Sync(t, server, position).Updated, 1)
}

func TestAPublicFeedNeverCarriesUnpublishedItems(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "public: true")
	feedtest.PutProfile(t, server.DB, "s", "shopify", `"includeUnpublished":true`)
	assert.Equal(t, http.StatusServiceUnavailable, server.Get("/_sync").Status)
}
