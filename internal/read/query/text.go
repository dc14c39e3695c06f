package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

const (
	maxTextLength = 500
	maxTextWords  = 50
	// The index holds no longer word, and Postgres refuses a much longer one.
	maxWordBytes = 200
	// A shorter word is one typo away from too many others.
	minTypoLength = 3
	maxGuesses    = 50
)

// Text is search text as words that a product must all have.
type Text struct {
	words []word
}

type word struct {
	typed string
	// prefix lets it match longer words too.
	prefix bool
	// guesses replace a word that no product has.
	guesses []string
}

// ReadText splits and folds text as the index does. A word that matches none
// of the selection's products is taken for a typo. The others are not, or
// "shirt" would find every skirt.
func ReadText(ctx context.Context, db dbgen.DBTX, selection Selection, text string) (*Text, error) {
	if utf8.RuneCountInString(text) > maxTextLength {
		return nil, InputError(fmt.Sprintf("the search text may have at most %d characters", maxTextLength))
	}
	q := dbgen.New(db)
	folded, err := q.SearchWords(ctx, model.CleanText(text))
	if err != nil {
		return nil, fmt.Errorf("split the search text: %w", err)
	}
	typed := strings.FieldsFunc(folded, func(r rune) bool { return r == ' ' })
	if len(typed) > maxTextWords {
		return nil, InputError(fmt.Sprintf("the search text may have at most %d words", maxTextWords))
	}
	if slices.ContainsFunc(typed, func(spelling string) bool { return len(spelling) > maxWordBytes }) {
		return &Text{}, nil
	}
	guesses, err := guessTypos(ctx, q, selection, typed)
	if err != nil {
		return nil, fmt.Errorf("look for typos: %w", err)
	}
	words := make([]word, len(typed))
	for i, spelling := range typed {
		// The t of "t shirt" is a whole word. A last letter may be the start of one.
		prefix := utf8.RuneCountInString(spelling) > 1 || i == len(typed)-1
		words[i] = word{typed: spelling, prefix: prefix, guesses: guesses[spelling]}
	}
	return &Text{words: words}, nil
}

func guessTypos(ctx context.Context, q *dbgen.Queries, selection Selection, typed []string) (map[string][]string, error) {
	guesses := make(map[string][]string)
	// A number or a code with one sign changed is another number or code.
	doubtful := slices.DeleteFunc(slices.Clone(typed), func(spelling string) bool {
		return utf8.RuneCountInString(spelling) < minTypoLength || strings.ContainsAny(spelling, "0123456789")
	})
	if len(doubtful) == 0 {
		return guesses, nil
	}
	unmatched, err := q.UnmatchedWords(ctx, dbgen.UnmatchedWordsParams{
		Words: doubtful, NodeType: selection.Type, Sources: selection.Sources, Scopes: selection.Scopes,
	})
	if err != nil {
		return nil, err
	}
	for _, spelling := range unmatched {
		letters := []rune(spelling)
		// The middle letter is in neither half, since a swap may move it.
		middle := len(letters) / 2
		similar, err := q.SimilarWords(ctx, dbgen.SimilarWordsParams{
			Letters: int64(len(letters)), Beginning: string(letters[:middle]), Ending: string(letters[middle+1:]),
		})
		if err != nil {
			return nil, err
		}
		similar = slices.DeleteFunc(similar, func(known string) bool { return !oneTypoApart(letters, []rune(known)) })
		guesses[spelling] = similar[:min(len(similar), maxGuesses)]
	}
	return guesses, nil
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

// match tests a row of searchable_products. Words hold no ASCII punctuation, so quoting them is enough.
func (t *Text) match(b *builder) string {
	if len(t.words) == 0 {
		return "false"
	}
	terms := make([]string, len(t.words))
	for i, w := range t.words {
		switch {
		case len(w.guesses) > 0:
			terms[i] = "('" + strings.Join(w.guesses, "' | '") + "')"
		case w.prefix:
			terms[i] = "'" + w.typed + "':*"
		default:
			terms[i] = "'" + w.typed + "'"
		}
	}
	// The subquery hides how common the words are. A scan would unpack every
	// product's words, which is slower than the index even when all of them match.
	return "t.words @@ (SELECT " + b.bind(strings.Join(terms, " & "), "tsquery") + ")"
}

// rank scores a word by where it is found: the title, the labels, or else the
// body. A whole word beats a beginning, and the words in order earn more.
func (t *Text) rank(b *builder) string {
	has := func(column string, fragments ...string) string {
		tests := make([]string, len(fragments))
		for i, fragment := range fragments {
			tests[i] = "t." + column + " LIKE " + b.bind("%"+fragment+"%", "text")
		}
		return "(" + strings.Join(tests, " OR ") + ")"
	}
	scores, phrase := []string{"0"}, " "
	for _, w := range t.words {
		phrase += w.typed + " "
		whole := []string{" " + w.typed + " "}
		for _, guess := range w.guesses {
			whole = append(whole, " "+guess+" ")
		}
		scores = append(scores, fmt.Sprintf("CASE WHEN %s THEN 10 WHEN %s THEN 7 WHEN %s THEN 4 WHEN %s THEN 3 ELSE 0 END",
			has("title_words", whole...), has("title_words", " "+w.typed), has("label_words", whole...), has("label_words", " "+w.typed)))
	}
	if len(t.words) > 1 {
		scores = append(scores, fmt.Sprintf("CASE WHEN %s THEN 10 WHEN %s THEN 8 ELSE 0 END",
			has("title_words", phrase), has("label_words", phrase)))
	}
	return "(" + strings.Join(scores, " + ") + ")"
}
