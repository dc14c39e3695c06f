package pgtest_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func holds(t *testing.T, pool *pgxpool.Pool, condition string) bool {
	t.Helper()
	var answer bool
	require.NoError(t, pool.QueryRow(t.Context(), "SELECT "+condition).Scan(&answer))
	return answer
}

func TestEachTestGetsItsOwnMigratedDatabase(t *testing.T) {
	t.Parallel()
	first, second := pgtest.New(t), pgtest.New(t)

	_, err := first.Exec(t.Context(), "CREATE TABLE only_here ()")
	require.NoError(t, err)

	assert.True(t, holds(t, second, "to_regclass('nodes') IS NOT NULL"))
	assert.True(t, holds(t, second, "to_regclass('only_here') IS NULL"))
}

func TestEmptyDatabaseHasAnOrdinaryOwner(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	pool := pgtest.Connect(t, url)

	assert.True(t, holds(t, pool, "to_regclass('nodes') IS NULL"))
	assert.True(t, holds(t, pool, "has_schema_privilege('public', 'CREATE')"))
	assert.False(t, holds(t, pool, "current_setting('is_superuser')::bool"))
	assert.True(t, holds(t, pgtest.Connect(t, pgtest.Superuser(t, url)), "current_setting('is_superuser')::bool"))
}
