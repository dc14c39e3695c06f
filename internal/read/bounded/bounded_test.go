package bounded_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/read/bounded"
)

func TestACacheKeepsValuesWithinItsLimit(t *testing.T) {
	t.Parallel()
	cache := bounded.New[int, string](1000)
	cache.Set(1, "one", 100)
	value, found := cache.Get(1)
	assert.True(t, found)
	assert.Equal(t, "one", value)

	for key := range 100 {
		cache.Set(key, "many", 100)
	}
	assert.Eventually(t, func() bool {
		kept := 0
		for key := range 100 {
			if _, found := cache.Get(key); found {
				kept++
			}
		}
		return kept > 0 && kept <= 10
	}, time.Minute, time.Millisecond)
}

func TestLargeTakersLeaveRoomForSmallOnes(t *testing.T) {
	t.Parallel()
	const large = 3 * bounded.Small
	budget := bounded.NewBudget(large+2*bounded.Small, 2*bounded.Small)
	require.True(t, budget.TryTake(large))
	assert.False(t, budget.TryTake(bounded.Small+1))
	assert.True(t, budget.TryTake(bounded.Small))

	left, leave := context.WithCancel(t.Context())
	leave()
	require.ErrorIs(t, budget.Take(left, large), context.Canceled)
	require.ErrorIs(t, budget.Take(t.Context(), large), bounded.ErrExhausted, "nobody gives anything back")

	taken := make(chan error)
	go func() { taken <- budget.Take(t.Context(), large) }()
	budget.Give(bounded.Small)
	budget.Give(large)
	require.NoError(t, <-taken)
}

func TestATableStaysWithinItsLimitAndKeepsWhatIsRead(t *testing.T) {
	t.Parallel()
	type value struct {
		hash uint64
		size int
	}
	const limit = 1 << 20
	table := bounded.NewTable(limit, func(v *value) int { return v.size })
	random := rand.New(rand.NewPCG(1, 2))
	hashes := make([]uint64, 20_000)
	latest := map[uint64]*value{}
	for i := range hashes {
		hashes[i] = random.Uint64()
	}
	favourite := &value{hash: random.Uint64(), size: 10}
	table.Set(favourite.hash, favourite)
	for range 60_000 {
		set := &value{hash: hashes[random.IntN(len(hashes))], size: 1 + random.IntN(300)}
		table.Set(set.hash, set)
		latest[set.hash] = set
		require.LessOrEqual(t, table.Bytes(), int64(limit))
		require.Same(t, favourite, table.Get(favourite.hash))
	}

	kept := 0
	for hash, want := range latest {
		if got := table.Get(hash); got != nil {
			require.Same(t, want, got)
			kept += got.size
		}
	}
	const slots = 8192 * 16
	assert.Equal(t, table.Bytes(), int64(kept+favourite.size+slots), "every value that is counted can be found")
	assert.Greater(t, table.Bytes(), int64(limit-300))

	table.Clear()
	assert.Nil(t, table.Get(favourite.hash))
}
