package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
)

// sliceNodes is about how many nodes one transaction of a merge writes, which bounds its hold on the numbering lock.
// An entity is never split, so one with more nodes makes a larger slice.
const sliceNodes = 1000

// Merge is a queued merge. Each slice leaves the mirror as a look-up of its entities would.
type Merge struct {
	mirror          *Mirror
	Slices, Written int32
	// Coverage belongs with the last slice.
	Coverage source.Coverage
}

// MergeOptions describes the full sync that a merge ends.
type MergeOptions struct {
	RunStartedAt time.Time
	// KeepMissing keeps the stored entities that were not Put, and reports them as unsettled.
	KeepMissing bool
	Coverage    source.Coverage
}

// QueueMerge queues the entities that differ from what was Put. It writes no node and needs no lock.
// It returns the entities that cannot be stored, for a look-up that will show why.
func (s *Staging) QueueMerge(ctx context.Context, options MergeOptions) (unstorable []source.Key, err error) {
	if err := s.DropMerge(ctx); err != nil {
		return nil, err
	}
	if err := s.findDifferences(ctx); err != nil {
		return nil, fmt.Errorf("find the entities that differ: %w", err)
	}
	if err := s.queue(ctx, options); err != nil {
		return nil, fmt.Errorf("queue the merge: %w", err)
	}
	return s.unstorable, nil
}

func (s *Staging) findDifferences(ctx context.Context) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	if _, err := s.tx.Exec(ctx, "ANALYZE staged_nodes (id, type, entity, version), staged_entities"); err != nil {
		return err
	}
	if err := s.queries.DropSupersededStaged(ctx); err != nil {
		return err
	}
	if err := s.queries.DropMovedStaged(ctx); err != nil {
		return err
	}
	if err := s.queries.StageDifferences(ctx, s.name); err != nil {
		return err
	}
	if _, err := s.tx.Exec(ctx, "ANALYZE staged_differences"); err != nil || s.resolver == nil {
		return err
	}
	return s.findMisresolved(ctx)
}

// findMisresolved finds the nodes whose raw document is unchanged, but no longer resolves to what is stored, as after a hand edit.
func (s *Staging) findMisresolved(ctx context.Context) error {
	for after := ""; ; {
		page, err := s.queries.UnchangedRawDocuments(ctx, dbgen.UnchangedRawDocumentsParams{Source: s.name, After: after})
		if err != nil || len(page) == 0 {
			return err
		}
		rows := make([]entityRow, len(page))
		for i, raw := range page {
			rows[i] = entityRow{Row: Row{ID: raw.ID, Type: raw.Type, Data: raw.Data}, wants: raw.Wants}
			after = raw.ID
		}
		if err := s.compareResolved(ctx, rows); err != nil {
			return err
		}
	}
}

func (s *Staging) compareResolved(ctx context.Context, rows []entityRow) error {
	stored, err := s.queries.NodePresence(ctx, wantedBy(rows))
	if err != nil {
		return err
	}
	known := make(map[string]source.Presence, len(stored))
	for _, node := range stored {
		known[node.ID] = source.Presence{Listed: node.Listed}
	}
	var resolved dbgen.StageMisresolvedParams
	for _, row := range rows {
		document, err := s.resolve(row, known)
		if err != nil {
			return err
		}
		resolved.Ids = append(resolved.Ids, row.ID)
		resolved.Documents = append(resolved.Documents, document)
	}
	return s.queries.StageMisresolved(ctx, resolved)
}

func (s *Staging) queue(ctx context.Context, options MergeOptions) (err error) {
	if options.KeepMissing {
		if err := s.queries.QueueUnmentioned(ctx, s.name); err != nil {
			return err
		}
	}
	if err := s.queries.StageDemands(ctx); err != nil {
		return err
	}
	merge := dbgen.BeginMergeParams{Source: s.name, RunStartedAt: options.RunStartedAt}
	if merge.Coverage, err = json.Marshal(options.Coverage); err != nil {
		return err
	}
	if _, err := s.tx.Exec(ctx, "ANALYZE staged_differences, staged_demands"); err != nil {
		return err
	}
	if merge.Slices, err = s.queries.StageSlices(ctx, dbgen.StageSlicesParams{Source: s.name, SliceNodes: sliceNodes}); err != nil {
		return err
	}
	if _, err := s.tx.Exec(ctx, "ANALYZE staged_slices"); err != nil {
		return err
	}
	if err := s.queries.QueueSlices(ctx, s.name); err != nil {
		return err
	}
	return s.queries.BeginMerge(ctx, merge)
}

// QueuedMerge returns the merge of the source's running full sync, if it has come that far.
func (m *Mirror) QueuedMerge(ctx context.Context) (merge Merge, queued bool, err error) {
	row, err := m.queries.GetMerge(ctx, m.name)
	if errors.Is(err, pgx.ErrNoRows) {
		return Merge{}, false, nil
	}
	merge = Merge{mirror: m, Slices: row.Slices, Written: row.Written}
	if err == nil {
		err = json.Unmarshal(row.Coverage, &merge.Coverage)
	}
	if err != nil {
		return Merge{}, false, fmt.Errorf("read the queued merge: %w", err)
	}
	return merge, true, nil
}

// DropMerge removes the source's merge with whatever is still queued.
func (m *Mirror) DropMerge(ctx context.Context) error {
	if err := m.queries.DropMerge(ctx, m.name); err != nil {
		return fmt.Errorf("drop the queued merge: %w", err)
	}
	return nil
}

// WriteSlice writes the next slice, under the source's lock, and returns how many nodes changed.
func (m *Merge) WriteSlice(ctx context.Context) (int, error) {
	// A plan that was kept from when the tables were small is ruinous once they have grown.
	if _, err := m.mirror.tx.Exec(ctx, "SET LOCAL plan_cache_mode = force_custom_plan"); err != nil {
		return 0, err
	}
	queued, err := m.mirror.queries.TakeSlice(ctx, dbgen.TakeSliceParams{Source: m.mirror.name, Slice: m.Written})
	if err != nil {
		return 0, fmt.Errorf("read a slice of the merge: %w", err)
	}
	m.Written++
	entities, rows := map[string]bool{}, make(map[string]entityRow, len(queued))
	for _, node := range queued {
		entities[node.Entity] = true
		if node.ID != nil && !node.Moved {
			row := Row{ID: *node.ID, Type: *node.Type, Source: m.mirror.name, Scope: *node.Scope, Entity: node.Entity, Data: []byte(*node.Data)}
			rows[row.ID] = entityRow{Row: row, wants: node.Wants}
		}
	}
	replaced, err := m.mirror.replace(ctx, slices.Collect(maps.Keys(entities)), rows)
	return replaced.Nodes, err
}

// Unsettled returns, after the last slice, the entities that the merge left as they were. They need a look-up.
func (m *Merge) Unsettled(ctx context.Context) ([]source.Key, error) {
	entities, err := m.mirror.queries.UnsettledEntities(ctx, m.mirror.name)
	if err != nil {
		return nil, fmt.Errorf("list unsettled entities: %w", err)
	}
	return splitKeys(entities), nil
}
