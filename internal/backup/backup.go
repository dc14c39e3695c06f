// Package backup copies UDL's tables to a file and back. It needs no Postgres programs, which neither
// a downloaded Postgres nor the Docker image has.
//
// The file is a zip archive with a manifest, and each table in the text format of COPY.
package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/klauspost/compress/zip"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/dbgen"
)

const manifestName = "udl-backup.json"

// settings make the text of a value the same whatever the database's defaults are, and lift the host's time limits.
const settings = `SET LOCAL datestyle = ISO; SET LOCAL intervalstyle = postgres; SET LOCAL extra_float_digits = 3;
SET LOCAL client_encoding = UTF8; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`

// Manifest describes a backup.
type Manifest struct {
	// Schema is the number of the database's last migration.
	Schema  int64     `json:"schema"`
	TakenAt time.Time `json:"takenAt"`
	// Tables are in an order in which their foreign keys allow loading them.
	Tables    []Table          `json:"tables"`
	Sequences map[string]int64 `json:"sequences"`
}

// Table describes one table's part of a backup. Columns leaves out the generated ones.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

// Nodes is how many nodes the backup holds.
func (m Manifest) Nodes() (count int64) {
	for _, table := range m.Tables {
		if table.Name == "nodes" {
			count = table.Rows
		}
	}
	return count
}

func (t Table) entry() string { return t.Name + ".copy" }

func (t Table) copyTarget() string {
	quoted := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		quoted[i] = quote(column)
	}
	return fmt.Sprintf("%s (%s)", quote(t.Name), strings.Join(quoted, ", "))
}

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

// Write writes one snapshot of the database, and holds up no reader or writer. It takes the schema as it is, so
// a new version of udl can back a database up before migrating it.
func Write(ctx context.Context, pool *pgxpool.Pool, out io.Writer) (manifest Manifest, err error) {
	archive := zip.NewWriter(out)
	begin := pgx.TxOptions{BeginQuery: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; " + settings}
	err = pgx.BeginTxFunc(ctx, pool, begin, func(tx pgx.Tx) (err error) {
		if manifest, err = describe(ctx, tx); err != nil {
			return err
		}
		for i, table := range manifest.Tables {
			entry, err := archive.Create(table.entry())
			if err != nil {
				return err
			}
			copied, err := tx.Conn().PgConn().CopyTo(ctx, entry, "COPY "+table.copyTarget()+" TO STDOUT")
			if err != nil {
				return fmt.Errorf("copy the table %s: %w", table.Name, err)
			}
			manifest.Tables[i].Rows = copied.RowsAffected()
		}
		return nil
	})
	if err != nil {
		return manifest, err
	}
	entry, err := archive.Create(manifestName)
	if err != nil {
		return manifest, err
	}
	return manifest, errors.Join(json.NewEncoder(entry).Encode(manifest), archive.Close())
}

// describe lists what a backup of this database holds. A sequence ignores the snapshot, so its value is never too low.
func describe(ctx context.Context, tx pgx.Tx) (Manifest, error) {
	manifest := Manifest{TakenAt: time.Now().UTC(), Sequences: map[string]int64{}}
	var err error
	if manifest.Schema, err = db.Version(ctx, tx); err != nil {
		return manifest, err
	}
	if manifest.Schema == 0 {
		return manifest, errors.New("the database holds nothing of UDL's; check --config and database_url")
	}
	own, err := db.Relations()
	if err != nil {
		return manifest, err
	}
	tables, err := dbgen.New(tx).TablesToBackUp(ctx, own)
	if err != nil {
		return manifest, fmt.Errorf("list the tables: %w", err)
	}
	for _, table := range tables {
		manifest.Tables = append(manifest.Tables, Table{Name: table.Name, Columns: table.Columns})
	}
	sequences, err := dbgen.New(tx).SequencesToBackUp(ctx, own)
	if err != nil {
		return manifest, fmt.Errorf("list the sequences: %w", err)
	}
	for _, sequence := range sequences {
		manifest.Sequences[sequence.Name] = sequence.Value
	}
	return manifest, nil
}
