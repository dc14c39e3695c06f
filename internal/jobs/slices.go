package jobs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// replace writes the entities of a look-up or a push. Of a large one, tx writes only the last slice, and the others
// commit beside it while it holds the source's lock. Should tx fail, its keys are still pending or its sender tries again.
func (e *Engine) replace(ctx context.Context, tx pgx.Tx, src *managed, changes source.Changes) (total store.Replaced, err error) {
	parts, err := src.slicesOf(ctx, tx, changes.Entities)
	if err != nil {
		return total, err
	}
	total.Entities = map[source.Key]bool{}
	for i, part := range parts {
		var replaced store.Replaced
		if i < len(parts)-1 {
			replaced, err = e.commitSlice(ctx, tx, src, part, changes.State)
		} else {
			replaced, err = e.writeEntities(ctx, tx, src, part)
		}
		if err != nil {
			return total, err
		}
		total.Nodes += replaced.Nodes
		maps.Copy(total.Entities, replaced.Entities)
	}
	return total, nil
}

func (e *Engine) writeEntities(ctx context.Context, tx pgx.Tx, src *managed, entities []source.Entity) (store.Replaced, error) {
	lookedUp := dbgen.RecordLookedUpParams{Name: src.info.Name}
	for _, entity := range entities {
		lookedUp.Entities = append(lookedUp.Entities, entity.Key.String())
	}
	if err := dbgen.New(tx).RecordLookedUp(ctx, lookedUp); err != nil {
		return store.Replaced{}, fmt.Errorf("protect the entities from a running export: %w", err)
	}
	return store.NewMirror(tx, src.Source.Source).Under(e.config.Catalog).Replace(ctx, entities)
}

// commitSlice takes along what the source remembers of each entity, such as the time of its latest push.
func (e *Engine) commitSlice(
	ctx context.Context, holder pgx.Tx, src *managed, entities []source.Entity, state map[string]string,
) (replaced store.Replaced, err error) {
	cause, err := dbgen.New(holder).CurrentCause(ctx)
	if err != nil {
		return replaced, err
	}
	remembered := map[string]string{}
	for _, entity := range entities {
		name := src.info.EntityStatePrefix + entity.Key.String()
		if value, saved := state[name]; saved && src.info.EntityStatePrefix != "" {
			remembered[name] = value
			// The holder would write it again under the numbering lock.
			delete(state, name)
		}
	}
	err = store.Write(ctx, e.config.Pool, func(tx pgx.Tx) error {
		if err := store.Cause(cause).Set(ctx, tx); err != nil {
			return err
		}
		if err := store.NewMirror(tx, src.Source.Source).SaveState(ctx, remembered); err != nil {
			return err
		}
		if replaced, err = e.writeEntities(ctx, tx, src, entities); err != nil {
			return err
		}
		// If the holder's session has ended, the source's lock has gone with it, and a newer state may be stored.
		_, err := src.current(ctx, holder)
		return err
	})
	return replaced, err
}

// slicesOf cuts entities into slices of about nodesPerStep, weighed as in a merge. An on-demand node
// is stored only beside a referrer, so those go with every slice.
func (m *managed) slicesOf(ctx context.Context, tx pgx.Tx, entities []source.Entity) ([][]source.Entity, error) {
	if len(entities) == 0 {
		return nil, nil
	}
	entities = lastOfEach(entities)
	stored, err := m.sizesOfAbsent(ctx, tx, entities)
	if err != nil {
		return nil, err
	}
	parts, weight := [][]source.Entity{nil}, 0
	var onDemand []source.Entity
	for _, entity := range entities {
		if len(entity.Nodes) > 0 && slices.Contains(m.info.OnDemandTypes, entity.Nodes[0].Type) {
			onDemand = append(onDemand, entity)
			continue
		}
		if weight >= nodesPerStep {
			parts, weight = append(parts, nil), 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], entity)
		weight += stored[entity.Key.String()]
		for _, node := range entity.Nodes {
			weight += 1 + len(node.Data)/4096 + len(node.Wants)/20
		}
	}
	for i := range parts {
		parts[i] = append(parts[i], onDemand...)
	}
	return parts, nil
}

// lastOfEach keeps the later of two answers for one entity.
func lastOfEach(entities []source.Entity) (kept []source.Entity) {
	seen := make(map[source.Key]bool, len(entities))
	for _, entity := range slices.Backward(entities) {
		if !seen[entity.Key] {
			seen[entity.Key], kept = true, append(kept, entity)
		}
	}
	slices.Reverse(kept)
	return kept
}

// sizesOfAbsent counts the stored nodes of the entities that are to go.
func (m *managed) sizesOfAbsent(ctx context.Context, tx pgx.Tx, entities []source.Entity) (map[string]int, error) {
	absent, sizes := dbgen.EntitySizesParams{Source: m.info.Name}, map[string]int{}
	for _, entity := range entities {
		if len(entity.Nodes) == 0 {
			absent.Entities = append(absent.Entities, entity.Key.String())
		}
	}
	if len(absent.Entities) <= 1 {
		return sizes, nil
	}
	rows, err := dbgen.New(tx).EntitySizes(ctx, absent)
	if err != nil {
		return nil, fmt.Errorf("count the nodes to delete: %w", err)
	}
	for _, row := range rows {
		sizes[row.Entity] = int(row.Nodes)
	}
	return sizes, nil
}
