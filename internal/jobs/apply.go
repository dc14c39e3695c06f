package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// applied tells what a source's changes did to the mirror.
type applied struct {
	count    int64
	entities map[source.Key]bool
	// imported means that messages went to the catalogue, which may still owe their nodes.
	imported bool
	// problem names the messages that the catalogue rejected. The rest commits.
	problem error
}

// origin tells what led to some changes. A sync's is the zero value.
type origin struct {
	webhook bool
	// cause is the earliest cause among the pending keys that were looked up.
	cause *int64
}

func (o origin) including(cause *int64) origin {
	if o.cause == nil || cause != nil && *cause < *o.cause {
		o.cause = cause
	}
	return o
}

// apply writes changes in tx. Marks and the source's row come last, because
// webhooks and operators wait for those rows until the commit.
func (e *Engine) apply(ctx context.Context, tx pgx.Tx, src *managed, changes source.Changes, from origin) (applied, error) {
	var result applied
	if len(changes.Entities) > 0 || len(changes.Imports) > 0 || !changes.Coverage().IsZero() || changes.StoreViews != nil {
		var err error
		if len(changes.Marks) > nodesPerStep {
			// Too many to write under the numbering lock. Should tx fail, they only cost look-ups.
			if err := store.Write(ctx, e.config.Pool, func(alone pgx.Tx) error { return markPending(ctx, alone, src.info.Name, changes.Marks, from) }); err != nil {
				return result, err
			}
			changes.Marks = nil
		}
		if result, err = e.applyContent(ctx, tx, src, changes); err != nil {
			return result, err
		}
	}
	if err := store.NewMirror(tx, src.Source.Source).SaveState(ctx, changes.State); err != nil {
		return result, err
	}
	if err := markPending(ctx, tx, src.info.Name, changes.Marks, from); err != nil {
		return result, err
	}
	if err := src.report(ctx, tx, result.problem); err != nil {
		return result, err
	}
	if err := applySignals(ctx, dbgen.New(tx), src.info.Name, changes, from); err != nil {
		return result, fmt.Errorf("update the source's status: %w", err)
	}
	return result, nil
}

func (e *Engine) applyContent(ctx context.Context, tx pgx.Tx, src *managed, changes source.Changes) (applied, error) {
	if _, err := src.lock(ctx, tx); err != nil {
		return applied{}, err
	}
	// Its slices would wait for ever for a lock that the imports had taken.
	replaced, err := e.replace(ctx, tx, src, changes)
	if err != nil {
		return applied{}, err
	}
	result, err := e.applyImports(ctx, tx, src, changes)
	if err != nil {
		return applied{}, err
	}
	if coverage := changes.Coverage(); !coverage.IsZero() {
		if err := src.saveCoverage(ctx, tx, coverage); err != nil {
			return applied{}, fmt.Errorf("save the languages and countries: %w", err)
		}
	}
	result.count, result.entities = result.count+int64(replaced.Nodes), replaced.Entities
	return result, nil
}

func (e *Engine) applyImports(ctx context.Context, tx pgx.Tx, src *managed, changes source.Changes) (result applied, err error) {
	if len(changes.Imports) == 0 && changes.StoreViews == nil {
		return result, nil
	}
	if e.config.Catalog == nil {
		return result, errors.New("the source feeds the catalogue, and the engine has none")
	}
	count, rejected, err := e.config.Catalog.ImportTx(ctx, tx, src.info.Name, changes.StoreViews, changes.Imports)
	result = applied{count: int64(count), imported: true}
	if len(rejected) > 0 {
		result.problem = fmt.Errorf("the catalogue rejected %d messages, the first with: %w", len(rejected), rejected[0])
	}
	return result, err
}

func (m *managed) saveCoverage(ctx context.Context, tx pgx.Tx, coverage source.Coverage) error {
	encoded, err := json.Marshal(coverage)
	if err != nil {
		return err
	}
	if err := dbgen.New(tx).UpdateCoverage(ctx, dbgen.UpdateCoverageParams{Name: m.info.Name, Coverage: encoded}); err != nil {
		return err
	}
	return m.saveProfile(ctx, tx)
}

func applySignals(ctx context.Context, queries *dbgen.Queries, name string, changes source.Changes, from origin) error {
	if changes.NeedsFull {
		if err := queries.RequireFullSync(ctx, name); err != nil {
			return err
		}
	}
	if changes.NeedsFull && from.cause != nil {
		if err := queries.ReopenSyncRequests(ctx, dbgen.ReopenSyncRequestsParams{Source: name, Cause: *from.cause}); err != nil {
			return err
		}
	}
	if changes.WakeFull {
		if err := queries.WakeFullSync(ctx, name); err != nil {
			return err
		}
	}
	if changes.Warnings == nil {
		return nil
	}
	warnings := make([]string, len(changes.Warnings))
	for i, warning := range changes.Warnings {
		warnings[i] = model.CleanText(warning)
	}
	return queries.SetWarnings(ctx, dbgen.SetWarningsParams{Name: name, Warnings: warnings})
}

func markPending(ctx context.Context, db dbgen.DBTX, name string, hints []source.Hint, from origin) error {
	if len(hints) == 0 {
		return nil
	}
	params := dbgen.MarkPendingParams{Source: name, Webhook: from.webhook, Cause: from.cause}
	for _, hint := range hints {
		params.Kinds = append(params.Kinds, hint.Key.Kind)
		params.Keys = append(params.Keys, storableText(hint.Key.ID))
		params.Sweeps = append(params.Sweeps, hint.Sweep && !from.webhook)
		params.Stocks = append(params.Stocks, hint.Stock)
		params.HintedAt = append(params.HintedAt, hint.At)
	}
	if err := dbgen.New(db).MarkPending(ctx, params); err != nil {
		return fmt.Errorf("mark keys as pending: %w", err)
	}
	return nil
}

// report shows a problem, if there is one, in the log and in sync_status.
func (m *managed) report(ctx context.Context, tx pgx.Tx, problem error) error {
	if problem == nil {
		return nil
	}
	m.log.Warn(problem.Error())
	return dbgen.New(tx).ReportError(ctx, dbgen.ReportErrorParams{Name: m.info.Name, Error: storableText(problem.Error())})
}

// storableText fits a key or an error into an indexed text column.
func storableText(text string) string {
	return model.CleanText(text[:min(len(text), 2*model.MaxIDLength)])
}
