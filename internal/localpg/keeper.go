package localpg

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/udl-go/udl/internal/pause"
)

// The keeper is a second copy of the running program. It restarts a Postgres that has
// crashed, and stops one whose users were all killed, which they cannot do themselves.
const (
	// KeeperCommand is the keeper's only argument. A program that calls Open must answer it by calling Keep.
	KeeperCommand = "postgres-keeper"

	keeperVariable = "UDL_POSTGRES_KEEPER"
	keeperName     = "udl-postgres-keeper"
	keeperInterval = 250 * time.Millisecond
)

// keeperLockDescriptor is where a child finds the first of its extra files.
const keeperLockDescriptor = 3

func (c cluster) ensureKeeper() error {
	if running, err := locked(c.path(keeperLock)); err != nil || running {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	options, err := json.Marshal(c.Options)
	if err != nil {
		return err
	}
	lock, err := lockForChild(c.path(keeperLock), os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	defer lock.Close()
	log, err := c.openLog()
	if err != nil {
		return err
	}
	defer log.Close()

	cmd := &exec.Cmd{
		Path:        program,
		Args:        []string{keeperName, KeeperCommand},
		Dir:         "/",
		Env:         append(os.Environ(), keeperVariable+"="+string(options)),
		Stderr:      log,
		ExtraFiles:  []*os.File{lock},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start its keeper: %w", err)
	}
	return cmd.Process.Release()
}

// Keep is the keeper's work. It returns once Postgres has been stopped for want of users.
func Keep(ctx context.Context) error {
	var options Options
	if err := json.Unmarshal([]byte(os.Getenv(keeperVariable)), &options); err != nil {
		return fmt.Errorf("%s is not for running by hand: the private Postgres starts it", KeeperCommand)
	}
	// Postgres must not inherit the keeper's lock.
	syscall.CloseOnExec(keeperLockDescriptor)
	c, err := newCluster(options)
	if err != nil {
		return err
	}
	k := keeper{cluster: c, lock: os.NewFile(keeperLockDescriptor, keeperLock), lastUsed: time.Now()}
	return k.run(ctx)
}

type keeper struct {
	cluster
	lock     *os.File
	lastUsed time.Time
	retired  bool
}

func (k *keeper) run(ctx context.Context) error {
	for !k.retired {
		if err := pause.For(ctx, keeperInterval); err != nil {
			return err
		}
		if !k.stillOurs() {
			return nil
		}
		if err := k.exclusively(ctx, func() error { return k.tend(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

// stillOurs is false once the folder has been removed or replaced. Postgres notices that by itself.
func (k *keeper) stillOurs() bool {
	held, heldErr := k.lock.Stat()
	current, currentErr := os.Stat(k.path(keeperLock))
	return heldErr == nil && currentErr == nil && os.SameFile(held, current)
}

func (k *keeper) tend(ctx context.Context) error {
	inUse, err := locked(k.path(usersLock))
	if err != nil {
		return err
	}
	alive, err := locked(k.path(dataFolder))
	if err != nil {
		return err
	}
	switch {
	case inUse && alive:
		k.lastUsed = time.Now()
		return nil
	case inUse:
		return k.ensureRunning(ctx)
	case alive && time.Since(k.lastUsed) < k.Linger:
		return nil
	}
	if err := k.stop(ctx); err != nil {
		return err
	}
	// The lock is released while nobody can attach, so the next user finds no keeper and starts a new one.
	k.retired = true
	return k.lock.Close()
}
