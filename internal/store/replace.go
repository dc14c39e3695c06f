package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// Replaced tells what Replace changed.
type Replaced struct {
	Nodes    int
	Entities map[source.Key]bool
}

// replacement is what one call of Replace will write.
type replacement struct {
	entities []string
	rows     map[string]entityRow
	// before holds the nodes that the entities had.
	before map[string]dbgen.EntityNodesRow
	gone   []string
}

// Replace gives each entity exactly the nodes that it comes with, rewrites the
// nodes that want one of them, and drops on-demand nodes that lost their last referrer.
func (m *Mirror) Replace(ctx context.Context, entities []source.Entity) (Replaced, error) {
	var names []string
	seen, latest := map[source.Key]bool{}, map[string]entityRow{}
	for _, entity := range slices.Backward(entities) {
		if seen[entity.Key] {
			continue
		}
		seen[entity.Key] = true
		names = append(names, entity.Key.String())
		rows, err := m.rowsOf(entity)
		if err != nil {
			return Replaced{}, err
		}
		for _, row := range rows {
			if _, later := latest[row.ID]; !later {
				latest[row.ID] = row
			}
		}
	}
	return m.replace(ctx, names, latest)
}

func (m *Mirror) replace(ctx context.Context, entities []string, rows map[string]entityRow) (Replaced, error) {
	if len(entities) == 0 {
		return Replaced{}, nil
	}
	next, err := m.prepare(ctx, entities, rows)
	if err != nil {
		return Replaced{}, err
	}
	if m.resolver != nil {
		if err := m.saveRaw(ctx, next); err != nil {
			return Replaced{}, fmt.Errorf("save raw documents: %w", err)
		}
		if err := m.resolveAffected(ctx, next); err != nil {
			return Replaced{}, err
		}
	}
	changed, err := m.finish(ctx, next)
	if err != nil {
		return Replaced{}, err
	}

	result := Replaced{Nodes: len(changed), Entities: map[source.Key]bool{}}
	for _, id := range changed {
		if row, ok := next.rows[id]; ok {
			result.Entities[source.SplitKey(row.Entity)] = true
		} else if row, ok := next.before[id]; ok {
			result.Entities[source.SplitKey(row.Entity)] = true
		}
	}
	return result, nil
}

func (m *Mirror) prepare(ctx context.Context, entities []string, rows map[string]entityRow) (*replacement, error) {
	next := &replacement{entities: entities, rows: rows, before: map[string]dbgen.EntityNodesRow{}}
	stored, err := m.queries.EntityNodes(ctx, dbgen.EntityNodesParams{Source: m.name, Entities: next.entities})
	if err != nil {
		return nil, fmt.Errorf("read the entities' nodes: %w", err)
	}
	for _, row := range stored {
		next.before[row.ID] = row
		if _, stays := next.rows[row.ID]; !stays {
			next.gone = append(next.gone, row.ID)
		}
	}
	return next, nil
}

func (m *Mirror) saveRaw(ctx context.Context, next *replacement) error {
	// Never nil, which SQL would compare as NULL.
	raws := dbgen.UpsertRawDocumentsParams{Source: m.name, Ids: []string{}}
	for _, row := range next.rows {
		if row.wants == nil {
			continue
		}
		wants, err := json.Marshal(row.wants)
		if err != nil {
			return err
		}
		raws.Ids, raws.Types, raws.Scopes = append(raws.Ids, row.ID), append(raws.Types, row.Type), append(raws.Scopes, row.Scope)
		raws.Entities, raws.Documents, raws.Wants = append(raws.Entities, row.Entity), append(raws.Documents, row.Data), append(raws.Wants, wants)
	}
	err := m.queries.DeleteRawDocuments(ctx, dbgen.DeleteRawDocumentsParams{Source: m.name, Entities: next.entities, Kept: raws.Ids})
	if err != nil || len(raws.Ids) == 0 {
		return err
	}
	return m.queries.UpsertRawDocuments(ctx, raws)
}

// finish writes the resolved rows as the overrides leave them.
func (m *Mirror) finish(ctx context.Context, next *replacement) ([]string, error) {
	draft := &Draft{Source: m.name, SourceType: m.sourceType, Rows: make(map[string]Row, len(next.rows)), Gone: next.gone}
	for id, row := range next.rows {
		draft.Rows[id] = row.Row
	}
	write := func() ([]string, error) { return m.write(ctx, draft, next.before) }
	if m.overrides == nil || len(draft.Rows)+len(draft.Gone) == 0 {
		return write()
	}
	return m.overrides.Around(ctx, m.tx, draft, write)
}

// write returns the ids that changed. On-demand nodes go last, so that one
// that nothing refers to never reaches the log.
func (m *Mirror) write(ctx context.Context, draft *Draft, before map[string]dbgen.EntityNodesRow) ([]string, error) {
	var plain, onDemand []Row
	for _, id := range slices.Sorted(maps.Keys(draft.Rows)) {
		if row := draft.Rows[id]; slices.Contains(m.onDemand, row.Type) {
			onDemand = append(onDemand, row)
		} else {
			plain = append(plain, row)
		}
	}
	deleted, err := Delete(ctx, m.tx, draft.Gone)
	if err != nil {
		return nil, err
	}
	written, err := Upsert(ctx, m.tx, plain)
	if err != nil {
		return nil, err
	}
	demanded, err := m.writeOnDemand(ctx, onDemand, before, written)
	return slices.Concat(deleted, written, demanded), err
}

func (m *Mirror) writeOnDemand(ctx context.Context, rows []Row, before map[string]dbgen.EntityNodesRow, referrers []string) ([]string, error) {
	candidates := map[string]bool{}
	for _, row := range rows {
		candidates[row.ID] = true
	}
	for _, row := range before {
		for _, ref := range row.Refs {
			if parts, ok := model.SplitID(ref); ok && parts.Source == m.name && slices.Contains(m.onDemand, parts.Type) {
				candidates[ref] = true
			}
		}
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	asked := dbgen.UnreferencedParams{Ids: slices.Collect(maps.Keys(candidates)), Written: referrers, PostponedKind: PostponedKind}
	orphans, err := m.queries.Unreferenced(ctx, asked)
	if err != nil {
		return nil, fmt.Errorf("find unreferenced nodes: %w", err)
	}
	for _, id := range orphans {
		delete(candidates, id)
	}
	deleted, err := Delete(ctx, m.tx, orphans)
	if err != nil {
		return nil, err
	}
	written, err := Upsert(ctx, m.tx, slices.DeleteFunc(rows, func(row Row) bool { return !candidates[row.ID] }))
	return append(deleted, written...), err
}
