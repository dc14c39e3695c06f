package jobs

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
)

// nodesPerStep is about how many nodes one transaction writes or deletes, which bounds its hold on the numbering lock.
const nodesPerStep = 1000

// The values of sources.removal.
const (
	disabling  = "disable"
	forgetting = "forget"
)

// Forget removes all that is stored for a source, configured or not. It needs no Register.
// One that this config still pulls is left paused and unsynced, so that a running server neither
// fetches it again nor serves it as an empty shop.
func (e *Engine) Forget(ctx context.Context, name string) error {
	var more bool
	err := store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
		if err := store.LockSource(ctx, tx, name); err != nil {
			return err
		}
		found, err := dbgen.New(tx).BeginRemoval(ctx, dbgen.BeginRemovalParams{Name: name, Removal: forgetting})
		if err != nil {
			return fmt.Errorf("forget source %s: %w", name, err)
		}
		if found == 0 {
			return fmt.Errorf("%w %q; `udl status` lists the stored ones", ErrUnknownSource, name)
		}
		more, err = e.removeSome(ctx, tx, name)
		return err
	})
	if err == nil && more {
		err = e.finishRemoval(ctx, name)
	}
	if err != nil {
		return err
	}
	return e.purgeOwedHistory(ctx)
}

// disable begins to take the source's nodes out of the mirror.
func (m *managed) disable(ctx context.Context, tx pgx.Tx) error {
	if err := m.save(ctx, tx); err != nil {
		return err
	}
	_, err := dbgen.New(tx).BeginRemoval(ctx, dbgen.BeginRemovalParams{Name: m.info.Name, Removal: disabling})
	return err
}

// runUpkeep finishes the removals that a killed process began, and purges the history that changed profiles have outdated.
func (e *Engine) runUpkeep(ctx context.Context, _ string) error {
	names, err := dbgen.New(e.config.Pool).SourcesBeingRemoved(ctx)
	for _, name := range names {
		err = errors.Join(err, e.finishRemoval(ctx, name))
	}
	return errors.Join(err, e.purgeOwedHistory(ctx))
}

func (e *Engine) purgeOwedHistory(ctx context.Context) error {
	if err := store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error { return dbgen.New(tx).PurgeOwedHistory(ctx) }); err != nil {
		return fmt.Errorf("purge the history of a changed source: %w", err)
	}
	return nil
}

// inSteps repeats a transaction under the source's lock until it has no more to do. Other writers take their turn between two.
func (e *Engine) inSteps(ctx context.Context, name string, step func(pgx.Tx) (more bool, err error)) (err error) {
	for more := true; more && err == nil; {
		if !e.pause(ctx, 0) {
			return context.Canceled
		}
		err = store.Write(ctx, e.config.Pool, func(tx pgx.Tx) (err error) {
			if err := store.LockSource(ctx, tx, name); err != nil {
				return err
			}
			more, err = step(tx)
			return err
		})
	}
	return err
}

func (e *Engine) finishRemoval(ctx context.Context, name string) error {
	return e.inSteps(ctx, name, func(tx pgx.Tx) (bool, error) { return e.removeSome(ctx, tx, name) })
}

// removeSome does one step of the source's removal, unless that is over. The first step hides the source from GraphQL.
func (e *Engine) removeSome(ctx context.Context, tx pgx.Tx, name string) (more bool, err error) {
	stored, err := readSource(ctx, tx, name)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && stored.Removal == "" {
		return false, nil
	} else if err != nil {
		return false, err
	}
	queries := dbgen.New(tx)
	next, err := queries.NextNodesToRemove(ctx, dbgen.NextNodesToRemoveParams{Source: name, Place: stored.RemovalPlace, Most: nodesPerStep + 1})
	if err != nil {
		return false, fmt.Errorf("list the nodes of %s: %w", name, err)
	}
	ids := firstEntities(next)
	if err := keepForEnabling(ctx, queries, stored, ids); err != nil {
		return false, err
	}
	if len(next) <= nodesPerStep && len(ids) == len(next) {
		return false, e.endRemoval(ctx, tx, stored)
	}
	if err := deleteSome(ctx, tx, stored, ids); err != nil {
		return false, fmt.Errorf("delete nodes of %s: %w", name, err)
	}
	return true, queries.SaveRemovalPlace(ctx, dbgen.SaveRemovalPlaceParams{Name: name, Place: next[len(ids)-1].Entity})
}

