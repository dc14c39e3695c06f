package follow_test

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const (
	noteA = "s:Note::a"
	noteB = "s:Note::b"
	noteC = "s:Note::c"

	remoteToken = "remote-reader"
	withSockets = "remote: {websockets: true}\n"
)

// everyRow is a digest of all that a copy must share with its remote.
const everyRow = `SELECT md5(coalesce(string_agg((id, type, source, scope, entity, data, digest)::text, '' ORDER BY id), '')) FROM nodes`

func contents(t *testing.T, db *pgxpool.Pool) (digest string) {
	t.Helper()
	require.NoError(t, db.QueryRow(t.Context(), everyRow).Scan(&digest))
	return digest
}

func awaitEqual(t *testing.T, follower, remote *apptest.Server) {
	t.Helper()
	follower.WaitSQL("SELECT ("+everyRow+") = $1", contents(t, remote.DB))
}

func following(remote *apptest.Server) string {
	return fmt.Sprintf("remote: {url: '%s/graphql', token: '%s'}\n", remote.URL, remote.ReadToken)
}

// newFollower returns one that syncs only when the test says so.
func newFollower(t *testing.T, db *pgxpool.Pool, url string, public bool) *follow.Follower {
	t.Helper()
	cfg := config.Default()
	cfg.Remote.URL, cfg.Remote.Token, cfg.Public = url, remoteToken, public
	if !public {
		cfg.ReadToken = "reader"
	}
	follower := follow.New(db, cfg, slog.New(slog.DiscardHandler))
	require.NoError(t, follower.Register(t.Context()))
	return follower
}

func mustSync(t *testing.T, follower *follow.Follower) follow.Result {
	t.Helper()
	result, err := follower.Sync(t.Context(), false)
	require.NoError(t, err)
	return result
}
