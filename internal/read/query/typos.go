package query

import (
	"context"
	"slices"

	"github.com/udl-go/udl/internal/dbgen"
)

const maxGuesses = 50

// countMatches counts the selection's products for each tsquery, up to a limit.
func (s Selection) countMatches(ctx context.Context, db dbgen.DBTX, queries []string, atMost int32) ([]int32, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	if len(s.Context) > 0 {
		return s.countInContext(ctx, db, queries, atMost)
	}
	return dbgen.New(db).CountMatches(ctx, dbgen.CountMatchesParams{Queries: queries, NodeType: s.Type, Sources: s.Sources, Scopes: s.Scopes, AtMost: atMost})
}

// addTypos takes a word that matches no product for a typo. The others are not, or "shirt" would find every skirt.
// A number with one digit changed is another number.
func (r Reader) addTypos(ctx context.Context, db dbgen.DBTX, words []*word) error {
	var doubtful []*word
	var queries []string
	for _, w := range words {
		if !w.optional && inVocabulary(w.typed) {
			doubtful, queries = append(doubtful, w), append(queries, w.query())
		}
	}
	counts, err := r.countMatches(ctx, db, queries, 1)
	if err != nil {
		return err
	}
	for i, w := range doubtful {
		if counts[i] > 0 {
			continue
		}
		letters := []rune(w.typed)
		// The middle letter is in neither half, since a swap may move it.
		middle := len(letters) / 2
		similar, err := dbgen.New(db).SimilarWords(ctx, dbgen.SimilarWordsParams{
			Letters: int64(len(letters)), Beginning: string(letters[:middle]), Ending: string(letters[middle+1:]),
		})
		if err != nil {
			return err
		}
		similar = slices.DeleteFunc(similar, func(known string) bool { return !oneTypoApart(letters, []rune(known)) })
		w.addForms(similar[:min(len(similar), maxGuesses)]...)
	}
	return nil
}

// oneTypoApart reports whether a letter added, dropped or changed, or two neighbours swapped, turns a into b.
func oneTypoApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || max(len(a), len(b)) == 1
}
