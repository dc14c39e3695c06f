package feed

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/store"
)

func TestCursorSurvivesItsTextForm(t *testing.T) {
	t.Parallel()
	seen := store.Version{Seq: 1 << 55, At: time.UnixMicro(1798718400123456)}
	for _, cursor := range []Cursor{At(seen), {Seq: 7, Seen: seen}, {Seq: 7, Seen: seen, Floor: 90}, {Seen: seen, Floor: seen.Seq}} {
		parsed, err := ParseCursor(cursor.String())
		require.NoError(t, err)
		assert.Equal(t, cursor, parsed)
	}
}

func TestImpossibleCursorsAreRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "5", "5.5", "6.5.1", "1.5.1.6", "3.5.1.2", "-1.5.1", "1.5.1.2.3", "1.5.A", "01.5.1", "1.5.zzzzzzzzzzzz"} {
		_, err := ParseCursor(text)
		assert.ErrorIs(t, err, ErrBadCursor, text)
	}
}

func FuzzParseCursor(f *testing.F) {
	for _, seed := range []string{"0.0.0", "a.z.hpl3v0ybk0", "1.9.hpl3v0ybk0.5", "+1.2.3", "1y2p0ij32e8e8.1.1", "\x00.é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cursor, err := ParseCursor(text)
		if err != nil {
			require.ErrorIs(t, err, ErrBadCursor)
			return
		}
		require.Equal(t, text, cursor.String())
		require.Equal(t, text, url.QueryEscape(text))
		require.GreaterOrEqual(t, cursor.Seq, int64(0))
		require.LessOrEqual(t, cursor.deletionsAfter(), cursor.Seen.Seq)
		require.LessOrEqual(t, cursor.Seen.At.UTC().Year(), 9999)
	})
}

func TestSinceIsReadAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	want := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-03-01", "2026-03-01T00:00:00Z", "2026-03-01t00:00:00.000z", "2026-03-01T02:00:00 02:00",
		"2026-03-01 00:00:00+00", "2026-03-01T01:00:00+0100", "2026-03-01T00:00Z", "20260301T000000Z",
	} {
		got, err := ParseSince(text)
		require.NoError(t, err, text)
		assert.True(t, want.Equal(got), text)
	}
	for _, text := range []string{"yesterday", "2026-03-01T00:00:00", "01/03/2026", "1772323200"} {
		_, err := ParseSince(text)
		assert.ErrorIs(t, err, ErrBadSince, text)
	}
}
