package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// The causes that the history gives for a change, beside Import's. A transaction of Write that names none is a reconcile.
const (
	Webhook Cause = "webhook"
	Poll    Cause = "poll"
	Push    Cause = "push"
)

// Cause says in the history why a transaction changed nodes.
type Cause string

// Set applies to what tx writes from now on.
func (c Cause) Set(ctx context.Context, tx pgx.Tx) error {
	return setCause(ctx, tx, dbgen.SetCauseParams{Cause: string(c)})
}

type importKey struct{}

// Import returns a context in which every Write belongs to one import by the named source, which starts now.
func Import(ctx context.Context, source string) context.Context {
	return context.WithValue(ctx, importKey{}, dbgen.SetCauseParams{Cause: "import:" + source, StartedAt: time.Now().UTC().Format(time.RFC3339Nano)})
}

// withImportCause makes write name the import that ctx belongs to, if any.
func withImportCause(ctx context.Context, write func(pgx.Tx) error) func(pgx.Tx) error {
	cause, importing := ctx.Value(importKey{}).(dbgen.SetCauseParams)
	if !importing {
		return write
	}
	return func(tx pgx.Tx) error {
		if err := setCause(ctx, tx, cause); err != nil {
			return err
		}
		return write(tx)
	}
}

func setCause(ctx context.Context, tx pgx.Tx, cause dbgen.SetCauseParams) error {
	if err := dbgen.New(tx).SetCause(ctx, cause); err != nil {
		return fmt.Errorf("name the cause of a change: %w", err)
	}
	return nil
}
