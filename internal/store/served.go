package store

import (
	"context"
	"fmt"

	"github.com/udl-go/udl/internal/dbgen"
)

// CatalogProducts implements source.Served.
func (m *Mirror) CatalogProducts(ctx context.Context, storeView string, skus, ids []string) (map[string][]byte, error) {
	rows, err := m.queries.CatalogProductsToCompare(ctx, dbgen.CatalogProductsToCompareParams{StoreView: storeView, Skus: skus, Ids: ids})
	if err != nil {
		return nil, fmt.Errorf("read the catalogue's products: %w", err)
	}
	documents := make(map[string][]byte, len(rows))
	for _, row := range rows {
		documents[row.ID] = row.Data
	}
	return documents, nil
}
