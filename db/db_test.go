package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestInstancesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	var instances errgroup.Group
	for range 3 {
		instances.Go(func() error { return db.Migrate(t.Context(), url) })
	}
	require.NoError(t, instances.Wait())

	var repeated int
	err := pgtest.Connect(t, url).QueryRow(t.Context(), `SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`).Scan(&repeated)
	require.NoError(t, err)
	assert.Zero(t, repeated)
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	_, err := pgtest.Connect(t, url).Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
	require.NoError(t, err)
	assert.ErrorContains(t, db.Migrate(t.Context(), url), "upgrade udl")
}
