package upgrade_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// restore loads a dump into a new database and returns its address. The dumps hold INSERT
// statements and no psql commands, because a downloaded Postgres comes without psql.
func restore(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", name+".sql.gz"))
	require.NoError(t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	require.NoError(t, err)
	dump, err := io.ReadAll(unpacked)
	require.NoError(t, err)

	// A dump changes its session's settings, so it gets a connection of its own.
	url := pgtest.EmptyURL(t)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(dump))
	require.NoError(t, err)
	return url
}

// restoreOrigin is restore for the server that has the sources. It makes the copy look like the
// database that the release left in place. Its statements run before any migration, so they never change.
func restoreOrigin(t *testing.T, upstreamURL, targetURL string) string {
	t.Helper()
	url := restore(t, "origin")
	pool := pgtest.Connect(t, url)
	edit := func(statement string, args ...any) {
		tag, err := pool.Exec(t.Context(), statement, args...)
		require.NoError(t, err)
		require.EqualValues(t, 1, tag.RowsAffected(), statement)
	}

	// A Magento shop is known by its address and a target by a digest of it, and both have a new port in each run.
	edit(`UPDATE sources SET settings = jsonb_set(settings, '{identity}', to_jsonb($1::text)) WHERE name = 'magento'`, upstreamURL)
	edit(`UPDATE source_state SET value = to_jsonb($1::text) WHERE source = 'magento' AND name = 'identity'`, upstreamURL)
	digest := sha256.Sum256([]byte(targetURL + "\n"))
	edit(`UPDATE outbound_targets SET name = $1`, hex.EncodeToString(digest[:6]))

	// After a real restore UDL tells each target to rebuild everything. An upgrade is not a restore.
	edit(`UPDATE outbound_targets SET incarnation = udl_incarnation(), not_before = now()`)
	return url
}

// configuration reads a udl.yaml that the release ran with. The replacements come as pairs of old and new.
func configuration(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	require.NoError(t, err)
	return strings.NewReplacer(replacements...).Replace(string(text))
}

// downServer returns the address of a server that answers 503. A closed port could be taken by another test.
func downServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// target receives outbound webhooks.
type target struct {
	url string

	mu    sync.Mutex
	calls []string
}

func newTarget(t *testing.T) *target {
	receiver := &target{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		receiver.mu.Lock()
		defer receiver.mu.Unlock()
		receiver.calls = append(receiver.calls, string(body))
	}))
	t.Cleanup(server.Close)
	receiver.url = server.URL
	return receiver
}

// firstCall waits for a call and returns its body.
func (r *target) firstCall(t *testing.T) (body string) {
	t.Helper()
	apptest.Eventually(t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.calls) == 0 {
			return errors.New("the target has had no call")
		}
		body = r.calls[0]
		return nil
	})
	return body
}
