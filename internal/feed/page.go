package feed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
)

// Page is a run of changes in the order of their numbers.
type Page struct {
	Changes []*Change
	// Next is past the changes, and past those of other types.
	Next Cursor
	// More is false once Next is the newest version.
	More bool
}

func (s *Snapshot) page(ctx context.Context, from Cursor, types []string, limit int) (Page, error) {
	if from.Seq == s.Version.Seq {
		return Page{Next: At(s.Version)}, nil
	}
	// One row beyond the limit shows whether there are more.
	changes, err := s.nodes(ctx, from.Seq, types, limit+1)
	if err != nil {
		return Page{}, err
	}
	through := s.Version.Seq
	if len(changes) > limit {
		through = changes[limit].Cursor.Seq
	}
	deletions, err := s.deletions(ctx, from.deletionsAfter(), through, types, limit+1)
	if err != nil {
		return Page{}, err
	}
	changes = append(changes, deletions...)
	slices.SortFunc(changes, func(a, b *Change) int { return cmp.Compare(a.Cursor.Seq, b.Cursor.Seq) })

	page := Page{Changes: changes[:min(limit, len(changes))], Next: At(s.Version), More: len(changes) > limit}
	for _, change := range page.Changes {
		change.Cursor = from.advance(change.Cursor.Seq, s.Version)
	}
	if page.More {
		page.Next = page.Changes[limit-1].Cursor
	}
	return page, nil
}

func (s *Snapshot) nodes(ctx context.Context, after int64, types []string, limit int) ([]*Change, error) {
	rows, err := s.Queries.FeedNodes(ctx, dbgen.FeedNodesParams{After: after, Types: types, RowLimit: int64(limit)})
	if err != nil {
		return nil, fmt.Errorf("read changed nodes: %w", err)
	}
	changes := make([]*Change, len(rows))
	for i, row := range rows {
		node, err := encodeNode(row)
		if err != nil {
			return nil, fmt.Errorf("encode node %s: %w", row.ID, err)
		}
		changes[i] = &Change{
			NodeID: row.ID, NodeType: row.Type, At: row.UpdatedAt, Cursor: Cursor{Seq: row.Seq},
			Node: node, createdSeq: row.CreatedSeq,
		}
	}
	return changes, nil
}

func (s *Snapshot) deletions(ctx context.Context, after, through int64, types []string, limit int) ([]*Change, error) {
	rows, err := s.Queries.FeedDeletions(ctx, dbgen.FeedDeletionsParams{
		After: after, Through: through, Types: types, RowLimit: int64(limit),
	})
	if err != nil {
		return nil, fmt.Errorf("read deletions: %w", err)
	}
	changes := make([]*Change, len(rows))
	for i, row := range rows {
		changes[i] = &Change{NodeID: row.NodeID, NodeType: row.NodeType, At: row.DeletedAt, Cursor: Cursor{Seq: row.Seq}}
	}
	return changes, nil
}
