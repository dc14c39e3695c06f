package chaos_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

// moveToSmallDisk puts the data and the write-ahead log on a tmpfs of their own. Postgres's text log stays outside.
func (p *postgres) moveToSmallDisk() {
	data, former := filepath.Join(p.dir, "data"), filepath.Join(p.dir, "former")
	p.stop()
	require.NoError(p.t, os.Rename(data, former))
	require.NoError(p.t, os.Mkdir(data, 0o700))
	output, err := exec.CommandContext(p.t.Context(), "mount", "-t", "tmpfs", "-o", "size=1500m", "udl-chaos", data).CombinedOutput()
	require.NoError(p.t, err, "a full disk needs the right to mount a tmpfs: run as root on Linux, or leave that fault out with -full-disks 0\n%s", output)
	p.t.Cleanup(func() {
		p.stop()
		require.NoError(p.t, syscall.Unmount(data, 0))
	})
	require.NoError(p.t, os.CopyFS(data, os.DirFS(former)))
	p.start()
}

// fillDisk keeps the disk full until Postgres has failed several writes for it, and a little longer.
// Postgres refuses a statement that must grow a table, and crashes if it must grow its log.
func (w *world) fillDisk(*instance) {
	const refusals = 5
	complaints := w.postgres.countInLog("No space left on device")
	ballast, err := os.Create(filepath.Join(w.postgres.dir, "data", "ballast"))
	require.NoError(w.t, err)
	empty := func() { _, _ = ballast.Close(), os.Remove(ballast.Name()) }
	defer empty()
	zeros, err := os.Open("/dev/zero")
	require.NoError(w.t, err)
	defer zeros.Close()

	apptest.Eventually(w.t, func() error {
		// This also takes the space that Postgres has freed since the last turn.
		_, err := io.Copy(ballast, zeros)
		require.ErrorIs(w.t, err, syscall.ENOSPC)
		if complaints() < refusals {
			return errors.New("Postgres has not run out of space")
		}
		return nil
	})
	time.Sleep(2 * time.Second)
	empty()
	w.tally.add("fault: writes that Postgres failed for a full disk", complaints())
	w.awaitRecovery()
	w.requireWritesRecover("a full disk", w.servers[0])
}
