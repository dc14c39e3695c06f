package bounded_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/read/bounded"
)

func TestACacheKeepsValuesWithinItsLimit(t *testing.T) {
	t.Parallel()
	cache := bounded.New[int, string](1000)
	cache.Set(1, "one", 100)
	value, found := cache.Get(1)
	assert.True(t, found)
	assert.Equal(t, "one", value)

	cache.Clear()
	_, found = cache.Get(1)
	assert.False(t, found)

	for key := range 100 {
		cache.Set(key, "many", 100)
	}
	assert.Eventually(t, func() bool { return cache.Bytes() > 0 && cache.Bytes() <= 1000 }, time.Minute, time.Millisecond)
}
