package jobs

import (
	"context"
	"fmt"
	"slices"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// addCatalogCounts credits each source with the catalogue's nodes that it has a part in, and adds the catalogue's warnings.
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
	warnings, err := catalog.Warnings(ctx, queries)
	if err != nil {
		return err
	}
	reaches, err := catalog.Reaches(ctx, queries)
	if err != nil {
		return err
	}
	for name, status := range byName {
		reach := reaches[name]
		status.Warnings = append(status.Warnings, slices.Concat(warnings[name], reach.Warnings)...)
		status.Target = reach.Target
		status.UnmatchedOverrides += reach.Unmatched
		if reach.ShopProducts > 0 && reach.Target != "" {
			status.Nodes[model.ShopifyProduct] = reach.ShopProducts
		}
	}
	return nil
}
