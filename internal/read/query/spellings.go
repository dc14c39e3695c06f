package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/udl-go/udl/internal/dbgen"
)

// Synonyms are groups of phrases that mean the same.
type Synonyms [][][]string

// ReadSynonyms splits and folds phrases as the index does.
func ReadSynonyms(ctx context.Context, db dbgen.DBTX, groups [][]string) (Synonyms, error) {
	folded, err := dbgen.New(db).SplitWords(ctx, slices.Concat(groups...))
	if err != nil {
		return nil, fmt.Errorf("split the synonyms: %w", err)
	}
	synonyms := make(Synonyms, len(groups))
	for i, group := range groups {
		for _, phrase := range folded[:len(group)] {
			if words := wordsOf(phrase); len(words) > 0 {
				synonyms[i] = append(synonyms[i], words)
			}
		}
		folded = folded[len(group):]
	}
	return synonyms, nil
}

// inflections are the stem of each spelling, and the known words that share it.
type inflections map[string]dbgen.WordFormsRow

func (r Reader) inflect(ctx context.Context, q *dbgen.Queries, spellings []string) (inflections, error) {
	found := make(inflections)
	spellings = slices.DeleteFunc(slices.Clone(spellings), func(spelling string) bool { return !inVocabulary(spelling) })
	if len(spellings) == 0 {
		return found, nil
	}
	rows, err := q.WordForms(ctx, dbgen.WordFormsParams{Stemmer: r.Language.stemmer(), Words: spellings})
	for _, row := range rows {
		found[row.Word] = row
	}
	return found, err
}

func (r Reader) addSpellings(ctx context.Context, q *dbgen.Queries, words []*word) error {
	var spellings []string
	for i, w := range words {
		spellings = append(spellings, w.typed)
		if i > 0 {
			spellings = append(spellings, words[i-1].typed+w.typed)
		}
	}
	inflected, err := r.inflect(ctx, q, spellings)
	if err != nil {
		return err
	}
	for _, w := range words {
		w.stem = inflected[w.typed].Stem
		w.addForms(inflected[w.typed].Forms...)
		w.addForms(r.Language.unstemmedForms(w.typed)...)
	}
	if err := r.addSynonyms(ctx, q, words); err != nil {
		return err
	}
	for i, w := range words[1:] {
		joined := inflected[words[i].typed+w.typed].Forms
		words[i].addForms(joined...)
		w.addForms(joined...)
	}

	words = slices.DeleteFunc(slices.Clone(words), func(w *word) bool { return w.optional || !inVocabulary(w.typed) })
	if len(words) == 0 {
		return nil
	}
	if err := listLongerWords(ctx, q, words); err != nil {
		return err
	}
	if err := r.addCompounds(ctx, q, words); err != nil {
		return err
	}
	return r.addSplits(ctx, q, words)
}

// listLongerWords spells out what a beginning stands for. For a beginning the index collects all
// its products each time that a query names it. For whole words it reads only as far as it must.
func listLongerWords(ctx context.Context, q *dbgen.Queries, words []*word) error {
	const maxListed = 8
	beginnings := make([]string, len(words))
	for i, w := range words {
		beginnings[i] = w.typed
	}
	found, err := q.WordsBeginningWith(ctx, dbgen.WordsBeginningWithParams{Beginnings: beginnings, AtMost: maxListed + 1})
	for i, longer := range found {
		if words[i].prefix && len(longer) <= maxListed {
			words[i].longer, words[i].listed = longer, true
		}
	}
	return err
}

// of returns the phrases that mean the same as one that includes words[at].
func (s Synonyms) of(words []*word, at int) (others [][]string) {
	for _, group := range s {
		for i, phrase := range group {
			for start := max(0, at-len(phrase)+1); start <= at && start+len(phrase) <= len(words); start++ {
				if slices.EqualFunc(words[start:start+len(phrase)], phrase, (*word).spells) {
					others = slices.Concat(others, group[:i], group[i+1:])
				}
			}
		}
	}
	return others
}

func (w *word) spells(synonym string) bool {
	// No product need have the synonym, so it may be missing from the forms.
	shortened := w.stem != "" && strings.HasPrefix(synonym, w.stem) && strings.HasPrefix(w.typed, synonym)
	return w.typed == synonym || shortened || slices.Contains(w.forms, synonym)
}

func (r Reader) addSynonyms(ctx context.Context, q *dbgen.Queries, words []*word) error {
	var owners []*word
	var singles []string
	for at, w := range words {
		for _, other := range r.Synonyms.of(words, at) {
			if len(other) > 1 {
				w.addPhrase(other)
			} else {
				owners, singles = append(owners, w), append(singles, other[0])
			}
		}
	}
	inflected, err := r.inflect(ctx, q, singles)
	for i, synonym := range singles {
		owners[i].addForms(synonym)
		owners[i].addForms(inflected[synonym].Forms...)
	}
	return err
}

// addCompounds lets "jacke" find a Winterjacke, and Winterjacken.
func (r Reader) addCompounds(ctx context.Context, q *dbgen.Queries, words []*word) error {
	wanted := dbgen.WordsEndingInParams{Stemmer: r.Language.stemmer(), ShortestHead: int64(r.Language.shortestPart())}
	var position int32
	for _, w := range words {
		stem := w.stem
		endings := []string{w.typed, w.typed + "s", strings.TrimSuffix(w.typed, "s"), stem, stem + "e", stem + "es"}
		if r.Language.compounds {
			endings = append(endings, stem+"en", stem+"er", stem+"ar", stem+"or", stem+"a")
		}
		for _, ending := range slices.Compact(slices.Sorted(slices.Values(endings))) {
			if min(utf8.RuneCountInString(ending), utf8.RuneCountInString(w.typed)) >= r.Language.shortestPart() {
				wanted.Endings, wanted.Stems, wanted.Positions = append(wanted.Endings, ending), append(wanted.Stems, stem), append(wanted.Positions, position)
			}
		}
		position++
	}
	rows, err := q.WordsEndingIn(ctx, wanted)
	for _, row := range rows {
		words[row.Position].compounds = append(words[row.Position].compounds, row.Word)
	}
	return err
}

// addSplits lets "barstools" find a bar stool.
func (r Reader) addSplits(ctx context.Context, q *dbgen.Queries, words []*word) error {
	splits := make(map[*word][][]string)
	var parts []string
	for _, w := range words {
		for _, spelling := range slices.Compact([]string{w.typed, w.stem}) {
			for at := range spelling {
				split := []string{spelling[:at], spelling[at:]}
				if !slices.ContainsFunc(split, func(part string) bool { return !inVocabulary(part) || r.Language.isStopWord(part) }) {
					splits[w], parts = append(splits[w], split), append(parts, split...)
				}
			}
		}
	}
	if len(parts) == 0 {
		return nil
	}
	known, err := q.KnownWords(ctx, parts)
	for w, candidates := range splits {
		for _, split := range candidates {
			if slices.Contains(known, split[0]) && slices.Contains(known, split[1]) {
				w.addPhrase(split)
			}
		}
	}
	return err
}
