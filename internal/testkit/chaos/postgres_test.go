package chaos_test

import (
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/localpg"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

// postgres is the run's own, with the default durability.
type postgres struct {
	t     *testing.T
	dir   string
	url   string
	claim *localpg.Server
	// binDir is set by fakeClock.
	binDir string
}

func newPostgres(t *testing.T) *postgres {
	t.Helper()
	p := &postgres{t: t, dir: t.TempDir()}
	// Left to itself it takes a port that any outgoing connection may get while it is down.
	_, port, err := net.SplitHostPort(apptest.QuietAddress(t))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, "port"), []byte(port), 0o600))
	p.start()
	t.Cleanup(p.stop)
	p.url = p.claim.URL()
	return p
}

func (p *postgres) start() {
	claim, err := localpg.Open(p.t.Context(), localpg.Options{Dir: p.dir, BinDir: p.binDir, Settings: map[string]string{
		"max_connections": "200", "shared_buffers": "64MB", "min_dynamic_shared_memory": "0", "max_wal_size": "128MB",
	}})
	require.NoError(p.t, err)
	p.claim = claim
}

func (p *postgres) stop() {
	if p.claim != nil {
		require.NoError(p.t, p.claim.Close(context.Background()))
		p.claim = nil
	}
}

// crash ends every process at once, with no checkpoint and no flush of the log's buffers.
func (p *postgres) crash() {
	firstLine, _, _ := strings.Cut(p.read("data/postmaster.pid"), "\n")
	pid, err := strconv.Atoi(firstLine)
	require.NoError(p.t, err)
	require.NoError(p.t, syscall.Kill(pid, syscall.SIGQUIT))
	p.stop()
}

// countInLog returns a count of how often Postgres logs a text from now on.
func (p *postgres) countInLog(text string) func() int {
	before := p.read("postgres.log")
	// A log that has grown large starts afresh, and then has no such prefix.
	return func() int { return strings.Count(strings.TrimPrefix(p.read("postgres.log"), before), text) }
}

func (p *postgres) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	require.NoError(p.t, err)
	return string(text)
}

// createDatabase returns the address of a new database, for an owner without superuser rights.
func (p *postgres) createDatabase(name string) string {
	ctx := p.t.Context()
	conn, err := pgx.Connect(ctx, p.url)
	require.NoError(p.t, err)
	defer conn.Close(ctx)
	for _, statement := range []string{"CREATE ROLE @ LOGIN PASSWORD '@'", "CREATE DATABASE @ OWNER @"} {
		_, err := conn.Exec(ctx, strings.ReplaceAll(statement, "@", name))
		require.NoError(p.t, err)
	}
	address, err := url.Parse(p.url)
	require.NoError(p.t, err)
	address.User, address.Path = url.UserPassword(name, name), name
	return address.String()
}
