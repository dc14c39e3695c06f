package feed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
)

// bytesPerChange ends a page of large documents early, so that its memory does not grow with their size.
const bytesPerChange = 4 << 10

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
	changes, through, err := s.nodes(ctx, from.Seq, types, limit)
	if err != nil {
		return Page{}, err
	}
	// One beyond the limit shows whether there are more.
	deletions, err := s.deletions(ctx, from.deletionsAfter(), through, types, limit+1)
	if err != nil {
		return Page{}, err
	}
	changes = append(changes, deletions...)
	slices.SortFunc(changes, func(a, b *Change) int { return cmp.Compare(a.Cursor.Seq, b.Cursor.Seq) })

	page := Page{Changes: changes[:min(limit, len(changes))], Next: At(s.Version)}
	page.More = len(changes) > limit || through < s.Version.Seq
	for _, change := range page.Changes {
		change.Cursor = from.advance(change.Cursor.Seq, s.Version)
	}
	if page.More {
		page.Next = page.Changes[len(page.Changes)-1].Cursor
	}
	return page, nil
}

// nodes returns every changed node up to the number through, which is the version unless one was left out.
func (s *Snapshot) nodes(ctx context.Context, after int64, types []string, limit int) (changes []*Change, through int64, err error) {
	rows, err := s.Queries.FeedNodes(ctx, dbgen.FeedNodesParams{
		After: after, Types: types, RowLimit: int64(limit) + 1, ByteLimit: int64(max(limit, replayPage)) * bytesPerChange,
	})
	if err != nil {
		return nil, 0, fmt.Errorf("read changed nodes: %w", err)
	}
	for _, row := range rows {
		if len(changes) == limit || row.Data == nil {
			return changes, row.Seq - 1, nil
		}
		node, err := encodeNode(row)
		if err != nil {
			return nil, 0, fmt.Errorf("encode node %s: %w", row.ID, err)
		}
		changes = append(changes, &Change{
			NodeID: row.ID, NodeType: row.Type, At: row.UpdatedAt, Cursor: Cursor{Seq: row.Seq},
			Node: node, createdSeq: row.CreatedSeq,
		})
	}
	return changes, s.Version.Seq, nil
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
