package store_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// resolveSome does one step of the postponed work, as the engine would, and reports whether there was any.
func resolveSome(t *testing.T, pool *pgxpool.Pool) bool {
	postponed := column[string](t, pool, `SELECT key FROM pending_keys ORDER BY key`)
	require.NoError(t, store.Write(t.Context(), pool, func(tx pgx.Tx) error {
		taken, err := store.NewMirror(tx, shelves{}).ResolveAgain(t.Context(), postponed)
		require.NoError(t, err)
		require.LessOrEqual(t, taken, 500)
		_, err = tx.Exec(t.Context(), `DELETE FROM pending_keys WHERE key = ANY($1)`, postponed[:taken])
		return err
	}))
	return len(postponed) > 0
}

func TestManyReferrersEndEqualWhateverHappensBetweenTheirSteps(t *testing.T) {
	t.Parallel()
	pool, random, upstream := newStore(t), rand.New(rand.NewPCG(1, 1)), map[int]item{}
	var all []source.Entity
	for n := items; n < 1200; n++ {
		upstream[n] = item{document: document{Related: []model.Ref{{ID: id("Item", 0)}, {ID: id("Item", 1+n%2)}}}}
		all = append(all, entities(t, n, upstream)...)
	}
	replace(t, pool, all...)

	for range 4 {
		for range 5 {
			n, referrer := random.IntN(3), items+random.IntN(1000)
			if _, exists := upstream[n]; exists {
				delete(upstream, n)
			} else {
				upstream[n] = randomItem(random)
			}
			upstream[referrer] = randomItem(random)
			replaced := replace(t, pool, append(entities(t, n, upstream), entities(t, referrer, upstream)...)...)
			assert.Less(t, replaced.Nodes, 520)
			if random.IntN(2) == 0 {
				resolveSome(t, pool)
			}
		}
		for more := true; more; {
			more = resolveSome(t, pool)
		}
		require.Equal(t, expected(upstream), stored(t, pool))
	}
}

func TestAnOnDemandNodeIsKeptForAPostponedReferrer(t *testing.T) {
	t.Parallel()
	pool := newStore(t)
	wanting := func(n, wanted int) source.Entity {
		data, err := json.Marshal(document{Related: []model.Ref{{ID: id("Picture", wanted)}}})
		require.NoError(t, err)
		return source.Entity{Key: itemKey(n), Nodes: []source.Node{{Type: "Item", Key: fmt.Sprint(n), Data: data, Wants: []string{id("Picture", wanted)}}}}
	}
	referrers := []source.Entity{wanting(999, 2)}
	for n := 100; n < 700; n++ {
		referrers = append(referrers, wanting(n, 1))
	}
	replace(t, pool, referrers...)

	replace(t, pool, picture(1), picture(2), picture(3))
	require.Empty(t, stored(t, pool)[id("Item", 999)].Related)
	resolveSome(t, pool)

	after := stored(t, pool)
	assert.Equal(t, []model.Ref{{ID: id("Picture", 2)}}, after[id("Item", 999)].Related)
	assert.Contains(t, after, id("Picture", 2))
	assert.NotContains(t, after, id("Picture", 3))
}
