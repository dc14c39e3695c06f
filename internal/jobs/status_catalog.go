package jobs

import (
	"context"
	"fmt"

	"github.com/udl-go/udl/internal/dbgen"
)

// addCatalogCounts credits each source with the catalogue's nodes that it has a part in.
func addCatalogCounts(ctx context.Context, queries *dbgen.Queries, byName map[string]*SourceStatus) error {
	counts, err := queries.CatalogCounts(ctx)
	if err != nil {
		return fmt.Errorf("count the catalogue's nodes: %w", err)
	}
	for _, count := range counts {
		status, ok := byName[count.Source]
		if !ok {
			continue
		}
		if count.Nodes > 0 {
			status.Nodes[count.Type] = count.Nodes
		}
		status.UnmatchedOverrides += count.UnmatchedOverrides
	}
	return nil
}
