// Package feedtest is a client of the change feed for tests. It shares no types with the server.
package feedtest

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/dbgen"
)

// PutSQL writes the node with id $1, of the form source:type:scope:key, and document $2.
const PutSQL = `INSERT INTO nodes (id, source, type, scope, data)
VALUES ($1::text, split_part($1, ':', 1), split_part($1, ':', 2), split_part($1, ':', 3), $2::text::jsonb)
ON CONFLICT (id) DO UPDATE SET data = excluded.data`

// Exec runs a statement, as a person in psql would.
func Exec(t testing.TB, db dbgen.DBTX, statement string, args ...any) {
	t.Helper()
	_, err := db.Exec(t.Context(), statement, args...)
	require.NoError(t, err)
}

// Put writes one node.
func Put(t testing.TB, db dbgen.DBTX, id, document string) {
	t.Helper()
	Exec(t, db, PutSQL, id, document)
}

// Delete removes nodes.
func Delete(t testing.TB, db dbgen.DBTX, ids ...string) {
	t.Helper()
	Exec(t, db, "DELETE FROM nodes WHERE id = ANY($1)", ids)
}

// Fill writes the nodes s:Note::1 to s:Note::<count> in one transaction, each with about size bytes that compress badly.
func Fill(t testing.TB, db dbgen.DBTX, count, size int) {
	t.Helper()
	Exec(t, db, `INSERT INTO nodes (id, source, type, data)
		SELECT 's:Note::' || i, 's', 'Note', jsonb_build_object('n', i, 'text',
			(SELECT string_agg(md5(i || '.' || part), '') FROM generate_series(1, $2::int / 32) part))
		FROM generate_series(1, $1::int) i`, count, size)
}

// PutProfile describes a ready source, with JSON fields that override that.
func PutProfile(t testing.TB, db dbgen.DBTX, name, sourceType string, fields ...string) {
	t.Helper()
	fields = append([]string{`"name":"` + name + `"`, `"type":"` + sourceType + `"`, `"ready":true`}, fields...)
	Put(t, db, name+":UdlSource::"+name, "{"+strings.Join(fields, ",")+"}")
}

// Stored maps each node's id to its digest.
func Stored(t testing.TB, db dbgen.DBTX) map[string]string {
	t.Helper()
	rows, err := db.Query(t.Context(), "SELECT id, digest FROM nodes")
	require.NoError(t, err)
	stored := map[string]string{}
	var id, digest string
	_, err = pgx.ForEachRow(rows, []any{&id, &digest}, func() error {
		stored[id] = digest
		return nil
	})
	require.NoError(t, err)
	return stored
}
