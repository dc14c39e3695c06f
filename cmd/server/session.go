package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/progress"
)

// session is what every command works with. Results go to stdout; logs and progress to stderr.
type session struct {
	configPath string
	// keyboard is nil unless standard input is a terminal.
	keyboard io.Reader
	stdout   io.Writer
	stderr   *progress.Display
}

func (s *session) config() (*config.Config, error) { return config.Load(s.configPath) }

// lacksConfig reports that err only means that no file was named and there is no udl.yaml.
func (s *session) lacksConfig(err error) bool {
	return errors.Is(err, fs.ErrNotExist) && s.configPath == "udl.yaml"
}

// confirm asks a person at a terminal. A script is not asked.
func (s *session) confirm(ctx context.Context, question string) error {
	if s.keyboard == nil {
		return nil
	}
	fmt.Fprint(s.stderr, question, " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		// The end of the input is no answer, which means no.
		line, _ := bufio.NewReader(s.keyboard).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was changed")
}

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
	instance, err := app.OpenForCommand(ctx, cfg, s.quietLog(cfg))
	if err != nil {
		return err
	}
	return errors.Join(use(instance), instance.Close())
}

// withDatabase runs use on the database alone, for which DATABASE_URL is configuration enough.
func (s *session) withDatabase(ctx context.Context, use func(*app.Database) error) error {
	cfg, err := s.config()
	if s.lacksConfig(err) && os.Getenv("DATABASE_URL") != "" {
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

// withPool is withDatabase for a command that only runs queries. The name shows in pg_stat_activity.
func (s *session) withPool(ctx context.Context, name string, use func(*pgxpool.Pool) error) error {
	return s.withDatabase(ctx, func(database *app.Database) error {
		pool, err := database.Pool(ctx, name, 1)
		if err != nil {
			return err
		}
		defer pool.Close()
		return use(pool)
	})
}
