package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

const (
	maxTextLength = 500
	maxTextWords  = 50
	// Only so many words are read of the scripts without spaces, where each sign makes one.
	maxTextSigns = 40
	// The index holds no longer word, and Postgres refuses a much longer one.
	maxWordBytes = 200
	// search_words holds no shorter word, which is one typo away from too many others.
	minWordLength = 3
)

// Text is search text as words, each with the other spellings that stand for it.
type Text struct {
	// terms are what was typed between spaces. A term such as "LS-001" or "t-shirt" matches whole or not at all.
	terms []term
	// codes are the SKUs or barcodes that the text may name, as udl_codes writes them.
	codes []string
}

type term []*word

type word struct {
	typed, stem string
	// prefix lets it match longer words too.
	prefix bool
	// longer are all those words if listed is set, which it is when they are few.
	longer []string
	listed bool
	// optional is set for a stop word, which only ranks.
	optional bool
	// forms are whole words that mean the same.
	forms []string
	// compounds end in the word.
	compounds []string
	// phrases mean the same if a product has all the words of one.
	phrases [][]string
}

// Reader reads search text for some products.
type Reader struct {
	Selection
	Language Language
	Synonyms Synonyms
}

// Read splits and folds text as the index does, and looks up the other spellings of its words.
func (r Reader) Read(ctx context.Context, db dbgen.DBTX, typed string) (*Text, error) {
	if utf8.RuneCountInString(typed) > maxTextLength {
		return nil, InputError(fmt.Sprintf("the search text may have at most %d characters", maxTextLength))
	}
	q := dbgen.New(db)
	chunks, err := q.SplitWords(ctx, strings.Fields(model.CleanText(typed)))
	if err != nil {
		return nil, fmt.Errorf("split the search text: %w", err)
	}
	text := newText(chunks, r.Language)
	words := text.words()
	if len(words) > maxTextWords {
		return nil, InputError(fmt.Sprintf("the search text may have at most %d words", maxTextWords))
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(w *word) bool { return len(w.typed) > maxWordBytes }) {
		return &Text{}, nil
	}
	text.addCodes()
	if err := r.addSpellings(ctx, q, words); err != nil {
		return nil, fmt.Errorf("look for other spellings: %w", err)
	}
	if err := r.addTypos(ctx, db, words); err != nil {
		return nil, fmt.Errorf("look for typos: %w", err)
	}
	return text, nil
}

func newText(chunks []string, language Language) *Text {
	text := &Text{}
	signs := 0
	for _, chunk := range chunks {
		var t term
		for _, spelling := range wordsOf(chunk) {
			// One title in Thai has more pairs than a text may have words, and its beginning is enough to find it.
			if isUnspaced(spelling) {
				if signs++; signs > maxTextSigns {
					continue
				}
			}
			// The t of "t shirt", the tv of "tv stand" and the 10 of "10 cm" are whole words.
			whole := isNumber(spelling) || len(spelling) < minWordLength && utf8.RuneCountInString(spelling) == len(spelling)
			t = append(t, &word{typed: spelling, prefix: !whole})
		}
		if len(t) > 0 {
			t[0].optional = len(t) == 1 && language.isStopWord(t[0].typed)
			text.terms = append(text.terms, t)
		}
	}
	words, allOptional := text.words(), len(text.required()) == 0
	for i, w := range words {
		w.prefix = w.prefix || i == len(words)-1
		w.optional = w.optional && !allOptional
	}
	return text
}

// wordsOf splits what udl_words gave. That writes a run of Thai or kana as "a ab bc c", of which
// only the pairs are kept, since the run may be part of a longer one.
func wordsOf(folded string) []string {
	all := strings.FieldsFunc(folded, func(r rune) bool { return r == ' ' })
	var words []string
	for i, spelling := range all {
		first, width := utf8.DecodeRuneInString(spelling)
		isPair := func(at int) bool {
			return at >= 0 && at < len(all) && utf8.RuneCountInString(all[at]) == 2 && strings.ContainsRune(all[at], first)
		}
		const firstThaiSign = 0x0e00
		if width < len(spelling) || first < firstThaiSign || !isPair(i-1) && !isPair(i+1) {
			words = append(words, spelling)
		}
	}
	return words
}

// isUnspaced is true of the words that udl_words makes of each sign or pair of signs.
func isUnspaced(spelling string) bool {
	// Unicode gives the marks that follow a kana to no script.
	const kanaMarks = "ー\u3099\u309a"
	first, _ := utf8.DecodeRuneInString(spelling)
	return strings.ContainsRune(kanaMarks, first) || unicode.In(first, unicode.Han, unicode.Yi, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao,
		unicode.Myanmar, unicode.Khmer, unicode.Tai_Le, unicode.New_Tai_Lue, unicode.Tai_Tham, unicode.Tai_Viet, unicode.Balinese, unicode.Javanese)
}

func (t *Text) words() []*word { return slices.Concat(t.terms...) }

func (t *Text) required() []term {
	return slices.DeleteFunc(slices.Clone(t.terms), func(t term) bool { return t[0].optional })
}

func (t term) hasNumber() bool {
	return slices.ContainsFunc(t, func(w *word) bool { return isNumber(w.typed) })
}

func (w *word) addPhrase(phrase []string) {
	if !slices.ContainsFunc(w.phrases, func(known []string) bool { return slices.Equal(known, phrase) }) {
		w.phrases = append(w.phrases, phrase)
	}
}

func (w *word) addForms(forms ...string) {
	for _, form := range forms {
		if form != w.typed && !slices.Contains(w.forms, form) {
			w.forms = append(w.forms, form)
		}
	}
}

// isNumber reads one sign, since udl_words keeps digits and letters apart.
func isNumber(spelling string) bool {
	return spelling[0] < utf8.RuneSelf && unicode.IsDigit(rune(spelling[0]))
}

// inVocabulary reports whether search_words could hold the spelling.
func inVocabulary(spelling string) bool {
	return utf8.RuneCountInString(spelling) >= minWordLength && !isNumber(spelling)
}

// Size returns roughly the bytes that the text takes.
func (t *Text) Size() int {
	const overhead = 3
	return overhead * len(allOf(t.terms))
}
