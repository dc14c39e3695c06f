package app

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
)

func TestPoolerTurnsNamedStatementsOff(t *testing.T) {
	t.Parallel()
	for url, want := range map[config.Secret]pgx.QueryExecMode{
		"postgres://db/udl":                              pgx.QueryExecModeCacheDescribe,
		"postgres://db/udl?sslmode=require":              pgx.QueryExecModeCacheDescribe,
		"host=db dbname=udl":                             pgx.QueryExecModeCacheDescribe,
		"postgres://db/udl?default_query_exec_mode=exec": pgx.QueryExecModeExec,
	} {
		settings, err := (&Database{URL: url, Pooled: true}).poolSettings("udl", 1)
		require.NoError(t, err)
		assert.Equal(t, want, settings.ConnConfig.DefaultQueryExecMode, url.Reveal())
	}
}

func TestOptionsInTheURLOutrankOurs(t *testing.T) {
	t.Parallel()
	database := &Database{URL: "postgres://db/udl?pool_max_conns=3&connect_timeout=9&application_name=mine"}

	settings, err := database.poolSettings("udl", 20)

	require.NoError(t, err)
	assert.EqualValues(t, 3, settings.MaxConns)
	assert.Equal(t, 9*time.Second, settings.ConnConfig.ConnectTimeout)
	assert.Equal(t, "mine", settings.ConnConfig.RuntimeParams["application_name"])
	assert.Equal(t, pgx.QueryExecModeCacheStatement, settings.ConnConfig.DefaultQueryExecMode)
}
