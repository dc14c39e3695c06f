package push_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// It is not parallel, since it counts the allocations of the whole process.
func TestABodyOfRubbishIsRefusedAtItsFirstValue(t *testing.T) {
	p := start(t)
	for _, body := range []string{strings.Repeat("1 ", 5<<20), "[" + strings.Repeat("1,", 5<<20) + "1]"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.ErrorContains(t, p.send(body), "index 0: it must be an object")
		runtime.ReadMemStats(&after)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(3*len(body)))
	}
}

func TestNestedReferencesAroundALargeValueAreStored(t *testing.T) {
	t.Parallel()
	p := start(t)
	data := strings.Repeat(`{"_ref":"a","inner":`, 90) + `"` + strings.Repeat("x", 3<<20) + `"` + strings.Repeat("}", 90)
	require.NoError(t, p.send(upsert("1", data)))
	require.Equal(t, []string{"90"}, p.Texts(`SELECT cardinality(refs)::text FROM nodes WHERE type = 'Review'`))
}
