package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/graph"
)

type schemaCommand struct{}

// Run prints the schema even if there is no usable database, since a front-end project has none. The schema
// then lacks only the content types, so a query that uses them fails its type check.
func (schemaCommand) Run(ctx context.Context, s *session) error {
	sdl, err := graph.SDL()
	if err != nil {
		return err
	}
	err = s.withStore(ctx, func(db dbgen.DBTX) error {
		live, err := graph.LiveSDL(ctx, db)
		if err == nil {
			sdl = live
		}
		return err
	})
	if err != nil && !s.lacksConfig(err) {
		fmt.Fprintln(s.stderr, "udl: the schema lacks the types of Contentful's content models:", err)
	}
	_, err = fmt.Fprint(s.stdout, sdl)
	return err
}

// withStore runs read on the database. One that was never migrated holds nothing, which is no failure.
func (s *session) withStore(ctx context.Context, read func(dbgen.DBTX) error) error {
	const undefinedTable = "42P01"
	err := s.withDatabase(ctx, func(database *app.Database) error {
		pool, err := database.Pool(ctx, "udl schema", 1)
		if err != nil {
			return err
		}
		defer pool.Close()
		return read(pool)
	})
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == undefinedTable {
		return nil
	}
	return err
}
