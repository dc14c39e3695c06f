package follow_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// passOn lets time go by for a remote's deletion log, and runs its purge.
func passOn(t *testing.T, remote *apptest.Server, interval string) {
	t.Helper()
	feedtest.Exec(t, remote.DB, "UPDATE deletions SET deleted_at = deleted_at - $1::interval", interval)
	require.NoError(t, jobs.Purge(t.Context(), remote.DB, remote.Config.DeletionLogTTL))
}

func TestAfterADayOnlyChangesAreFetchedAndAfterAMonthEverything(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, ""), pgtest.New(t)
	feedtest.Fill(t, remote.DB, 700, 64)
	follower := newFollower(t, db, remote.URL, false)
	assert.Equal(t, follow.Result{Loaded: true, Fetched: 700, Changed: 701}, mustSync(t, follower))
	assert.Equal(t, follow.Result{}, mustSync(t, follower))

	feedtest.Put(t, remote.DB, noteA, `{}`)
	feedtest.Put(t, remote.DB, "s:Note::1", `{"v":2}`)
	feedtest.Delete(t, remote.DB, "s:Note::2")
	passOn(t, remote, "24 hours")
	assert.Equal(t, follow.Result{Fetched: 3, Changed: 3}, mustSync(t, newFollower(t, db, remote.URL, false)))
	assert.Equal(t, contents(t, remote.DB), contents(t, db))

	feedtest.Put(t, remote.DB, "s:Note::1", `{"v":3}`)
	feedtest.Delete(t, remote.DB, "s:Note::3")
	passOn(t, remote, "31 days")
	assert.Equal(t, follow.Result{Loaded: true, Fetched: 699, Changed: 2}, mustSync(t, newFollower(t, db, remote.URL, false)))
	assert.Equal(t, contents(t, remote.DB), contents(t, db))

	var commits int
	require.NoError(t, db.QueryRow(t.Context(), "SELECT count(*) - 2 FROM commits").Scan(&commits))
	assert.Equal(t, 3, commits, "readers saw one commit for each catch-up, besides the empty store and the placeholder")
}

func TestOddDocumentsAreCopiedExactly(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, ""), pgtest.New(t)
	feedtest.Put(t, remote.DB, noteA, `{}`)
	feedtest.Put(t, remote.DB, noteB, `{"internal":null,"Internal":7,"price":1.50,"id":9007199254740993,"text":"<\u2028\\u0000😀"}`)
	feedtest.Put(t, remote.DB, "s:Note:de:c", `{"internal":{"id":"x"},"nested":{"internal":1}}`)
	feedtest.Exec(t, remote.DB, "UPDATE nodes SET entity = 'note:1' WHERE id = $1", noteA)
	follower := newFollower(t, db, remote.URL, false)
	mustSync(t, follower)
	assert.Equal(t, contents(t, remote.DB), contents(t, db))

	feedtest.Delete(t, remote.DB, noteA)
	feedtest.Exec(t, remote.DB, `INSERT INTO nodes (id, type, source, data) VALUES ($1, 'Other', 't', '{}')`, noteA)
	mustSync(t, follower)
	assert.Equal(t, contents(t, remote.DB), contents(t, db))
}

// spoiled stands before a remote, and answers downloads of everything with what spoil makes of them.
func spoiled(t *testing.T, remote *apptest.Server, spoil func(body string) string) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, err := remote.Try(http.MethodGet, remote.URL+r.RequestURI, "")
		assert.NoError(t, err)
		if !r.URL.Query().Has("types") {
			reply.Body = spoil(reply.Body)
		}
		_, _ = io.WriteString(w, reply.Body)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestADocumentThatIsNotWholeChangesNothing(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, ""), pgtest.New(t)
	feedtest.Fill(t, remote.DB, 50, 64)
	mustSync(t, newFollower(t, db, remote.URL, false))
	before := contents(t, db)
	feedtest.Exec(t, remote.DB, `UPDATE nodes SET data = '{"v":2}'`)

	for name, spoil := range map[string]func(string) string{
		"cut in a list":  func(body string) string { return body[:len(body)/2] },
		"cut at the end": func(body string) string { return body[:len(body)-2] },
		"empty":          func(string) string { return "" },
		"a login page":   func(string) string { return "<html>Sign in</html>" },
		"other JSON":     func(string) string { return `{"cursor":"x"}` },
		"foreign nodes":  func(string) string { return `{"updated":[{"id":1}],"deleted":[],"cursor":"x"}` },
		"a first page":   func(string) string { return `{"updated":[],"deleted":[],"cursor":"x","hasMore":true}` },
	} {
		_, err := newFollower(t, db, spoiled(t, remote, spoil), false).Sync(t.Context(), true)
		require.ErrorContains(t, err, "read the remote's /_sync", name)
		assert.Equal(t, before, contents(t, db), name)
	}
	assert.Equal(t, follow.Result{Fetched: 50, Changed: 50}, mustSync(t, newFollower(t, db, remote.URL, false)))
}

