package message_test

import (
	"context"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
)

// repeated is an endless body that calls each before every read.
type repeated struct {
	filler byte
	each   func()
}

func (r repeated) Read(buffer []byte) (int, error) {
	r.each()
	for i := range buffer {
		buffer[i] = r.filler
	}
	return len(buffer), nil
}

// It is not parallel, since it counts the allocations of the whole process.
func TestBlankLinesAreNotKept(t *testing.T) {
	const blanks = 4 << 20
	body := io.MultiReader(strings.NewReader("{}"), io.LimitReader(repeated{'\n', func() {}}, blanks), strings.NewReader("oops"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var last error
	for _, err := range message.Split(t.Context(), body) {
		last = err
	}
	runtime.ReadMemStats(&after)
	require.ErrorContains(t, last, "index 1, on or after line 4194305")
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(blanks/10))
}

func TestReadingStopsWhenTheSenderHasLeft(t *testing.T) {
	t.Parallel()
	ctx, leave := context.WithCancel(t.Context())
	var last error
	for _, err := range message.Split(ctx, repeated{' ', leave}) {
		last = err
	}
	require.ErrorIs(t, last, context.Canceled)
}

func TestAMessageOverTheLimitIsNotKeptAndStopsNoOther(t *testing.T) {
	t.Parallel()
	var sizes []int
	for raw, err := range message.Split(t.Context(), strings.NewReader(`{"name":"`+strings.Repeat("x", 9<<20)+`\"}"} {}`)) {
		require.NoError(t, err)
		sizes = append(sizes, len(raw))
	}
	require.Equal(t, []int{8<<20 + 1, 2}, sizes)
}
