package db_test

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/db/schemadoc"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

var update = flag.Bool("update", false, "write schema.sql instead of checking it")

func TestSchemaFileIsCurrent(t *testing.T) {
	t.Parallel()
	current, err := schemadoc.Render(t.Context(), pgtest.New(t), db.Migrations)
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("schema.sql", []byte(current), 0o644))
	}
	stored, err := os.ReadFile("schema.sql")
	require.NoError(t, err)
	if diff := cmp.Diff(string(stored), current); diff != "" {
		t.Errorf("db/schema.sql is out of date; run `make generate` (-file +migrations):\n%s", diff)
	}
}

func TestSchemaFileIsNotWrittenWithAGap(t *testing.T) {
	t.Parallel()
	for change, refusal := range map[string]string{
		"ALTER VIEW shopify_products RENAME COLUMN vendor TO brand": "the last CREATE VIEW of shopify_products",
		"CREATE MATERIALIZED VIEW totals AS SELECT 1":               "cannot describe the relation totals",
	} {
		pool := pgtest.New(t)
		_, err := pool.Exec(t.Context(), change)
		require.NoError(t, err)
		_, err = schemadoc.Render(t.Context(), pool, db.Migrations)
		require.ErrorContains(t, err, refusal)
	}
}
