package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
)

type importCommand struct {
	Source string `arg:"" help:"A source of type catalog."`
	Kind   string `arg:"" help:"products, categories, variants or attributes."`
	File   string `arg:"" help:"A JSON array or JSON Lines; - reads standard input."`
	JSON   bool   `help:"Print what POST /import returns."`
}

func (c importCommand) Run(ctx context.Context, s *session) error {
	kind, err := message.ParseKind(c.Kind)
	if err != nil {
		return err
	}
	file := os.Stdin
	if c.File != "-" {
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer file.Close()
	}
	return s.withApp(ctx, func(instance *app.App) error {
		result, err := instance.Import(ctx, c.Source, kind, file)
		rejected := result.Rejections()
		switch {
		case err != nil && result.Applied+result.Ignored+result.Stale+rejected == 0:
			return err
		case err == nil && rejected > 0:
			err = errors.New("some messages were rejected; correct them and import the file again")
		}
		return errors.Join(err, c.print(s.stdout, result))
	})
}

func (c importCommand) print(out io.Writer, result catalog.Result) error {
	if c.JSON {
		return json.NewEncoder(out).Encode(result)
	}
	for _, rejection := range result.Rejected {
		fmt.Fprintf(out, "index %d, id %q: %s\n", rejection.Index, rejection.ID, rejection.Reason)
	}
	for _, note := range result.Notes() {
		fmt.Fprintln(out, "Note: "+note+".")
	}
	_, err := fmt.Fprintf(out, "%d applied, %d ignored, %d rejected.\n", result.Applied, result.Ignored, result.Rejections())
	return err
}
