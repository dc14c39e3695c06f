package chaos_test

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

// recoveryLimit is how long a dead peer may hold the others up.
const recoveryLimit = 30 * time.Second

// gateSQL makes the second slice of a merge wait for advisory lock 1, with its nodes written and the numbering lock held.
const gateSQL = `
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END $$;
CREATE TRIGGER gate AFTER UPDATE ON sources FOR EACH ROW WHEN (NEW.name = 'cms' AND NEW.progress_done = 2 AND NEW.phase = 'merging') EXECUTE FUNCTION gate()`

// inMidMerge damages every entry by hand, and strikes the server that repairs them while that holds the numbering lock.
// It returns when the repair is complete.
func (w *world) inMidMerge(strike func(merger *instance, openGate func())) {
	const atGate = `FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND (classid, objid, objsubid) = (0, 1, 1) AND NOT granted`
	gate, err := w.mirror.Begin(w.t.Context())
	require.NoError(w.t, err)
	openGate := func() { _ = gate.Rollback(context.Background()) }
	defer openGate()
	_, err = gate.Exec(w.t.Context(), "SELECT pg_advisory_xact_lock(1)")
	require.NoError(w.t, err)
	feedtest.Exec(w.t, w.mirror, `UPDATE nodes SET data = data || '{"damaged": true}' WHERE type = 'ContentfulEntry'`)
	feedtest.Exec(w.t, w.mirror, "SELECT udl_resync('cms', 'full')")
	w.await("the merge has reached the gate", "SELECT EXISTS (SELECT "+atGate+")")

	var name string
	require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), "SELECT application_name "+atGate).Scan(&name))
	index, err := strconv.Atoi(name)
	require.NoError(w.t, err)
	strike(w.servers[index], openGate)
	openGate()
	w.await("the merge has ended", `SELECT NOT EXISTS (SELECT FROM nodes WHERE data ? 'damaged') AND NOT EXISTS (SELECT FROM merges WHERE source = 'cms')`)
}

func (w *world) killInMidMerge(*instance) {
	w.inMidMerge(func(merger *instance, openGate func()) {
		// Its session notices the kill, and lets go of its locks, only once it is past the gate.
		merger.process.Kill()
		openGate()
		w.kill("a server", merger)
		w.tally.add("fault: kills of a server in mid-merge", 1)
	})
}

func (w *world) freezeInMidMerge(*instance) {
	w.inMidMerge(func(merger *instance, openGate func()) {
		merger.process.Signal(syscall.SIGSTOP)
		defer merger.process.Signal(syscall.SIGCONT)
		openGate()
		w.requireWritesRecover("a server frozen in mid-merge", w.other(merger))
	})
}

func (w *world) silenceInMidMerge(*instance) {
	w.inMidMerge(func(merger *instance, openGate func()) {
		merger.proxy.Silence()
		openGate()
		w.requireWritesRecover("connections gone silent in mid-merge", merger)
	})
}

// requireWritesRecover waits until a server accepts a push, which needs the numbering lock.
func (w *world) requireWritesRecover(fault string, server *instance) {
	started := time.Now()
	apptest.Eventually(w.t, func() error {
		const note = `{"operation": "upsert", "nodeType": "Probe", "nodeId": "probe", "data": {}}`
		reply, err := server.Try(http.MethodPost, server.URL+"/_webhooks/notes/sync", note, apptest.Bearer(server.AdminToken)...)
		if err == nil && reply.Status != http.StatusAccepted {
			return errors.New(reply.Body)
		}
		return err
	})
	assert.Less(w.t, time.Since(started), recoveryLimit, fault)
	w.tally.time("return of writes after "+fault, started)
	w.tally.add("fault: "+fault, 1)
}
