package bounded_test

import (
	"context"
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
