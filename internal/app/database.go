package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/localpg"
)

const (
	// connectTimeout is what makes answers quick while the database's host is unreachable.
	connectTimeout = 3 * time.Second
	// startupPatience covers a database that was started at the same moment as we were.
	startupPatience = 5 * time.Second
	// crashLinger lets a server that was killed find its private Postgres still running.
	crashLinger = 5 * time.Second
	stopTimeout = 5 * time.Second
)

// Database is the configured Postgres, or the private one.
type Database struct {
	// URL is as configured, for other programs such as psql.
	URL config.Secret
	// Version is the server's, such as 15.8.
	Version string
	// Pooled means that a pooler such as PgBouncer stands in between.
	Pooled bool

	private     *localpg.Server
	connections connections
	// stopWatching is nil until the database has answered.
	stopWatching func()
}

// OpenDatabase makes sure that the database answers, starting the private one if there is no database_url.
func OpenDatabase(ctx context.Context, cfg *config.Config, log *slog.Logger) (*Database, error) {
	d := &Database{URL: cfg.DatabaseURL}
	if d.URL == "" {
		if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
			return nil, fmt.Errorf("create data_dir: %w", err)
		}
		private, err := localpg.Open(ctx, localpg.Options{Dir: filepath.Join(cfg.DataDir, "postgres"), Linger: crashLinger, Logger: log})
		if err != nil {
			return nil, err
		}
		d.private, d.URL = private, config.Secret(private.URL())
	}
	probe := func() (struct{}, error) { return struct{}{}, d.probe(ctx) }
	if _, err := backoff.Retry(ctx, probe, backoff.WithMaxElapsedTime(startupPatience)); err != nil {
		return nil, errors.Join(fmt.Errorf("the database is not usable; check database_url and that Postgres is running: %w", err), d.Close())
	}
	if err := d.startWatching(ctx, log); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Database) probe(ctx context.Context) error {
	const oldestVersion = 150000
	settings, err := d.poolSettings("udl", 1)
	if err != nil {
		return backoff.Permanent(err)
	}
	conn, err := pgx.ConnectConfig(ctx, settings.ConnConfig)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && !strings.HasPrefix(refusal.Code, "57") {
		return backoff.Permanent(err)
	}
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	var backend uint32
	var version int
	var encoding string
	const query = "SELECT pg_backend_pid(), current_setting('server_version_num')::int, current_setting('server_encoding')"
	if err := conn.QueryRow(ctx, query, pgx.QueryExecModeExec).Scan(&backend, &version, &encoding); err != nil {
		return err
	}
	// A pooler makes up the process id that it gives at login.
	d.Pooled = backend != conn.PgConn().PID()
	d.Version = fmt.Sprintf("%d.%d", version/10000, version%10000)
	if version < oldestVersion {
		return backoff.Permanent(fmt.Errorf("it is Postgres %s, and 15 or later is needed", d.Version))
	}
	if encoding != "UTF8" {
		return backoff.Permanent(fmt.Errorf("its encoding is %s; create the database with ENCODING 'UTF8'", encoding))
	}
	return nil
}

// driverURL avoids named prepared statements behind a pooler, where they land on the wrong connection.
func (d *Database) driverURL() string {
	const option = "default_query_exec_mode="
	url := d.URL.Reveal()
	if !d.Pooled || strings.Contains(url, option) {
		return url
	}
	separator := "?"
	if !strings.Contains(url, "://") {
		separator = " "
	} else if strings.Contains(url, "?") {
		separator = "&"
	}
	return url + separator + option + "cache_describe"
}

func (d *Database) poolSettings(name string, size int32) (*pgxpool.Config, error) {
	settings, err := pgxpool.ParseConfig(d.driverURL())
	if err != nil {
		return nil, errors.New("database_url has an option that is not valid")
	}
	if !strings.Contains(d.URL.Reveal(), "pool_max_conns") {
		settings.MaxConns = size
	}
	connection := settings.ConnConfig
	connection.ConnectTimeout = cmp.Or(connection.ConnectTimeout, connectTimeout)
	connection.RuntimeParams["application_name"] = cmp.Or(connection.RuntimeParams["application_name"], name)
	connection.DialFunc = d.connections.track(connection.DialFunc)
	if !d.Pooled {
		settings.AfterConnect = turnOffJIT
	}
	settings.PingTimeout = connection.ConnectTimeout
	settings.MaxConnIdleTime = 5 * time.Minute
	settings.MaxConnLifetimeJitter = 10 * time.Minute
	return settings, nil
}

// turnOffJIT keeps Postgres from compiling searches. The planner prices a hashed subquery as if it ran for each row, so
// a search of a large catalogue exceeds jit_above_cost and would be compiled at every run.
func turnOffJIT(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "SET jit = off")
	return err
}

// Pool opens a pool of up to size connections, which shows in pg_stat_activity under name.
func (d *Database) Pool(ctx context.Context, name string, size int32) (*pgxpool.Pool, error) {
	settings, err := d.poolSettings(name, size)
	if err != nil {
		return nil, err
	}
	return pgxpool.NewWithConfig(ctx, settings)
}

// Migrate brings the schema up to date.
func (d *Database) Migrate(ctx context.Context) error { return db.Migrate(ctx, d.driverURL()) }

// Unmigrated reports whether a query failed because the database has no schema yet.
func Unmigrated(err error) bool {
	const undefinedTable = "42P01"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == undefinedTable
}

// Close stops the private Postgres, unless another command is using it.
func (d *Database) Close() error {
	if d.stopWatching != nil {
		d.stopWatching()
	}
	if d.private == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	return d.private.Close(ctx)
}
