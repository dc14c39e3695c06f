package jobs

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// Forget removes all that is stored for a source, configured or not. It needs no Register.
// One that this config still pulls is left paused and unsynced, so that a running server neither
// fetches it again nor serves it as an empty shop.
func (e *Engine) Forget(ctx context.Context, name string) error {
	return store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
		if err := store.LockSource(ctx, tx, name); err != nil {
			return err
		}
		removed, err := dbgen.New(tx).DeleteSource(ctx, name)
		if err != nil {
			return fmt.Errorf("forget source %s: %w", name, err)
		}
		if removed == 0 {
			return fmt.Errorf("%w %q; `udl status` lists the stored ones", ErrUnknownSource, name)
		}
		if e.config.Catalog != nil {
			if err := e.config.Catalog.ForgetSource(ctx, tx, name); err != nil {
				return err
			}
		}
		if _, err := deleteNodes(ctx, tx, name); err != nil {
			return err
		}
		configured := e.sources[name]
		if configured == nil || configured.puller == nil || configured.Disabled {
			return nil
		}
		unsynced := *configured
		unsynced.Paused = true
		return e.register(ctx, tx, &unsynced)
	})
}

// withdraw takes a disabled source's nodes out of the mirror. Pushed ones
// exist nowhere else, so they are set aside. Pulled ones are synced afresh.
func (m *managed) withdraw(ctx context.Context, tx pgx.Tx) error {
	queries := dbgen.New(tx)
	if m.puller == nil {
		if err := queries.SetNodesAside(ctx, m.info.Name); err != nil {
			return fmt.Errorf("set its nodes aside: %w", err)
		}
	}
	deleted, err := deleteNodes(ctx, tx, m.info.Name)
	// A source that had only its profile feeds the catalogue, which keeps its values.
	if err != nil || deleted <= 1 {
		return err
	}
	return queries.ResetSync(ctx, m.info.Name)
}

func deleteNodes(ctx context.Context, tx pgx.Tx, name string) (int64, error) {
	queries := dbgen.New(tx)
	if err := queries.DeleteSourceRawDocuments(ctx, name); err != nil {
		return 0, fmt.Errorf("delete the raw documents of %s: %w", name, err)
	}
	deleted, err := queries.DeleteSourceNodes(ctx, name)
	if err != nil {
		return 0, fmt.Errorf("delete the nodes of %s: %w", name, err)
	}
	if err := queries.DeleteSourceOverriddenNodes(ctx, name); err != nil {
		return 0, fmt.Errorf("delete what lay beneath the overrides of %s: %w", name, err)
	}
	return deleted, nil
}
