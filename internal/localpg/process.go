package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/pause"
)

const (
	loopback = "127.0.0.1"
	// startTimeout allows for replaying a full write-ahead log after a crash.
	startTimeout = 5 * time.Minute
	// startAttempts allows for another program taking the chosen port first.
	startAttempts = 3
)

// ensureRunning returns once Postgres accepts connections. It waits out one that is starting or stopping.
func (c cluster) ensureRunning(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for attempts := 0; ; {
		alive, err := locked(c.path(dataFolder))
		switch {
		case err != nil:
			return err
		case alive:
			refusal := c.ping(ctx)
			if refusal == nil || permanent(refusal) {
				return refusal
			}
			if err := pause.For(ctx, pollInterval); err != nil {
				return fmt.Errorf("wait for it to start (see %s): %w", c.path(logFile), errors.Join(err, refusal))
			}
		case attempts == startAttempts:
			return fmt.Errorf("it did not start; %s ends with:\n%s", c.path(logFile), c.logTail())
		default:
			attempts++
			if err := c.start(ctx); err != nil {
				return err
			}
		}
	}
}

// permanent tells a refusal that waiting will not cure from Postgres starting up or shutting down.
func permanent(refusal error) bool {
	if answer, ok := errors.AsType[*pgconn.PgError](refusal); ok {
		return !strings.HasPrefix(answer.Code, "57")
	}
	return errors.Is(refusal, fs.ErrNotExist) || errors.Is(refusal, fs.ErrPermission)
}

func (c cluster) ping(ctx context.Context) error {
	url, err := c.url()
	if err != nil {
		return err
	}
	conn, err := pgconn.Connect(ctx, url+"&connect_timeout=5")
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

func (c cluster) url() (string, error) {
	password, err := os.ReadFile(c.path(passwordFile))
	if err != nil {
		return "", err
	}
	port, err := os.ReadFile(c.path(portFile))
	if err != nil {
		return "", err
	}
	address := net.JoinHostPort(loopback, strings.TrimSpace(string(port)))
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", superuser, strings.TrimSpace(string(password)), address, databaseName), nil
}

func (c cluster) start(ctx context.Context) error {
	data := c.path(dataFolder)
	if err := c.discard(); err != nil {
		return err
	}
	major, err := dataVersion(data)
	if err != nil {
		return err
	}
	as, err := accountFor(data)
	if err != nil {
		return err
	}
	bin, err := c.binaries(ctx, major, as)
	if err != nil {
		return err
	}
	if major == anyMajor {
		if err := c.create(ctx, bin, as); err != nil {
			return err
		}
	}
	if err := as.adopt(data); err != nil {
		return err
	}
	if err := c.clearStalePID(ctx); err != nil {
		return err
	}
	return c.launch(ctx, bin, as)
}

// dataVersion returns the major version that wrote the data, or anyMajor if there is none yet.
func dataVersion(data string) (int, error) {
	if _, err := os.Stat(data); errors.Is(err, fs.ErrNotExist) {
		return anyMajor, nil
	}
	text, err := os.ReadFile(data + "/PG_VERSION")
	if err != nil {
		return 0, fmt.Errorf("the data is damaged; restore it, or remove the folder to start again: %w", err)
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || major < oldestMajor {
		return 0, fmt.Errorf("the data is from Postgres %q, but %d or later is needed; it is untouched", strings.TrimSpace(string(text)), oldestMajor)
	}
	return major, nil
}

func (c cluster) launch(ctx context.Context, bin binaries, as account) error {
	port, err := c.choosePort(ctx)
	if err != nil {
		return err
	}
	log, err := c.openLog()
	if err != nil {
		return err
	}
	defer log.Close()
	data, err := lockForChild(c.path(dataFolder), os.O_RDONLY)
	if err != nil {
		return err
	}
	defer data.Close()

	cmd, err := as.command(context.WithoutCancel(ctx), bin.program("postgres"), data, "-p", port)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start it: %w", err)
	}
	return cmd.Process.Release()
}

// choosePort keeps the last port while it is free, so that open pools and saved URLs survive a restart.
func (c cluster) choosePort(ctx context.Context) (string, error) {
	candidates := []string{"0"}
	if last, err := os.ReadFile(c.path(portFile)); err == nil {
		candidates = []string{strings.TrimSpace(string(last)), "0"}
	}
	var failed error
	for _, candidate := range candidates {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback, candidate))
		if err != nil {
			failed = err
			continue
		}
		_, port, err := net.SplitHostPort(listener.Addr().String())
		return port, errors.Join(err, listener.Close(), os.WriteFile(c.path(portFile), []byte(port), 0o600))
	}
	return "", fmt.Errorf("find a free port: %w", failed)
}

// pidFile returns the process id and port that Postgres recorded.
func (c cluster) pidFile() (pid int, port string, ok bool) {
	text, err := os.ReadFile(c.path(dataFolder, "postmaster.pid"))
	lines := strings.Split(string(text), "\n")
	if err != nil || len(lines) < 4 {
		return 0, "", false
	}
	pid, err = strconv.Atoi(lines[0])
	return pid, lines[3], err == nil && pid > 0
}

// clearStalePID removes the pid file of a killed Postgres, since Postgres will not start while any process has that id. A
// Postgres that somebody started by hand holds none of our locks, so it is recognised by its open port.
func (c cluster) clearStalePID(ctx context.Context) error {
	if pid, port, ok := c.pidFile(); ok && syscall.Kill(pid, 0) == nil {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(loopback, port)); err == nil {
			return errors.Join(fmt.Errorf("process %d was started on this data by hand; stop it first", pid), conn.Close())
		}
	}
	return os.RemoveAll(c.path(dataFolder, "postmaster.pid"))
}

// stop asks for a fast shutdown and waits for the last Postgres process to end.
func (c cluster) stop(ctx context.Context) error {
	for signalled := false; ; {
		alive, err := locked(c.path(dataFolder))
		if err != nil {
			return err
		}
		if !alive {
			return c.discard()
		}
		if pid, _, ok := c.pidFile(); ok && !signalled {
			if err := syscall.Kill(pid, syscall.SIGINT); err != nil && !errors.Is(err, syscall.ESRCH) {
				return fmt.Errorf("stop Postgres: %w", err)
			}
			signalled = true
		}
		if err := pause.For(ctx, pollInterval); err != nil {
			return err
		}
	}
}

func (c cluster) discard() error {
	if !c.Disposable {
		return nil
	}
	return os.RemoveAll(c.path(dataFolder))
}

// openLog starts afresh with a log that has grown large.
func (c cluster) openLog() (*os.File, error) {
	const largest = 16 << 20
	flag := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(c.path(logFile)); err == nil && info.Size() > largest {
		flag |= os.O_TRUNC
	}
	return os.OpenFile(c.path(logFile), flag, 0o600)
}

func (c cluster) logTail() string {
	const lines = 5
	text, err := os.ReadFile(c.path(logFile))
	if err != nil {
		return err.Error()
	}
	all := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(all[max(len(all)-lines, 0):], "\n")
}
