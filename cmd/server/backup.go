package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write; - is standard output."`
}

func (c backupCommand) Run(ctx context.Context, s *session) error {
	return s.withPool(ctx, "udl backup", func(pool *pgxpool.Pool) error {
		if c.File == "-" {
			_, err := backup.Write(ctx, pool, s.stdout)
			return err
		}
		manifest, err := backup.Save(ctx, pool, c.File)
		if err == nil {
			fmt.Fprintf(s.stdout, "Wrote %d nodes to %s. It also holds what the shop hides, so keep it private.\n", manifest.Nodes(), c.File)
		}
		return err
	})
}

type restoreCommand struct {
	File  string `arg:"" help:"A file that udl backup wrote; - is standard input."`
	Force bool   `help:"Replace the data that the database holds."`
}

func (c restoreCommand) Run(ctx context.Context, s *session) (err error) {
	// An archive is read from its end, which a pipe does not allow.
	if c.File == "-" {
		spool, createErr := os.CreateTemp("", "udl-restore")
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, spool.Close(), os.Remove(spool.Name())) }()
		if _, err := io.Copy(spool, os.Stdin); err != nil {
			return fmt.Errorf("read standard input: %w", err)
		}
		c.File = spool.Name()
	}
	file, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	err = s.withPool(ctx, "udl restore", func(pool *pgxpool.Pool) error { return file.Restore(ctx, pool, c.Force) })
	if errors.Is(err, backup.ErrHasData) {
		err = fmt.Errorf("%w; save it with `udl backup`, and add --force", err)
	}
	if err == nil {
		fmt.Fprintf(s.stdout, "Restored %d nodes as of %s. Start the server, and send any later imports and pushes again.\n",
			file.Nodes(), file.TakenAt.Local().Format(time.DateTime+" MST"))
	}
	return errors.Join(err, file.Close())
}
