package jobs

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// isPostponed reports a key that the store marked, because a write had too many referrers to rewrite at once.
func isPostponed(key dbgen.DueKeysRow) bool { return key.Kind == store.PostponedKind }

// resolvePostponed needs no upstream. The keys that do not fit into this transaction stay due.
func (e *Engine) resolvePostponed(ctx context.Context, tx pgx.Tx, src *managed, batch []dbgen.DueKeysRow) error {
	entities := make([]string, len(batch))
	for i, pending := range batch {
		entities[i] = pending.Key
	}
	taken, err := guarded(src, func() (int, error) {
		return store.NewMirror(tx, src.puller).Under(e.config.Catalog).ResolveAgain(ctx, entities)
	})
	if err != nil {
		return err
	}
	return src.settle(ctx, tx, batch[:taken], source.Changes{}, applied{})
}

// awaitsPostponed reports that a source which is not yet served still has references to rewrite.
func (m *managed) awaitsPostponed(ctx context.Context, tx pgx.Tx, stored storedSource) (bool, error) {
	if stored.isReady() {
		return false, nil
	}
	waiting, err := dbgen.New(tx).HasUnfailedKeys(ctx, dbgen.HasUnfailedKeysParams{Source: m.info.Name, Kind: store.PostponedKind})
	if err != nil {
		return false, fmt.Errorf("look for postponed references: %w", err)
	}
	return waiting, nil
}
