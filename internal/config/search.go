package config

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Search is how this server reads search text. Nothing of it is stored, so a change needs no sync.
type Search struct {
	// Synonyms are groups of words or phrases that find each other.
	Synonyms [][]string `yaml:"synonyms"`
}

func (s Search) check(p *problems) {
	const (
		path          = "search.synonyms"
		largestGroup  = 50
		longestPhrase = 60
	)
	isWordSign := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
	for _, group := range s.Synonyms {
		if len(group) < 2 || len(group) > largestGroup {
			p.add(path, "each group needs 2 to %d words or phrases, as in [[sofa, couch], [tee, t-shirt]], but one has %d", largestGroup, len(group))
			return
		}
		if at := slices.IndexFunc(group, func(phrase string) bool {
			return !strings.ContainsFunc(phrase, isWordSign) || utf8.RuneCountInString(phrase) > longestPhrase
		}); at >= 0 {
			p.add(path, "%q must have a letter or a digit, and at most %d characters", group[at], longestPhrase)
		}
	}
}
