package query

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

// HitsStatement selects, for some products, the variant that met the filter or the text.
type HitsStatement struct{ Statement }

// Hits returns the statement for products that the search found. Among the variants that pass
// the filter, the one with most of the words wins, then one that can be bought, then the first.
func (s Search) Hits(ids []string) (HitsStatement, error) {
	b := s.builder()
	_, ofVariant := s.Filter.byLevel()
	score, met := "0", "true"
	if s.Text != nil {
		score = s.Text.rankVariant(&b)
	}
	if len(ofVariant) == 0 {
		met = "best.score > 0"
	}
	statement, err := b.finish(
		"SELECT t.id, best.id FROM product_index t CROSS JOIN LATERAL (SELECT v.id,", score, "AS score FROM variant_index v",
		"WHERE v.product = t.id AND", All(ofVariant...).write(&b), "ORDER BY score DESC, v.available DESC, v.position, v.id LIMIT 1) best",
		"WHERE t.id = ANY(", b.bind(ids, "text[]"), ") AND", met)
	return HitsStatement{statement}, err
}

// Run returns the variants' ids by their products'.
func (s HitsStatement) Run(ctx context.Context, db dbgen.DBTX) (map[string]string, error) {
	type hit struct{ Product, Variant string }
	hits, err := collect(ctx, db, s.Statement, pgx.RowToStructByPos[hit])
	variants := make(map[string]string, len(hits))
	for _, h := range hits {
		variants[h.Product] = h.Variant
	}
	return variants, err
}
