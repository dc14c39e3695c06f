package main

import (
	"context"
	"fmt"

	"github.com/udl-go/udl/internal/app"
)

type migrateCommand struct{}

func (migrateCommand) Run(ctx context.Context, s *session) error {
	return s.withDatabase(ctx, func(database *app.Database) error {
		if err := database.Migrate(ctx); err != nil {
			return err
		}
		fmt.Fprintln(s.stdout, "The database is up to date.")
		return nil
	})
}
