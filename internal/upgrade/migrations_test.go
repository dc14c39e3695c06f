package upgrade_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/db/schemadoc"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// A database never runs a migration twice, so an edit to a released one would reach only new
// installations. The checksums are in a file because a source archive has no git history.
func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	t.Parallel()
	list, err := os.ReadFile("../../db/released.sha256")
	require.NoError(t, err)
	released, newest := map[string]bool{}, ""
	for line := range strings.Lines(string(list)) {
		checksum, path, found := strings.Cut(strings.TrimSpace(line), "  ")
		require.True(t, found, "db/released.sha256 has a line that sha256sum did not write: %q", line)
		released[path], newest = true, max(newest, path)

		text, err := db.Migrations.ReadFile(path)
		if err != nil {
			t.Errorf("db/%s is released, and was removed or renamed. Put it back.", path)
		} else if fmt.Sprintf("%x", sha256.Sum256(text)) != checksum {
			t.Errorf("db/%s is released, and was edited. Undo that, and make the change in a new migration.", path)
		}
	}
	require.NotEmpty(t, released)

	paths, err := fs.Glob(db.Migrations, "migrations/*.sql")
	require.NoError(t, err)
	for _, path := range paths {
		if !released[path] && path < newest {
			t.Errorf("db/%s is new, so its number must come after that of db/%s.", path, newest)
		}
	}
}

func TestAnUpgradedSchemaEqualsANewOne(t *testing.T) {
	t.Parallel()
	upgradedURL := restore(t, "origin")
	require.NoError(t, db.Migrate(t.Context(), upgradedURL))
	upgraded, fresh := pgtest.Connect(t, upgradedURL), pgtest.New(t)

	if diff := cmp.Diff(comparableParts(t, upgraded), comparableParts(t, fresh)); diff != "" {
		t.Errorf("the schemas differ, as after an edit to a released migration (-upgraded +new):\n%s", diff)
	}

	const riverVersions = `SELECT version FROM river_migration`
	assert.Equal(t, askSQL(t, fresh, riverVersions), askSQL(t, upgraded, riverVersions), "moving River's version takes a new migration")
}

// comparableParts first makes each view again from its printed form. A restore does the same,
// and can give an unnamed column of a subquery a name.
func comparableParts(t *testing.T, pool *pgxpool.Pool) []schemadoc.Part {
	t.Helper()
	parts, err := schemadoc.Parts(t.Context(), pool)
	require.NoError(t, err)
	for _, part := range parts {
		if part.Kind == "view" {
			_, err := pool.Exec(t.Context(), "CREATE OR REPLACE VIEW "+part.Name+" AS "+part.Definition)
			require.NoError(t, err)
		}
	}
	parts, err = schemadoc.Parts(t.Context(), pool)
	require.NoError(t, err)
	return parts
}

func TestTheBinaryRefusesANewerSchema(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	var next int
	require.NoError(t, pgtest.Connect(t, url).QueryRow(t.Context(), `
		INSERT INTO goose_db_version (version_id, is_applied)
		SELECT max(version_id) + 1, true FROM goose_db_version
		RETURNING version_id`).Scan(&next))

	installation := apptest.Install(t, url, "sources: {reviews: {type: push}}")
	for _, command := range []string{"serve", "sync", "migrate", "check"} {
		outcome := installation.Run(command)
		assert.NotZero(t, outcome.Code, command)
		assert.Contains(t, outcome.Stdout+outcome.Stderr, fmt.Sprintf("its schema is version %d and this udl knows up to %d", next, next-1), command)
	}

	var wrote bool
	require.NoError(t, pgtest.Connect(t, url).QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM sources)`).Scan(&wrote))
	assert.False(t, wrote, "the binary wrote to a schema that it does not know")
}