// firstEntities returns the ids of as many whole entities as fill a step.
func firstEntities(nodes []dbgen.NextNodesToRemoveRow) (ids []string) {
	var weight int32
	for i, node := range nodes {
		if weight >= nodesPerStep && (node.Entity == "" || node.Entity != nodes[i-1].Entity) {
			break
		}
		ids, weight = append(ids, node.ID), weight+node.Weight
	}
	return ids
}

// keepForEnabling sets aside pushed nodes, which exist nowhere else. Pulled ones are synced afresh.
// A source with no nodes of its own feeds the catalogue, which keeps its values.
func keepForEnabling(ctx context.Context, queries *dbgen.Queries, stored storedSource, ids []string) error {
	switch {
	case stored.Removal == forgetting || len(ids) == 0:
		return nil
	case stored.Pulls:
		return queries.ResetSync(ctx, stored.Name)
	default:
		return queries.SetNodesAside(ctx, ids)
	}
}

func deleteSome(ctx context.Context, tx pgx.Tx, stored storedSource, ids []string) error {
	queries := dbgen.New(tx)
	if err := queries.DeleteRawDocumentsByID(ctx, ids); err != nil {
		return err
	}
	if err := queries.MarkPartial(ctx, dbgen.MarkPartialParams{ProfileID: model.ProfileID(stored.Name), Forgetting: stored.Removal == forgetting}); err != nil {
		return err
	}
	if _, err := store.Delete(ctx, tx, ids); err != nil {
		return err
	}
	return queries.DeleteOverriddenNodes(ctx, ids)
}

// endRemoval deletes the last nodes with the profile. What grows with the source goes before the numbering lock is taken.
func (e *Engine) endRemoval(ctx context.Context, tx pgx.Tx, stored storedSource) error {
	queries := dbgen.New(tx)
	steps := []func(context.Context, string) error{queries.DeleteSourceRawDocuments, queries.EndRemoval}
	if stored.Removal == forgetting {
		steps = append(steps, queries.DeleteSource)
		if e.config.Catalog != nil {
			steps = append(steps, func(ctx context.Context, name string) error { return e.config.Catalog.ForgetSource(ctx, tx, name) })
		}
	}
	for _, step := range append(steps, queries.DeleteSourceNodes, queries.DeleteSourceOverriddenNodes) {
		if err := step(ctx, stored.Name); err != nil {
			return fmt.Errorf("remove source %s: %w", stored.Name, err)
		}
	}
	configured := e.sources[stored.Name]
	if stored.Removal != forgetting || configured == nil || configured.puller == nil || configured.Disabled {
		return nil
	}
	unsynced := *configured
	unsynced.Paused = true
	return unsynced.enable(ctx, tx)
}

// restoreSome puts back one step of the nodes that were set aside. The source stays disabled until the last, so no push comes between.
func (m *managed) restoreSome(ctx context.Context, tx pgx.Tx) (more bool, err error) {
	queries := dbgen.New(tx)
	taken, err := queries.TakeWithdrawnNodes(ctx, dbgen.TakeWithdrawnNodesParams{Source: m.info.Name, Most: nodesPerStep})
	if err != nil || len(taken) == 0 {
		return false, err
	}
	if more, err = queries.HasWithdrawnNodes(ctx, m.info.Name); err != nil {
		return false, err
	}
	if more {
		// With the links in it, each step links its own nodes.
		profile, err := m.profile(storedSource{})
		if err != nil {
			return false, err
		}
		profile.Ready, profile.Partial = false, true
		if err := writeProfile(ctx, tx, profile); err != nil {
			return false, err
		}
	}
	rows := make([]store.Row, len(taken))
	for i, node := range taken {
		rows[i] = store.Row{ID: node.ID, Type: node.Type, Source: node.Source, Scope: node.Scope, Entity: node.Entity, Data: node.Data}
	}
	_, err = store.Upsert(ctx, tx, rows)
	return more, err
}
