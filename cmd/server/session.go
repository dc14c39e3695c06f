package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/progress"
)

// session is what every command works with. Results go to stdout; logs and progress to stderr.
type session struct {
	configPath string
	stdout     io.Writer
	stderr     *progress.Display
}

func (s *session) config() (*config.Config, error) { return config.Load(s.configPath) }

// quietLog suits a command that prints its own account of what it did.
func (s *session) quietLog(cfg *config.Config) *slog.Logger {
	settings := cfg.Log
	if settings.Level == "info" {
		settings.Level = "warn"
	}
	return app.NewLogger(settings, s.stderr)
}

// withApp runs use on an assembled server that is not listening.
func (s *session) withApp(ctx context.Context, use func(*app.App) error) error {
	cfg, err := s.config()
	if err != nil {
		return err
	}
	instance, err := app.Open(ctx, cfg, s.quietLog(cfg))
	if err != nil {
		return err
	}
	return errors.Join(use(instance), instance.Close())
}

// withDatabase runs use on the database alone, for which DATABASE_URL is configuration enough.
func (s *session) withDatabase(ctx context.Context, use func(*app.Database) error) error {
	cfg, err := s.config()
	if errors.Is(err, fs.ErrNotExist) && s.configPath == "udl.yaml" && os.Getenv("DATABASE_URL") != "" {
		cfg, err = config.Parse(nil, os.LookupEnv)
	}
	if err != nil {
		return err
	}
	database, err := app.OpenDatabase(ctx, cfg, s.quietLog(cfg))
	if err != nil {
		return err
	}
	return errors.Join(use(database), database.Close())
}
