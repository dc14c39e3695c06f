package cache

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALoadOfSeveralPiecesShowsOneVersion(t *testing.T) {
	f := newFixture(t)
	const total = 2*loadPiece + 10
	f.exec(fmt.Sprintf(`INSERT INTO nodes (id, type, source, data)
		SELECT 'n' || n, 'T', 's', jsonb_build_object('n', n) FROM generate_series(0, %d) n`, total-1))
	ids, want := make([]string, total), make([]string, total)
	for n := range total {
		ids[n], want[n] = fmt.Sprint("n", n), fmt.Sprintf(`{"n": %d}`, n)
	}

	before := f.now()
	f.exec(fmt.Sprintf(`UPDATE nodes SET data = '{}' WHERE id = '%s'; DELETE FROM nodes WHERE id = 'n0'`, ids[loadPiece]))
	want[0], want[loadPiece] = "", "{}"
	assert.Equal(t, want, f.readAt(before, nodes(ids...)))
	assert.Equal(t, int64(1), f.Stats().Retries)
}
