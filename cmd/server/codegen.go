package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/codegen"
	"github.com/udl-go/udl/internal/graph"
)

type codegenCommand struct {
	Out string `required:"" placeholder:"DIR" help:"The folder for index.ts and schema.graphql."`
}

func (c codegenCommand) Run(ctx context.Context, s *session) error {
	sdl, err := graph.SDL()
	if err != nil {
		return err
	}
	content, err := readContent(ctx, s)
	if err != nil {
		return err
	}
	if err := codegen.Write(c.Out, sdl, content); err != nil {
		return err
	}
	contentTypes, pushedTypes := content.Types()
	fmt.Fprintf(s.stdout, "Wrote %s and %s (Contentful content types: %d, pushed types: %d).\n",
		filepath.Join(c.Out, codegen.TypesFile), filepath.Join(c.Out, codegen.SchemaFile), contentTypes, pushedTypes)
	return nil
}

// readContent finds none in a front-end project, which has no configuration and needs only the schema.
func readContent(ctx context.Context, s *session) (content codegen.Content, err error) {
	const undefinedTable = "42P01"
	cfg, err := s.config()
	if errors.Is(err, fs.ErrNotExist) && s.configPath == "udl.yaml" {
		fmt.Fprintln(s.stderr, "There is no udl.yaml here, so the types cover the schema alone.")
		return content, nil
	}
	if err != nil {
		return content, err
	}
	err = s.withDatabase(ctx, func(database *app.Database) error {
		pool, err := database.Pool(ctx, "udl codegen", 1)
		if err != nil {
			return err
		}
		defer pool.Close()
		content, err = codegen.ReadContent(ctx, pool)
		return err
	})
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == undefinedTable {
		err = nil
	}
	if err != nil {
		return content, err
	}
	return content, content.Covers(cfg.Sources)
}
