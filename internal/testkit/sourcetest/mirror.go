package sourcetest

import (
	"bytes"
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

const (
	patience  = 2 * time.Minute
	pollEvery = 20 * time.Millisecond
)

// Mirror is one source running on the job engine until its test ends.
type Mirror struct {
	DB     *pgxpool.Pool
	Engine *jobs.Engine

	t    testing.TB
	name string
	log  logBuffer
}

// Start runs src on the database. catalog may be nil.
func Start(t testing.TB, db *pgxpool.Pool, src source.Source, catalog jobs.Catalog) *Mirror {
	t.Helper()
	m := &Mirror{DB: db, t: t, name: src.Info().Name}
	m.Engine = jobs.New(jobs.Config{
		Pool: db, Logger: slog.New(slog.NewTextHandler(&m.log, nil)), Sources: []jobs.Source{{Source: src}}, Catalog: catalog,
		Debounce: 10 * time.Millisecond, MaxWait: 100 * time.Millisecond, DeletionLogTTL: time.Hour,
	})
	require.NoError(t, m.Engine.Register(t.Context()))
	stopped := make(chan error, 1)
	go func() { stopped <- m.Engine.Run(t.Context()) }()
	t.Cleanup(func() {
		err := <-stopped
		if t.Failed() {
			t.Log(m.log.String())
		}
		require.NoError(t, err)
	})
	return m
}

// Await waits for the sync that is due, such as the first, and for the look-ups that it causes.
func (m *Mirror) Await() {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	defer cancel()
	require.NoError(m.t, jobs.AwaitSync(ctx, m.DB, m.name, nil))
}

// Sync runs a delta or a full sync to its end.
func (m *Mirror) Sync(full bool) {
	m.t.Helper()
	_, err := jobs.RequestSync(m.t.Context(), m.DB, m.name, full)
	require.NoError(m.t, err)
	m.Await()
}

// Deliver hands a webhook to the handler "sync".
func (m *Mirror) Deliver(delivery source.Delivery) error {
	return m.Engine.Receive(m.t.Context(), m.name, "sync", delivery)
}

// Version changes with every write to nodes.
func (m *Mirror) Version() int64 {
	m.t.Helper()
	version, err := store.CurrentVersion(m.t.Context(), m.DB)
	require.NoError(m.t, err)
	return version.Seq
}

// Exec runs a statement.
func (m *Mirror) Exec(sql string, args ...any) {
	m.t.Helper()
	_, err := m.DB.Exec(m.t.Context(), sql, args...)
	require.NoError(m.t, err)
}

// Texts returns the one column of a query.
func (m *Mirror) Texts(sql string, args ...any) []string {
	m.t.Helper()
	rows, err := m.DB.Query(m.t.Context(), sql, args...)
	require.NoError(m.t, err)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(m.t, err)
	return texts
}

// WaitSQL waits until a query of one boolean gives true.
func (m *Mirror) WaitSQL(sql string, args ...any) {
	m.t.Helper()
	require.True(m.t, eventually(func() bool { return m.Texts("SELECT (("+sql+") IS TRUE)::text", args...)[0] == "true" }), sql)
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pollEvery) {
		if holds() {
			return true
		}
	}
	return false
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
