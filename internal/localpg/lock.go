package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// exclusively runs step while no other process is starting, attaching to or stopping the cluster.
func (c cluster) exclusively(ctx context.Context, step func() error) error {
	// Only Open creates the file, so a keeper never writes into a folder that is being removed.
	control := flock.New(c.path(controlLock), flock.SetFlag(os.O_RDWR))
	if _, err := control.TryLockContext(ctx, pollInterval); err != nil {
		return fmt.Errorf("lock the folder: %w", err)
	}
	return errors.Join(step(), control.Unlock())
}

// locked reports whether any process holds a lock on the file or folder.
func locked(path string) (bool, error) {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, errors.Join(err, probe.Unlock())
}

// lockForChild opens and locks a file or folder, to be handed to a child process.
// The lock then lasts exactly as long as the child and its descendants, which a
// process id cannot tell us: ids are reused, and a dead process keeps its id until reaped.
func lockForChild(path string, flag int) (*os.File, error) {
	file, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", path, err), file.Close())
	}
	return file, nil
}
