// Package db embeds the schema and brings a database up to date with it.
package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// Migrations holds the SQL migrations.
//
//go:embed migrations/*.sql
var Migrations embed.FS

// Staging creates the temporary tables of a full sync.
//
//go:embed staging.sql
var Staging string

// riverVersion pins River's schema. Moving it takes a new migration.
const riverVersion = 8

// Migrate applies every pending migration. Instances that start together take turns.
func Migrate(ctx context.Context, databaseURL string) error {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return fmt.Errorf("read the database URL: %w", err)
	}
	return MigrateTo(ctx, config, Latest())
}

// Latest is the number of the newest migration.
func Latest() (version int64) {
	// Only a malformed pattern makes Glob fail, and goose refuses a name without a number when it migrates.
	paths, _ := fs.Glob(Migrations, "migrations/*.sql")
	version, _ = goose.NumericComponent(paths[len(paths)-1])
	return version
}

type querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Version is the number of the last migration that a database has run, or 0. It fails for one that this program does not know.
func Version(ctx context.Context, conn querier) (version int64, err error) {
	var migrated bool
	if err = conn.QueryRow(ctx, `SELECT to_regclass('goose_db_version') IS NOT NULL`).Scan(&migrated); err == nil && migrated {
		err = conn.QueryRow(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	}
	if err == nil && version > Latest() {
		err = fmt.Errorf("its schema is version %d and this udl knows up to %d: upgrade udl", version, Latest())
	}
	return version, err
}

// MigrateTo applies the pending migrations up to a version.
func MigrateTo(ctx context.Context, config *pgxpool.Config, version int64) error {
	config = config.Copy()
	config.MaxConns = 4
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	defer pool.Close()

	// goose's own lock belongs to a session, which a transaction pooler does not keep.
	lock, err := pool.Begin(ctx)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	_, err = lock.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0; SELECT pg_advisory_xact_lock(7695468, 1)`)
	if err == nil {
		err = applyPending(ctx, pool, version)
	}
	if err := errors.Join(err, lock.Rollback(context.WithoutCancel(ctx))); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

func applyPending(ctx context.Context, pool *pgxpool.Pool, version int64) (err error) {
	if _, err := Version(ctx, pool); err != nil {
		return err
	}
	files, err := fs.Sub(Migrations, "migrations")
	if err != nil {
		return err
	}
	river := goose.NewGoMigration(1, &goose.GoFunc{RunDB: func(ctx context.Context, _ *sql.DB) error {
		return migrateRiver(ctx, pool)
	}}, nil)
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), files,
		goose.WithGoMigrations(river), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, provider.Close()) }()

	_, err = provider.UpTo(ctx, version)
	return err
}

func migrateRiver(ctx context.Context, pool *pgxpool.Pool) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	applied, err := migrator.ExistingVersions(ctx)
	if err != nil || len(applied) >= riverVersion {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: riverVersion})
	return err
}
