package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/history"
)

// historyLimit bounds the memory that the command takes.
const historyLimit = 10_000

type historyCommand struct {
	HandleOrSKU string `arg:"" name:"handle-or-sku" help:"A product's handle, or its or a variant's SKU. It may have been deleted."`
	Since       string `help:"Show only the changes of this last while, such as 12h or 7d." placeholder:"DURATION"`
	JSON        bool   `help:"Print what GET /admin/history returns, with whole values."`
}

func (c historyCommand) Run(ctx context.Context, s *session) error {
	search := history.Search{HandleOrSKU: c.HandleOrSKU, Limit: historyLimit}
	if c.Since != "" {
		age, err := config.ParseDuration(c.Since)
		if err != nil {
			return fmt.Errorf("--since %w", err)
		}
		search.Since = time.Now().Add(-age.Abs())
	}
	return s.withPool(ctx, "udl history", func(pool *pgxpool.Pool) error {
		found, err := history.Read(ctx, pool, search)
		switch {
		case app.Unmigrated(err):
			return errors.New("the database has no history yet; it begins with the next `udl serve` or `udl sync`")
		case err != nil:
			return err
		case c.JSON:
			return json.NewEncoder(s.stdout).Encode(found)
		default:
			return printHistory(s.stdout, found)
		}
	})
}

func printHistory(out io.Writer, found history.History) error {
	if len(found.Changes) == 0 {
		fmt.Fprintln(out, "No change is recorded.")
	}
	if found.Truncated {
		fmt.Fprintf(out, "These are the latest %d changes. The view node_history has the rest.\n", historyLimit)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, change := range found.Changes {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", change.ChangedAt.Local().Format("2006-01-02 15:04:05 MST"), change.Cause, change.Subject(), change.Summary)
	}
	return table.Flush()
}
