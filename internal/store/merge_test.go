package store_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

const largeShop = 900

// largeUpstream has items that share pictures and want one another. Each edit gives an item other parts and another picture.
func largeUpstream(edit int) map[int]item {
	random, upstream := rand.New(rand.NewPCG(uint64(edit), 2)), map[int]item{}
	for n := range largeShop {
		made := item{document: document{Edit: edit}, picture: random.IntN(300), parts: 1 + edit%2}
		if random.IntN(5) == 0 {
			made.Related = []model.Ref{{ID: id("Item", random.IntN(largeShop))}}
		}
		if random.IntN(10) > 0 {
			upstream[n] = made
		}
	}
	return upstream
}

func exportOf(t testing.TB, upstream map[int]item) (export []source.Entity) {
	for n := range largeShop {
		export = append(export, entities(t, n, upstream)...)
	}
	return export
}

// lookUp replaces an item as a look-up during a full sync does.
func lookUp(t testing.TB, pool *pgxpool.Pool, found ...source.Entity) {
	replace(t, pool, found...)
	for _, entity := range found {
		exec(t, pool, `INSERT INTO looked_up VALUES ('shop', '`+entity.Key.String()+`') ON CONFLICT DO NOTHING`)
	}
}

func requireWhole(t testing.TB, pool *pgxpool.Pool) {
	require.Empty(t, column[string](t, pool, `SELECT ref FROM nodes, unnest(refs) ref EXCEPT SELECT id FROM nodes`), "references to what is not stored")
	require.Empty(t, column[string](t, pool, `SELECT id FROM nodes WHERE type = 'Picture' EXCEPT SELECT unnest(refs) FROM nodes`), "unused pictures")
	require.Empty(t, column[string](t, pool, `SELECT entity FROM nodes WHERE type <> 'Picture' GROUP BY entity
		HAVING count(*) IS DISTINCT FROM 2 + max((data ->> 'edit')::int) % 2`), "items with the parts of another version")
}

func TestALargeMergeCommitsWholeEntitiesAThousandNodesAtATime(t *testing.T) {
	t.Parallel()
	pool := newStore(t)
	for edit := 1; edit <= 2; edit++ {
		upstream, commits := largeUpstream(edit), 0
		queueMerge(t, pool, true, exportOf(t, upstream)...)
		before := version(t, pool)
		writeSlices(t, pool, func() {
			commits++
			requireWhole(t, pool)
			// Beside its own, a slice changes the nodes that want one of them and the pictures that they drop.
			after := version(t, pool)
			assert.Less(t, after.Seq-before.Seq, int64(1500))
			before = after
		})
		assert.Greater(t, commits, 2)
		require.Equal(t, expected(upstream), stored(t, pool))
	}
	assert.Empty(t, column[string](t, pool, `SELECT entity FROM merge_queue WHERE slice >= 0`))
}

func TestASmallDifferenceInALargeShopIsOneTransaction(t *testing.T) {
	t.Parallel()
	pool, upstream := newStore(t), largeUpstream(1)
	merge(t, pool, true, exportOf(t, upstream)...)
	for _, n := range slices.Sorted(maps.Keys(upstream)) {
		if n%10 == 0 {
			upstream[n] = item{document: document{Edit: 2}, parts: 1}
		}
	}
	const count = `SELECT count(*) FROM commits`
	before := column[int](t, pool, count)[0]
	merge(t, pool, true, exportOf(t, upstream)...)
	assert.Equal(t, expected(upstream), stored(t, pool))
	assert.Equal(t, before+1, column[int](t, pool, count)[0])
}

func TestLookUpsBetweenSlicesAreNeverUndone(t *testing.T) {
	t.Parallel()
	pool, random := newStore(t), rand.New(rand.NewPCG(1, 3))
	merge(t, pool, true, exportOf(t, largeUpstream(1))...)
	upstream := largeUpstream(2)
	queueMerge(t, pool, true, exportOf(t, upstream)...)
	writeSlices(t, pool, func() {
		requireWhole(t, pool)
		var found []source.Entity
		for _, n := range random.Perm(largeShop)[:20] {
			if upstream[n] = (item{document: document{Edit: 3}, picture: 1000 + n, parts: 2}); n%2 == 0 {
				delete(upstream, n)
			}
			found = append(found, entities(t, n, upstream)...)
		}
		lookUp(t, pool, found...)
	})
	assert.Equal(t, expected(upstream), stored(t, pool))
}

func TestAMergeDoesNotTakeBackANodeThatALookUpMoved(t *testing.T) {
	t.Parallel()
	pool := newStore(t)
	part := []source.Node{{Type: "Part", Key: "moving", Data: []byte(`{}`)}}
	queueMerge(t, pool, true, source.Entity{Key: itemKey(1), Nodes: part})
	lookUp(t, pool, source.Entity{Key: itemKey(2), Nodes: part})

	assert.Equal(t, []source.Key{itemKey(2)}, writeSlices(t, pool, func() {}).Unsettled)
	assert.Equal(t, []string{"item:2"}, column[string](t, pool, `SELECT entity FROM nodes`))
}

func TestAMergeRepairsAHandEditOfAResolvedDocument(t *testing.T) {
	t.Parallel()
	pool := newStore(t)
	upstream := map[int]item{1: {document: document{Related: []model.Ref{{ID: id("Item", 2)}}}}}
	merge(t, pool, true, entities(t, 1, upstream)...)
	exec(t, pool, `UPDATE nodes SET data = data || '{"edit":9}' WHERE type = 'Item'`)

	assert.Equal(t, 1, merge(t, pool, true, entities(t, 1, upstream)...).Changes)
	assert.Equal(t, expected(upstream), stored(t, pool))
}
