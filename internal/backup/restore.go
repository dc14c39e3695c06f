package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/instances"
)

// scratchSchema is where an older backup is migrated.
const scratchSchema = "udl_restore_scratch"

// ErrHasData refuses a restore that would overwrite something.
var ErrHasData = errors.New("the database holds data, which a restore would replace")

// Restore replaces UDL's data with the backup's, in one transaction. It keeps a user's own tables, views and grants.
// It refuses while a server runs, and without overwrite unless the database is empty.
func (f *File) Restore(ctx context.Context, pool *pgxpool.Pool, overwrite bool) error {
	if f.Schema > db.Latest() {
		return fmt.Errorf("the backup's schema is version %d and this udl knows up to %d: upgrade udl", f.Schema, db.Latest())
	}
	if err := db.MigrateTo(ctx, pool.Config(), db.Latest()); err != nil {
		return err
	}
	// Asking now saves migrating a backup that would be refused.
	if err := mayReplace(ctx, pool, overwrite); err != nil {
		return err
	}
	if f.Schema < db.Latest() {
		return f.restoreOlder(ctx, pool, overwrite)
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		queries := dbgen.New(tx)
		// A server that starts now waits here.
		if _, err := tx.Exec(ctx, settings+"; LOCK instances"); err != nil {
			return err
		}
		if err := mayReplace(ctx, tx, overwrite); err != nil {
			return err
		}
		targets, err := queries.OutboundTargetNames(ctx)
		if err != nil {
			return fmt.Errorf("list the outbound targets: %w", err)
		}
		if err := f.load(ctx, tx); err != nil {
			return err
		}
		if err := queries.RecoverFromRestore(ctx, targets); err != nil {
			return fmt.Errorf("ask for syncs and rebuilds: %w", err)
		}
		return nil
	})
}

func mayReplace(ctx context.Context, conn dbgen.DBTX, overwrite bool) error {
	running, err := instances.Running(ctx, conn)
	if err != nil {
		return err
	}
	if len(running) > 0 {
		return fmt.Errorf("a server is running on %s; stop it first (one that was killed counts for another %s)", running[0].Host, instances.Lease)
	}
	hasData, err := dbgen.New(conn).HoldsData(ctx)
	if err == nil && hasData && !overwrite {
		return ErrHasData
	}
	return err
}

// load replaces the rows of tables that have the backup's schema. The triggers are off meanwhile, since all that they derive is in the backup.
func (f *File) load(ctx context.Context, tx pgx.Tx) error {
	present, err := describe(ctx, tx)
	if err != nil {
		return err
	}
	var names []string
	for _, table := range present.Tables {
		names = append(names, quote(table.Name))
	}
	forEachTable := func(statement string) error {
		for _, name := range names {
			if _, err := tx.Exec(ctx, fmt.Sprintf(statement, name)); err != nil {
				return fmt.Errorf("%s: %w", fmt.Sprintf(statement, name), err)
			}
		}
		return nil
	}
	if err := forEachTable("ALTER TABLE %s DISABLE TRIGGER USER"); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "TRUNCATE "+strings.Join(names, ", ")); err != nil {
		return fmt.Errorf("empty the tables: %w", err)
	}
	for _, table := range present.Tables {
		if err := f.loadTable(ctx, tx, table.Name); err != nil {
			return fmt.Errorf("restore the table %s; the database is unchanged: %w", table.Name, err)
		}
	}
	// Sequences never go back, so a number that a reader saw before the restore is never used for another change.
	for name, value := range present.Sequences {
		if _, err := tx.Exec(ctx, "SELECT setval($1::text::regclass, $2)", quote(name), max(value, f.Sequences[name], 1)); err != nil {
			return fmt.Errorf("restore the sequence %s: %w", name, err)
		}
	}
	if err := forEachTable("ALTER TABLE %s ENABLE TRIGGER USER"); err != nil {
		return err
	}
	return forEachTable("ANALYZE %s")
}

func (f *File) loadTable(ctx context.Context, tx pgx.Tx, name string) error {
	i := slices.IndexFunc(f.Tables, func(table Table) bool { return table.Name == name })
	if i < 0 {
		return errors.New("the backup lacks it")
	}
	rows, err := f.archive.Open(f.Tables[i].entry())
	if err != nil {
		return err
	}
	_, err = tx.Conn().PgConn().CopyFrom(ctx, rows, "COPY "+f.Tables[i].copyTarget()+" FROM STDIN")
	return errors.Join(err, rows.Close())
}

// restoreOlder migrates an older backup to today's schema, and restores the result.
func (f *File) restoreOlder(ctx context.Context, pool *pgxpool.Pool, overwrite bool) (err error) {
	folder, err := os.MkdirTemp("", "udl-restore")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "migrated")
	if err := f.migrateInto(ctx, pool, path); err != nil {
		return fmt.Errorf("migrate the backup, which needs CREATE on the database and a connection without a pooler: %w", err)
	}
	migrated, err := Open(path)
	if err != nil {
		return err
	}
	return errors.Join(migrated.Restore(ctx, pool, overwrite), migrated.Close())
}

// migrateInto runs the migrations on a copy in a schema of its own, so that a failure leaves the database as it was.
func (f *File) migrateInto(ctx context.Context, pool *pgxpool.Pool, path string) (err error) {
	const drop = "DROP SCHEMA IF EXISTS " + scratchSchema + " CASCADE"
	if _, err := pool.Exec(ctx, drop+"; CREATE SCHEMA "+scratchSchema); err != nil {
		return err
	}
	defer func() {
		_, dropErr := pool.Exec(context.WithoutCancel(ctx), drop)
		err = errors.Join(err, dropErr)
	}()
	inScratch := pool.Config()
	inScratch.ConnConfig.RuntimeParams["search_path"] = scratchSchema
	scratch, err := pgxpool.NewWithConfig(ctx, inScratch)
	if err != nil {
		return err
	}
	defer scratch.Close()
	// A pooler may drop the setting without a word, and the real tables would then be overwritten.
	var schema string
	if err := scratch.QueryRow(ctx, "SELECT current_schema()").Scan(&schema); err != nil || schema != scratchSchema {
		return errors.Join(err, errors.New("the connection did not take its search_path"))
	}
	if err := db.MigrateTo(ctx, inScratch, f.Schema); err != nil {
		return err
	}
	if err := pgx.BeginTxFunc(ctx, scratch, pgx.TxOptions{BeginQuery: "BEGIN; " + settings}, func(tx pgx.Tx) error { return f.load(ctx, tx) }); err != nil {
		return err
	}
	if err := db.MigrateTo(ctx, inScratch, db.Latest()); err != nil {
		return err
	}
	_, err = Save(ctx, scratch, path)
	return err
}
