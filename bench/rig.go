package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/localpg"
)

// rig is what the parts share. Each catalogue is synced once, when a part first needs it.
type rig struct {
	options
	began time.Time
	// dir holds the binary, the databases, the request files and the logs.
	dir string
	// machine is a sentence on the hardware and the versions.
	machine string

	postgres   *localpg.Server
	postmaster int

	small, large *mirror
	peers        *peerSetup
	servers      []*server
}

func (r *rig) open(ctx context.Context) (err error) {
	if _, err := os.Stat(peersDir); err != nil {
		return errors.New("run this from the repository's root, as `make bench` does")
	}
	if _, err := exec.LookPath("wrk"); err != nil {
		return errors.New("wrk is not on PATH; on Debian or Ubuntu: apt-get install wrk")
	}
	if r.dir = r.Dir; r.dir == "" {
		r.dir, err = os.MkdirTemp("", "udl-bench-")
	} else {
		err = os.Mkdir(r.dir, 0o700)
	}
	if err != nil {
		return fmt.Errorf("create the working folder: %w", err)
	}

	r.progress("building udl and starting Postgres")
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", r.path("udl"), "./cmd/server")); err != nil {
		return err
	}
	if r.postgres, err = localpg.Open(ctx, localpg.Options{Dir: r.path("postgres")}); err != nil {
		return err
	}
	return withConnection(ctx, r.postgres.URL(), func(conn *pgx.Conn) error { return r.describeMachine(ctx, conn) })
}

func (r *rig) describeMachine(ctx context.Context, conn *pgx.Conn) error {
	backend, err := readProcess(int(conn.PgConn().PID()))
	if err != nil {
		return err
	}
	r.postmaster = backend.parent

	var version string
	if err := conn.QueryRow(ctx, "SELECT split_part(current_setting('server_version'), ' ', 1)").Scan(&version); err != nil {
		return err
	}
	cpus, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return err
	}
	memory, err := readKilobytes("/proc/meminfo", "MemTotal")
	if err != nil {
		return err
	}
	model := runtime.GOARCH
	if name := valueOf(cpus, "model name"); name != "" {
		model = name
	}
	r.machine = fmt.Sprintf("Measured on %d cores (%s) and %.0f GB, with %s and Postgres %s.",
		runtime.NumCPU(), model, float64(memory)/(1<<30), strings.Replace(runtime.Version(), "go", "Go ", 1), version)
	return nil
}

func (r *rig) close() (err error) {
	r.stopServers()
	if r.small != nil {
		err = r.small.shop.Close()
	}
	if r.postgres != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
		defer cancel()
		err = errors.Join(err, r.postgres.Close(ctx))
	}
	if r.Dir == "" && r.dir != "" {
		err = errors.Join(err, os.RemoveAll(r.dir))
	}
	return err
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%6s  %s\n", time.Since(r.began).Round(time.Second), fmt.Sprintf(format, args...))
}

// createDatabase returns the URL of a new, empty database.
func (r *rig) createDatabase(ctx context.Context, name string) (string, error) {
	address, err := url.Parse(r.postgres.URL())
	if err != nil {
		return "", errors.New("the address of Postgres is not a URL")
	}
	address.Path = "/" + name
	return address.String(), execute(ctx, r.postgres.URL(), "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
}

// settle does now what autovacuum and the checkpointer would do in the middle of a run.
func settle(ctx context.Context, databaseURL string) error {
	return execute(ctx, databaseURL, "VACUUM ANALYZE", "CHECKPOINT")
}

func execute(ctx context.Context, databaseURL string, statements ...string) error {
	return withConnection(ctx, databaseURL, func(conn *pgx.Conn) error {
		for _, statement := range statements {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("%.40s: %w", statement, err)
			}
		}
		return nil
	})
}

func withConnection(ctx context.Context, databaseURL string, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return use(conn)
}

// output runs a command to its end, and puts what it printed in the error.
func output(command *exec.Cmd) (string, error) {
	printed, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(command.Path), err, printed)
	}
	return strings.TrimSpace(string(printed)), nil
}