func TestALocalEditIsUndoneEvenDuringADownload(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, ""), pgtest.New(t)
	feedtest.Put(t, remote.DB, noteA, `{}`)
	follower := newFollower(t, db, remote.URL, false)
	mustSync(t, follower)

	mustSync(t, newFollower(t, db, spoiled(t, remote, func(body string) string {
		feedtest.Put(t, db, noteB, `{}`)
		return body
	}), false))
	assert.True(t, mustSync(t, follower).Loaded)
	assert.Equal(t, contents(t, remote.DB), contents(t, db))
	assert.False(t, mustSync(t, follower).Loaded)
}

func TestAnotherRemoteReplacesTheCopyOnceItIsReady(t *testing.T) {
	t.Parallel()
	old, next, db := apptest.Start(t, ""), apptest.Start(t, ""), pgtest.New(t)
	feedtest.PutProfile(t, old.DB, "s", "shopify")
	feedtest.Put(t, old.DB, noteA, `{}`)
	mustSync(t, newFollower(t, db, old.URL, false))
	sameDatabase := apptest.StartOn(t, old.DatabaseURL, "")
	assert.Equal(t, follow.Result{}, mustSync(t, newFollower(t, db, sameDatabase.URL, false)))

	feedtest.PutProfile(t, next.DB, "s", "shopify", `"ready":false`)
	follower := newFollower(t, db, next.URL, false)
	_, err := follower.Sync(t.Context(), false)
	require.ErrorContains(t, err, "has not finished its first sync of s")
	assert.Equal(t, contents(t, old.DB), contents(t, db))

	feedtest.Put(t, next.DB, noteB, `{}`)
	feedtest.PutProfile(t, next.DB, "s", "shopify")
	assert.True(t, mustSync(t, follower).Loaded)
	assert.Equal(t, contents(t, next.DB), contents(t, db))
}

func TestAFollowerWithoutATokenNeverStoresDrafts(t *testing.T) {
	t.Parallel()
	remote, db := apptest.Start(t, "read_token: "+remoteToken), pgtest.New(t)
	feedtest.PutProfile(t, remote.DB, "s", "shopify")
	feedtest.Put(t, remote.DB, noteA, `{}`)
	follower := newFollower(t, db, remote.URL, true)
	mustSync(t, follower)
	published := contents(t, db)

	feedtest.PutProfile(t, remote.DB, "s", "shopify", `"includeUnpublished":true`)
	feedtest.Put(t, remote.DB, noteB, `{"status":"DRAFT"}`)
	for _, full := range []bool{false, false, true} {
		_, err := follower.Sync(t.Context(), full)
		require.ErrorIs(t, err, config.ErrForbidden)
		assert.Equal(t, published, contents(t, db))
	}
	require.ErrorIs(t, newFollower(t, pgtest.New(t), remote.URL, true).Run(t.Context()), config.ErrForbidden)

	tokenless := config.Default()
	tokenless.Remote.URL, tokenless.Remote.Token = remote.URL, remoteToken
	laptop := follow.New(pgtest.New(t), tokenless, slog.New(slog.DiscardHandler))
	require.NoError(t, laptop.Register(t.Context()))
	require.ErrorContains(t, laptop.Run(t.Context()), "drafts need read_token")

	private := pgtest.New(t)
	mustSync(t, newFollower(t, private, remote.URL, false))
	cfg := config.Default()
	cfg.Public = true
	require.ErrorIs(t, follow.New(private, cfg, slog.New(slog.DiscardHandler)).Register(t.Context()), config.ErrForbidden)

	feedtest.PutProfile(t, remote.DB, "s", "shopify", `"withheld":true`)
	_, err := follower.Sync(t.Context(), false)
	require.ErrorContains(t, err, "withheld")
	feedtest.Delete(t, remote.DB, noteB)
	feedtest.Put(t, remote.DB, noteC, `{}`)
	feedtest.PutProfile(t, remote.DB, "s", "shopify")
	assert.False(t, mustSync(t, follower).Loaded)
	assert.Equal(t, contents(t, remote.DB), contents(t, db))
}

func TestADatabaseIsEitherAFollowersOrItsSourcesOwn(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, "sources: {reviews: {type: push}}")
	err := follow.New(remote.DB, config.Default(), slog.New(slog.DiscardHandler)).Register(t.Context())
	require.ErrorContains(t, err, "own sources (reviews)")

	db := pgtest.New(t)
	newFollower(t, db, remote.URL, false)
	require.NoError(t, follow.Release(t.Context(), db))
	assert.Empty(t, feedtest.Stored(t, db), "a follower that never copied leaves nothing behind")

	mustSync(t, newFollower(t, db, remote.URL, false))
	require.ErrorContains(t, follow.Release(t.Context(), db), "follower's copy")
}
