package chaos_test

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// fakeClock restarts Postgres under libfaketime, which reads the clock's offset from a file.
func (p *postgres) fakeClock() {
	libraries, err := filepath.Glob("/usr/lib/*/faketime/libfaketime.so.1")
	require.NoError(p.t, err)
	require.NotEmpty(p.t, libraries, "the long run needs libfaketime: apt-get install libfaketime")
	conn, err := pgx.Connect(p.t.Context(), p.url)
	require.NoError(p.t, err)
	var programs string
	require.NoError(p.t, conn.QueryRow(p.t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&programs))
	require.NoError(p.t, conn.Close(p.t.Context()))
	p.stop()

	// Postgres may run as another user, who cannot enter the test's own folders.
	p.binDir, err = os.MkdirTemp("", "udl-chaos-clock") //nolint:usetesting // see above
	require.NoError(p.t, err)
	p.t.Cleanup(func() { require.NoError(p.t, os.RemoveAll(p.binDir)) })
	wrapper := fmt.Sprintf("#!/bin/sh\nLD_PRELOAD=%q FAKETIME_TIMESTAMP_FILE=%q FAKETIME_CACHE_DURATION=1 DONT_FAKE_MONOTONIC=1 exec %q \"$@\"\n",
		libraries[0], filepath.Join(p.binDir, "offset"), filepath.Join(programs, "postgres"))
	require.NoError(p.t, os.Chmod(p.binDir, 0o755))
	require.NoError(p.t, os.WriteFile(filepath.Join(p.binDir, "postgres"), []byte(wrapper), 0o755))
	require.NoError(p.t, os.Symlink(filepath.Join(programs, "initdb"), filepath.Join(p.binDir, "initdb")))
	p.setClock("+0")
	p.start()
}

func (p *postgres) setClock(offset string) {
	draft := filepath.Join(p.binDir, "draft")
	require.NoError(p.t, os.WriteFile(draft, []byte(offset+"\n"), 0o644))
	require.NoError(p.t, os.Rename(draft, filepath.Join(p.binDir, "offset")))
}

// jumpClock puts Postgres a day ahead until a sync and an outbound call have been stamped so. Both must go on afterwards.
func (w *world) jumpClock(*instance) {
	w.postgres.setClock("+1d")
	future := time.Now().Add(12 * time.Hour)
	w.await("a sync and a call are stamped in the future", `SELECT (SELECT max(synced_at) FROM sources) > $1 AND (SELECT max(not_before) FROM outbound_targets) > $1`, future)
	w.postgres.setClock("+0")
	w.await("no stored time is in the future", `SELECT greatest(now(), (SELECT max(greatest(synced_at, not_before)) FROM sources)) < $1`, future)

	var job int64
	require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), "SELECT udl_resync('magento', 'full')").Scan(&job))
	w.await("a full sync is done", "SELECT state = 'done' FROM sync_jobs WHERE id = $1", job)
	w.awaitOutboundCalls()
	w.tally.add("fault: jumps of Postgres's clock", 1)
}
