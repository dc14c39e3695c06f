package query

import (
	"fmt"
	"strings"
)

// query is a tsquery. Words hold no ASCII punctuation, so quoting them is enough.
func (w *word) query() string {
	spellings := []string{"'" + w.typed + "'"}
	if w.prefix && !w.listed {
		spellings[0] += ":*"
	}
	for _, longer := range w.longer {
		spellings = append(spellings, "'"+longer+"'")
	}
	for _, others := range [][]string{w.forms, w.compounds} {
		for _, other := range others {
			if !w.prefix || !strings.HasPrefix(other, w.typed) {
				spellings = append(spellings, "'"+other+"'")
			}
		}
	}
	for _, phrase := range w.phrases {
		spellings = append(spellings, "'"+strings.Join(phrase, "' & '")+"'")
	}
	return "(" + strings.Join(spellings, " | ") + ")"
}

func (t term) query() string {
	words := make([]string, len(t))
	for i, w := range t {
		words[i] = w.query()
	}
	return "(" + strings.Join(words, " & ") + ")"
}

func allOf(terms []term) string { return atLeast(len(terms), terms) }

// atLeast is the tsquery for products that have so many of the terms.
func atLeast(count int, terms []term) string {
	if len(terms) == 0 {
		return ""
	}
	query := terms[0].query()
	if count > 1 {
		query += " & " + atLeast(count-1, terms[1:])
	}
	if count < len(terms) {
		query += " | " + atLeast(count, terms[1:])
	}
	return "(" + query + ")"
}

// matches tests a row of searchable_products.
func matches(b *builder, query string) string {
	if query == "" {
		return "false"
	}
	// The subquery hides how common the words are. A scan would unpack every
	// product's words, which is slower than the index even when all of them match.
	return "t.words @@ (SELECT " + b.bind(query, "tsquery") + ")"
}

// contains tests whether a text has one of the fragments. They hold no wildcards.
func contains(b *builder, text string, fragments ...string) string {
	tests := []string{"false"}
	for _, fragment := range fragments {
		tests = append(tests, text+" LIKE "+b.bind("%"+fragment+"%", "text"))
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// namesCode tests a text that udl_codes wrote.
func (t *Text) namesCode(b *builder, codes string) string {
	return contains(b, codes, wholeWords(t.codes)...)
}

func wholeWords(words []string) []string {
	fragments := make([]string, len(words))
	for i, spelling := range words {
		fragments[i] = " " + spelling + " "
	}
	return fragments
}

// fragments finds a word in the text of udl_words: in another form, and as a part of a longer word.
func (w *word) fragments() (forms, parts []string) {
	forms = wholeWords(w.forms)
	for _, phrase := range w.phrases {
		forms = append(forms, " "+strings.Join(phrase, " ")+" ")
	}
	if w.prefix {
		parts = append(parts, " "+w.typed)
	}
	if len(w.compounds) > 0 {
		parts = append(parts, w.stem)
	}
	return forms, parts
}

// A named SKU or barcode outranks any sum of words.
const codeScore = 100_000

// rank scores a word by where it is found: the title, the labels and codes, or else the body. The word as
// typed beats another form, which beats a part of a word. Two neighbours in their order earn more.
func (t *Text) rank(b *builder, weights map[string]int) string {
	const title, labels = "t.title_words", "t.label_words"
	scores := []string{fmt.Sprintf("CASE WHEN %s THEN %d ELSE 0 END", t.namesCode(b, "t.codes"), codeScore)}
	words := t.words()
	for i, w := range words {
		if forms, parts := w.fragments(); !w.optional {
			typed := " " + w.typed + " "
			scores = append(scores, fmt.Sprintf("%d * CASE WHEN %s THEN 10 WHEN %s THEN 9 WHEN %s THEN 7 WHEN %s THEN 4 WHEN %s OR %s THEN 3 ELSE 0 END",
				max(weights[w.typed], commonWeight), contains(b, title, typed), contains(b, title, forms...), contains(b, title, parts...),
				contains(b, labels, append(forms, typed)...), contains(b, labels, parts...), contains(b, "t.codes", w.typed)))
		}
		if i > 0 {
			pair := " " + words[i-1].typed + " " + w.typed + " "
			scores = append(scores, fmt.Sprintf("%d * CASE WHEN %s THEN 10 WHEN %s THEN 8 ELSE 0 END",
				commonWeight, contains(b, title, pair), contains(b, labels, pair)))
		}
	}
	return "(" + strings.Join(scores, " + ") + ")"
}

// rankVariant counts the words that the variant v has as its own.
func (t *Text) rankVariant(b *builder) string {
	scores := []string{fmt.Sprintf("%d * (%s)::int", codeScore, t.namesCode(b, `udl_codes(concat_ws(E'\n', v.sku, v.barcode))`))}
	for _, w := range t.words() {
		if forms, parts := w.fragments(); !w.optional {
			scores = append(scores, fmt.Sprintf("CASE WHEN %s THEN 2 WHEN %s THEN 1 ELSE 0 END",
				contains(b, "own.words", append(forms, " "+w.typed+" ")...), contains(b, "own.words", parts...)))
		}
	}
	return "(SELECT " + strings.Join(scores, " + ") + " FROM (SELECT udl_words(concat_ws(' ', v.labels, v.sku, v.barcode)) OFFSET 0) own (words))"
}
