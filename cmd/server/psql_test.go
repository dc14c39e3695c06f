package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestPsqlFlagsAreNotOurs(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"psql":                          "psql",
		"psql -c x --config a.yaml -At": "psql --config a.yaml -- -c x -At",
		"--config=a.yaml psql --csv":    "--config=a.yaml psql -- --csv",
		"psql -- --help":                "psql -- --help",
		"sync psql --full":              "sync psql --full",
	} {
		assert.Equal(t, want, strings.Join(separatePsqlArgs(strings.Fields(typed)), " "))
	}
}

func TestPsqlGetsThePasswordOutOfSight(t *testing.T) {
	t.Parallel()
	target, env := psqlTarget("postgres://u:p%40ss@db/udl?sslmode=require&pool_max_conns=3&search_path=udl&application_name=a%20b")

	assert.Equal(t, "postgres://u@db/udl?application_name=a%20b&sslmode=require", target)
	assert.Equal(t, []string{"PGPASSWORD=p@ss", "PGOPTIONS=-c search_path=udl"}, env)
}

func TestDatabaseCommandsNeedOnlyDatabaseURL(t *testing.T) {
	t.Parallel()
	dir, databaseURL := t.TempDir(), pgtest.EmptyURL(t)
	command := func(input string, args ...string) apptest.Outcome {
		cmd := apptest.Command(t, dir, args...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "DATABASE_URL="+databaseURL), strings.NewReader(input)
		return apptest.Run(t, cmd)
	}

	succeeds(t, command("", "migrate"))

	assert.Equal(t, "0\n", succeeds(t, command("SELECT count(*) FROM nodes", "psql", "-XAt")))
	assert.Equal(t, 3, command("SELECT nope", "psql", "-X", "-v", "ON_ERROR_STOP=1").Code, "psql's own exit code")
}
