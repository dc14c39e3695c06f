// Package apptest runs whole servers for tests, in the test's process or as the built binary.
package apptest

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// AdminToken is the admin token of a server whose configuration does not mention one.
const AdminToken = "test-admin-token"

// Server is a server in the test's process. It is stopped when the test ends.
type Server struct {
	*Client
	// DB is a pool of the test's own on the server's database.
	DB          *pgxpool.Pool
	DatabaseURL string
	Config      *config.Config

	yaml string
	log  *Output
	stop func() error
}

// Start runs a server on a new database. The YAML needs no listen, database_url or admin_token.
func Start(t testing.TB, yaml string) *Server {
	t.Helper()
	return StartOn(t, pgtest.URL(t), yaml)
}

// StartOn runs a server on an existing database, such as another server's.
func StartOn(t testing.TB, databaseURL, yaml string) *Server {
	t.Helper()
	s := &Server{
		Client:      NewClient(t, ""),
		DB:          pgtest.Connect(t, databaseURL),
		DatabaseURL: databaseURL,
		log:         newOutput(t, "server"),
	}
	t.Cleanup(s.Stop)
	s.RestartWith(yaml)
	return s
}

// Stop shuts the server down as SIGTERM does, and waits for it.
func (s *Server) Stop() {
	s.t.Helper()
	if s.stop != nil {
		s.http.CloseIdleConnections()
		require.NoError(s.t, s.stop())
	}
}

// Restart stops the server if it is running, and starts it again on the same address.
func (s *Server) Restart() {
	s.t.Helper()
	s.RestartWith(s.yaml)
}

// RestartWith is Restart with another configuration.
func (s *Server) RestartWith(yaml string) {
	s.t.Helper()
	s.Stop()
	s.yaml, s.Config = yaml, s.configure(yaml)

	ctx := context.Background()
	listeners, err := app.Listen(ctx, s.Config)
	require.NoError(s.t, err)
	instance, err := app.Open(ctx, s.Config, app.NewLogger(s.Config.Log, s.log))
	if err != nil {
		listeners.Close()
		require.NoError(s.t, err)
	}
	s.URL, s.AdminURL = listeners.URL(), listeners.AdminURL()
	s.ReadToken, s.AdminToken = s.Config.ReadToken.Reveal(), s.Config.AdminToken.Reveal()

	ctx, cancel := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- instance.Serve(ctx, listeners) }()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return errors.Join(<-served, instance.Close())
	})
}

// Log returns what the server has logged. It is also shown when the test fails.
func (s *Server) Log() string { return s.log.String() }

func (s *Server) configure(yaml string) *config.Config {
	s.t.Helper()
	address := strings.TrimPrefix(s.URL, "http://")
	if address == "" {
		address = FreeAddress(s.t)
	}
	cfg, err := config.Parse([]byte(withDefaults(yaml, address, s.DatabaseURL)), nil)
	require.NoError(s.t, err)
	return cfg
}

// withDefaults appends the top-level keys that a test's YAML leaves out.
func withDefaults(yaml, address, databaseURL string) string {
	defaults := [][2]string{
		{"listen", address},
		{"database_url", databaseURL},
		{"admin_token", AdminToken},
		{"shutdown_delay", "0s"},
	}
	lines := []string{yaml}
	for _, pair := range defaults {
		if !strings.Contains("\n"+yaml, "\n"+pair[0]+":") {
			lines = append(lines, pair[0]+`: "`+pair[1]+`"`)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
