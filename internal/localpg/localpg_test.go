package localpg

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const patience = 2 * time.Minute

func mustOpen(t *testing.T, options Options) *Server {
	t.Helper()
	server, err := Open(t.Context(), options)
	require.NoError(t, err)
	return server
}

func query(t *testing.T, url, sql string) (string, error) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		return "", err
	}
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func requireNote(t *testing.T, server *Server) {
	t.Helper()
	note, err := query(t, server.URL(), "SELECT note FROM kept")
	require.NoError(t, err)
	require.Equal(t, "still here", note)
}

func running(t *testing.T, c cluster) bool {
	t.Helper()
	alive, err := locked(c.path(dataFolder))
	require.NoError(t, err)
	return alive
}

// The steps share one folder, since creating it is the slow part. Its path is
// too long for a socket, has odd characters, and lies where only its owner may go.
func TestLifeOfAFolder(t *testing.T) {
	t.Parallel()
	options := Options{Dir: filepath.Join(t.TempDir(), strings.Repeat("a long name, it's é $x ", 6), "postgres")}
	c, err := newCluster(options)
	require.NoError(t, err)

	t.Run("the first to open starts it and the last to close stops it", func(t *testing.T) {
		var servers [3]*Server
		var group errgroup.Group
		for i := range servers {
			group.Go(func() (err error) {
				servers[i], err = Open(t.Context(), options)
				return err
			})
		}
		require.NoError(t, group.Wait())
		_, err := query(t, servers[0].URL(), "CREATE TABLE kept AS SELECT 'still here' AS note; SELECT 1")
		require.NoError(t, err)

		for _, server := range servers {
			requireNote(t, server)
			require.NoError(t, server.Close(t.Context()))
		}
		assert.False(t, running(t, c))
	})

	t.Run("only the password lets one in, and only on loopback", func(t *testing.T) {
		server := mustOpen(t, options)
		address, err := url.Parse(server.URL())
		require.NoError(t, err)
		address.User = url.UserPassword(superuser, "wrong")

		_, err = query(t, address.String(), "SELECT 1")
		require.ErrorContains(t, err, "password authentication failed")
		listens, err := query(t, server.URL(), "SELECT current_setting('listen_addresses') || current_setting('unix_socket_directories')")
		require.NoError(t, err)
		assert.Equal(t, "127.0.0.1", listens)
		require.NoError(t, server.Close(t.Context()))
	})

	t.Run("a killed Postgres comes back at the same address", func(t *testing.T) {
		server := mustOpen(t, options)
		killed, _, ok := c.pidFile()
		require.True(t, ok)

		require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))

		require.Eventually(t, func() bool {
			pid, _, ok := c.pidFile()
			_, err := query(t, server.URL(), "SELECT 1")
			return ok && pid != killed && err == nil
		}, patience, pollInterval)
		requireNote(t, server)
		require.NoError(t, server.Close(t.Context()))
	})

	t.Run("it stops by itself when its user vanishes", func(t *testing.T) {
		server := mustOpen(t, options)

		require.NoError(t, server.claim.Unlock())

		require.Eventually(t, func() bool { return !running(t, c) }, patience, pollInterval)
	})

	t.Run("a taken port and a reused process id do not stop it", func(t *testing.T) {
		port, err := os.ReadFile(c.path(portFile))
		require.NoError(t, err)
		if squatter, err := net.Listen("tcp", net.JoinHostPort(loopback, string(port))); err == nil {
			defer func() { assert.NoError(t, squatter.Close()) }()
		}
		stale := strconv.Itoa(os.Getpid()) + "\n/data\n0\n0\n"
		require.NoError(t, os.WriteFile(c.path(dataFolder, "postmaster.pid"), []byte(stale), 0o600))

		server := mustOpen(t, options)

		assert.NotContains(t, server.URL(), ":"+string(port)+"/")
		requireNote(t, server)
		require.NoError(t, server.Close(t.Context()))
	})

	t.Run("another major version is refused and the data left alone", func(t *testing.T) {
		mismatched := options
		mismatched.BinDir = fakeBinaries(t, "99.1")

		_, err := Open(t.Context(), mismatched)

		require.ErrorContains(t, err, "holds Postgres 99; the data is untouched")
		server := mustOpen(t, options)
		requireNote(t, server)
		require.NoError(t, server.Close(t.Context()))
	})

	t.Run("a failed start shows what Postgres said", func(t *testing.T) {
		require.NoError(t, os.WriteFile(c.path(dataFolder, "postgresql.conf"), []byte("no_such_setting = 1\n"), 0o600))

		_, err := Open(t.Context(), options)

		require.ErrorContains(t, err, "no_such_setting")
	})
}

// fakeBinaries returns a folder, open to all, whose programs only print a version.
func fakeBinaries(t *testing.T, version string) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "udl-fake-postgres-")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })
	require.NoError(t, os.Chmod(dir, 0o755))
	// No process may fork while a script is open for writing, or running it fails as busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for _, name := range []string{"postgres", "initdb"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho '(PostgreSQL) "+version+"'\n"), 0o755))
	}
	return dir
}

func TestUnusableSetUpsAreExplained(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		binDir string
		files  map[string]string
		want   string
	}{
		"programs too old": {binDir: fakeBinaries(t, "14.9"), want: "holds Postgres 14, but 15 or later is needed"},
		"no programs":      {binDir: t.TempDir(), want: BinDirVariable},
		"data too old":     {files: map[string]string{"PG_VERSION": "13\n"}, want: `from Postgres "13"`},
		"damaged data":     {files: map[string]string{"precious": "x"}, want: "the data is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for file, text := range test.files {
				require.NoError(t, os.MkdirAll(filepath.Join(dir, dataFolder), 0o700))
				require.NoError(t, os.WriteFile(filepath.Join(dir, dataFolder, file), []byte(text), 0o600))
			}

			_, err := Open(t.Context(), Options{Dir: dir, BinDir: test.binDir})

			require.ErrorContains(t, err, test.want)
			for file := range test.files {
				assert.FileExists(t, filepath.Join(dir, dataFolder, file))
			}
		})
	}
}

func TestMissingClientNamesItsInstallCommand(t *testing.T) {
	t.Parallel()
	_, err := FindClient(t.Context(), "no-such-client")
	require.ErrorContains(t, err, "no-such-client is not installed; install it with: ")
}
