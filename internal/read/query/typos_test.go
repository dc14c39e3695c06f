package query

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// typosOf lists every spelling one edit away, over the letters a, b and c.
func typosOf(word string) map[string]bool {
	typos := make(map[string]bool)
	for i := range len(word) + 1 {
		before, after := word[:i], word[i:]
		for _, letter := range []string{"", "a", "b", "c"} {
			typos[before+letter+after] = true
			if len(after) > 0 {
				typos[before+letter+after[1:]] = true
			}
		}
		if len(after) > 1 {
			typos[before+after[1:2]+after[:1]+after[2:]] = true
		}
	}
	delete(typos, word)
	return typos
}

func TestOneTypoApart(t *testing.T) {
	t.Parallel()
	words := rapid.StringMatching(`[abc]{0,5}`)
	rapid.Check(t, func(t *rapid.T) {
		word, other := words.Draw(t, "word"), words.Draw(t, "other")
		typos := typosOf(word)
		require.Equal(t, typos[other], oneTypoApart([]rune(word), []rune(other)))
		for typo := range typos {
			require.True(t, oneTypoApart([]rune(word), []rune(typo)), typo)
		}
	})
}
