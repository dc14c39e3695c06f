package store

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
)

const indexStaged = `CREATE INDEX ON staged_nodes (id);
	CREATE INDEX ON staged_nodes (id) WHERE wants IS NOT NULL;
	ANALYZE staged_nodes (id, type, entity, version, wants), staged_entities`

// This is the last of the staging tables. Statistics of nodes need the usual sample.
const analyzeDifference = `ANALYZE staged_nodes (id), staged_deletions; SET LOCAL default_statistics_target TO DEFAULT`

// Merged tells what Merge did.
type Merged struct {
	Changes int64
	// Unsettled entities were left as they were, and need a look-up.
	Unsettled []source.Key
	// LockedAt is when it took the numbering lock.
	LockedAt time.Time
}

// Prepare does the part of the merge that needs no lock.
func (s *Staging) Prepare(ctx context.Context) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	if _, err := s.tx.Exec(ctx, indexStaged); err != nil {
		return fmt.Errorf("index staged nodes: %w", err)
	}
	if err := s.queries.DropSupersededStaged(ctx); err != nil {
		return fmt.Errorf("drop repeated entities: %w", err)
	}
	return nil
}

// Merge makes the source's nodes equal to what was Put, after Prepare and
// under the source's lock. Entities that were not Put stay if keepMissing is set.
func (s *Staging) Merge(ctx context.Context, keepMissing bool) (Merged, error) {
	if err := s.completeStaged(ctx, keepMissing); err != nil {
		return Merged{}, fmt.Errorf("work out the merge: %w", err)
	}
	unsettled, err := s.queries.UnsettledEntities(ctx, s.name)
	if err != nil {
		return Merged{}, fmt.Errorf("list unsettled entities: %w", err)
	}
	merged := Merged{Unsettled: append(splitKeys(unsettled), s.unstorable...)}

	if err := s.queries.StageDeletions(ctx, s.name); err != nil {
		return Merged{}, fmt.Errorf("find deleted nodes: %w", err)
	}
	if err := s.queries.DropUnchangedStaged(ctx); err != nil {
		return Merged{}, fmt.Errorf("find changed nodes: %w", err)
	}
	if _, err := s.tx.Exec(ctx, analyzeDifference); err != nil {
		return Merged{}, fmt.Errorf("analyze the difference: %w", err)
	}

	if err := Lock(ctx, s.tx, func(q *dbgen.Queries) error { return q.LockNumbering(ctx) }); err != nil {
		return Merged{}, fmt.Errorf("take the numbering lock: %w", err)
	}
	merged.LockedAt = time.Now()
	if merged.Changes, err = s.writeDifference(ctx); err != nil {
		return Merged{}, fmt.Errorf("merge: %w", err)
	}
	return merged, nil
}

// completeStaged turns the export into the whole state that the source should have.
func (s *Staging) completeStaged(ctx context.Context, keepMissing bool) error {
	if err := s.queries.DropLookedUpStaged(ctx, s.name); err != nil {
		return err
	}
	if err := s.queries.StageKeptNodes(ctx, dbgen.StageKeptNodesParams{Source: s.name, KeepMissing: keepMissing}); err != nil {
		return err
	}
	if err := s.queries.DropMovedStaged(ctx); err != nil {
		return err
	}
	if err := s.queries.SweepRawDocuments(ctx, s.name); err != nil {
		return err
	}
	if err := s.queries.MergeRawDocuments(ctx, s.name); err != nil {
		return err
	}
	if err := s.resolveStaged(ctx); err != nil {
		return err
	}
	if len(s.onDemand) == 0 {
		return nil
	}
	return s.queries.DropUnreferencedStaged(ctx, dbgen.DropUnreferencedStagedParams{Source: s.name, OnDemand: s.onDemand})
}

func (s *Staging) resolveStaged(ctx context.Context) error {
	for after := ""; ; {
		page, err := s.queries.StagedWanting(ctx, after)
		if err != nil || len(page) == 0 {
			return err
		}
		rows := make([]entityRow, len(page))
		for i, staged := range page {
			rows[i] = entityRow{Row: Row{ID: staged.ID, Type: staged.Type, Data: staged.Data}, wants: staged.Wants}
			after = staged.ID
		}
		if err := s.resolvePage(ctx, rows); err != nil {
			return err
		}
	}
}

func (s *Staging) resolvePage(ctx context.Context, rows []entityRow) error {
	staged, err := s.queries.StagedPresence(ctx, wantedBy(rows))
	if err != nil {
		return err
	}
	known := make(map[string]source.Presence, len(staged))
	for _, node := range staged {
		known[node.ID] = source.Presence{Listed: node.Listed}
	}
	var resolved dbgen.SetStagedDocumentsParams
	for _, row := range rows {
		document, err := s.resolve(row, known)
		if err != nil {
			return err
		}
		resolved.Ids = append(resolved.Ids, row.ID)
		resolved.Documents = append(resolved.Documents, document)
	}
	return s.queries.SetStagedDocuments(ctx, resolved)
}

func (s *Staging) writeDifference(ctx context.Context) (int64, error) {
	deleted, err := s.queries.MergeDeletions(ctx)
	if err != nil {
		return 0, err
	}
	updated, err := s.queries.MergeUpdates(ctx)
	if err != nil {
		return 0, err
	}
	inserted, err := s.queries.MergeInserts(ctx, s.name)
	if err != nil {
		return 0, err
	}
	return deleted + updated + inserted, s.queries.AnalyzeChanged(ctx)
}
