// Package pgtest gives each test a database of its own on a real Postgres.
//
// All of a user's test processes share one server, which stops and erases itself a minute
// after the last of them ends. UDL_POSTGRES_BIN picks the version. Tests connect as an
// ordinary role that owns its database, as the server does on a managed Postgres.
package pgtest

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
)

// patience is generous because test machines are often overloaded.
const patience = 5 * time.Minute

// New returns a pool on a new migrated database.
func New(t testing.TB) *pgxpool.Pool {
	t.Helper()
	return Connect(t, URL(t))
}

// URL returns the address of a new migrated database, which is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	template, err := sharedTemplate()
	require.NoError(t, err, "migrate the template database")
	return clone(t, template)
}

// EmptyURL is like URL, but nothing has been migrated.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// EmptyURLInCLocale is like EmptyURL, but the database's own functions know the case of ASCII letters only.
func EmptyURLInCLocale(t testing.TB) string {
	t.Helper()
	return clone(t, "template0 LOCALE 'C'")
}

// Connect opens a pool that is closed when the test ends.
func Connect(t testing.TB, url string) *pgxpool.Pool {
	t.Helper()
	settings, err := pgxpool.ParseConfig(url)
	require.NoError(t, err)
	settings.MaxConns = 16
	pool, err := pgxpool.NewWithConfig(context.Background(), settings)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

// Superuser returns the address of the same database with every right.
func Superuser(t testing.TB, url string) string {
	t.Helper()
	s, err := sharedServer()
	require.NoError(t, err)
	settings, err := pgxpool.ParseConfig(url)
	require.NoError(t, err)
	address := s.admin
	address.Path = settings.ConnConfig.Database
	return address.String()
}

func clone(t testing.TB, template string) string {
	t.Helper()
	s, err := sharedServer()
	require.NoError(t, err, "start Postgres for tests")
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	name, err := s.createDatabase(ctx, template)
	require.NoError(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		require.NoError(t, s.exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)"))
	})
	return s.url(name)
}
