package follow_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func awaitLog(t *testing.T, server *apptest.Server, text string) {
	t.Helper()
	apptest.Eventually(t, func() error {
		if !strings.Contains(server.Log(), text) {
			return fmt.Errorf("the log lacks %q", text)
		}
		return nil
	})
}

func TestFollowsThroughAnOutageOfTheRemote(t *testing.T) {
	t.Parallel()
	for way, yaml := range map[string]string{"following by WebSocket": withSockets, "polling, for want of a WebSocket": ""} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			remote := apptest.Start(t, yaml+"read_token: r3ader")
			feedtest.Put(t, remote.DB, noteA, `{}`)
			follower := apptest.Start(t, following(remote)+"log: {level: debug}")
			follower.WaitReady()
			awaitLog(t, follower, way)
			feedtest.Put(t, remote.DB, noteB, `{}`)
			awaitEqual(t, follower, remote)

			remote.Stop()
			follower.Restart()
			awaitLog(t, follower, "cannot reach the remote")
			assert.Equal(t, http.StatusOK, follower.Get("/ready").Status)
			assert.Equal(t, []string{noteA, noteB}, feedtest.Sync(t, follower, "").IDs())

			feedtest.Delete(t, remote.DB, noteA)
			remote.Restart()
			awaitEqual(t, follower, remote)
			assert.Equal(t, 1, strings.Count(follower.Log(), "copied the remote"))
			assert.NotContains(t, follower.Log(), "r3ader")
		})
	}
}

func TestNotReadyUntilTheFirstCopyOfAReadyRemote(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, withSockets+"read_token: reader")
	feedtest.PutProfile(t, remote.DB, "s", "shopify", `"ready":false`)
	follower := apptest.Start(t, "remote: {url: '"+remote.URL+"', token: wrong}")
	follower.WaitSQL("SELECT last_error <> '' FROM follower_state")
	assert.Contains(t, follower.Admin(http.MethodGet, "/admin/status", "").Body, "set remote.token")
	assert.Contains(t, follower.Get("/ready").Body, "initializing")
	assert.Equal(t, http.StatusServiceUnavailable, follower.Get("/_sync").Status)

	follower.RestartWith(following(remote))
	awaitEqual(t, follower, remote)
	assert.Equal(t, http.StatusServiceUnavailable, follower.Get("/ready").Status)
	feedtest.PutProfile(t, remote.DB, "s", "shopify")
	follower.WaitReady()
}

func TestTruncatingTheCopyIsRepairedWithNoChangeAtTheRemote(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, withSockets)
	feedtest.Put(t, remote.DB, noteA, `{}`)
	follower := apptest.Start(t, following(remote))
	follower.WaitReady()
	feedtest.Exec(t, follower.DB, "TRUNCATE nodes CASCADE")
	awaitEqual(t, follower, remote)
}

func TestTwoFollowersShareADatabaseAndAThirdFollowsThem(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, withSockets)
	feedtest.Fill(t, remote.DB, 600, 32)
	one := apptest.Start(t, following(remote))
	other := apptest.StartOn(t, one.DatabaseURL, following(remote))
	third := apptest.Start(t, following(other))
	for version := range 30 {
		feedtest.Put(t, remote.DB, noteA, fmt.Sprintf(`{"v":%d}`, version))
	}
	awaitEqual(t, one, remote)
	one.Stop()
	feedtest.Delete(t, remote.DB, noteA)
	awaitEqual(t, third, remote)
	assert.LessOrEqual(t, strings.Count(one.Log()+other.Log(), "copied the remote"), 1)
}

func TestSyncAndStatusCommands(t *testing.T) {
	t.Parallel()
	remote := apptest.Start(t, "")
	feedtest.PutProfile(t, remote.DB, "s", "push")
	feedtest.Fill(t, remote.DB, 199, 32)
	laptop := apptest.Install(t, pgtest.URL(t), following(remote))

	first := laptop.Run("sync")
	require.Zero(t, first.Code, first.Stderr)
	assert.Contains(t, first.Stdout, "200 nodes fetched")
	assert.Contains(t, first.Stderr, "remote: downloading 100/200")
	feedtest.Put(t, remote.DB, noteA, `{}`)
	assert.Contains(t, laptop.Run("sync").Stdout, "1 changes fetched")
	assert.Contains(t, laptop.Run("sync", "--full").Stdout, "201 nodes fetched, 0 rows changed")
	assert.Contains(t, laptop.Run("status").Stdout, "remote: following")
	assert.NotZero(t, laptop.Run("sync", "s").Code)

	remote.Stop()
	assert.Contains(t, laptop.Run("sync").Stderr, "cannot reach the remote")
	var status struct {
		Remote struct {
			State string
			Ready bool
		}
	}
	require.NoError(t, json.Unmarshal([]byte(laptop.Run("status", "--json").Stdout), &status))
	assert.Equal(t, "failing", status.Remote.State)
	assert.True(t, status.Remote.Ready)
}
