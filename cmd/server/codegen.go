package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/udl-go/udl/internal/codegen"
	"github.com/udl-go/udl/internal/dbgen"
)

type codegenCommand struct {
	Out string `required:"" placeholder:"DIR" help:"The folder for index.ts and schema.graphql."`
}

func (c codegenCommand) Run(ctx context.Context, s *session) error {
	content, err := readContent(ctx, s)
	if err != nil {
		return err
	}
	if err := codegen.Write(c.Out, content); err != nil {
		return err
	}
	contentTypes, pushedTypes := content.Types()
	fmt.Fprintf(s.stdout, "Wrote %s and %s (Contentful content types: %d, pushed types: %d).\n",
		filepath.Join(c.Out, codegen.TypesFile), filepath.Join(c.Out, codegen.SchemaFile), contentTypes, pushedTypes)
	return nil
}

// readContent reads the stored content models. A front-end project has no configuration, so there it finds none and does not fail.
func readContent(ctx context.Context, s *session) (content codegen.Content, err error) {
	cfg, err := s.config()
	if s.lacksConfig(err) {
		fmt.Fprintln(s.stderr, "There is no udl.yaml here, so the types cover the schema alone.")
		return content, nil
	}
	if err != nil {
		return content, err
	}
	err = s.withStore(ctx, func(db dbgen.DBTX) (err error) {
		content, err = codegen.ReadContent(ctx, db)
		return err
	})
	if err != nil {
		return content, err
	}
	return content, content.Covers(cfg.Sources)
}
