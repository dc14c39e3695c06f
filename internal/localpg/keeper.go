package localpg

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// The keeper is a second copy of the running program. It restarts a Postgres that has
// crashed, and stops one whose users were all killed, which they cannot do themselves.
const (
	keeperVariable = "UDL_POSTGRES_KEEPER"
	keeperName     = "udl-postgres-keeper"
	keeperInterval = 250 * time.Millisecond
)

// Taking over before main lets any program that imports this package, a test included, be the keeper.
func init() {
	options := os.Getenv(keeperVariable)
	if options == "" || os.Args[0] != keeperName {
		return
	}
	// Postgres must not inherit the keeper's lock.
	syscall.CloseOnExec(keeperLockDescriptor)
	if err := runKeeper(context.Background(), options); err != nil {
		fmt.Fprintln(os.Stderr, keeperName+":", err)
		os.Exit(1)
	}
	os.Exit(0)
}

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
		Args:        []string{keeperName},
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

func runKeeper(ctx context.Context, encoded string) error {
	var options Options
	if err := json.Unmarshal([]byte(encoded), &options); err != nil {
		return err
	}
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
		if err := pause(ctx, keeperInterval); err != nil {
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
	// Letting go before anyone can attach means that the next user starts a new keeper.
	k.retired = true
	return k.lock.Close()
}
