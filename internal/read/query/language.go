package query

import (
	"slices"
	"strings"
)

// Language is what a search knows of one language. The zero value knows nothing.
type Language struct {
	// name is that of Postgres's stemmer.
	name string
	// stopWords are only articles, conjunctions and the plainest prepositions.
	// Postgres's own lists would drop the "down" of a jacket and the "can" for watering.
	stopWords string
	// compounds means that the language joins nouns freely, however short.
	compounds bool
}

var norwegian = Language{"norwegian", "og eller en et med til for av i pa", true}

// Stop words are written as udl_words folds them.
var languages = map[string]Language{
	"da": {"danish", "og eller en et med til for af i pa", true},
	"de": {"german", "und oder der die das den dem des ein eine einen mit fur aus von vom zu zum zur in im", true},
	"en": {"english", "and or a an the with for of in on to by from", false},
	"es": {"spanish", "y o el la los las un una con para de del en por", false},
	"fi": {"finnish", "ja tai", true},
	"fr": {"french", "et ou le la les un une des avec pour de du en a au aux", false},
	"hu": {"hungarian", "es vagy a az egy", true},
	"it": {"italian", "e o il lo la i gli le un una con per di da del della in a", false},
	"nb": norwegian, "nn": norwegian, "no": norwegian,
	"nl": {"dutch", "en of de het een met voor van in op", true},
	"pl": {"", "i lub z ze do dla na w", false},
	"pt": {"portuguese", "e ou o a os as um uma com para de do da em", false},
	"ro": {"romanian", "si sau cu pentru de din la", false},
	"ru": {"russian", "и или с со для из в на", false},
	"sv": {"swedish", "och eller en ett med till for av i pa", true},
	"tr": {"turkish", "ve veya ile icin", false},

	"ar": {name: "arabic"}, "ca": {name: "catalan"}, "el": {name: "greek"}, "eu": {name: "basque"}, "ga": {name: "irish"},
	"hi": {name: "hindi"}, "hy": {name: "armenian"}, "id": {name: "indonesian"}, "lt": {name: "lithuanian"},
	"ne": {name: "nepali"}, "sr": {name: "serbian"}, "ta": {name: "tamil"}, "yi": {name: "yiddish"},
}

// LanguageOf takes a locale such as de, de_DE or pt-BR.
func LanguageOf(locale string) (language Language, known bool) {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(locale), "_", "-"), "-")
	language, known = languages[code]
	return language, known
}

func (l Language) stemmer() string {
	if l.name == "" {
		return "pg_catalog.simple"
	}
	return "pg_catalog." + l.name + "_stem"
}

func (l Language) isStopWord(word string) bool {
	return slices.Contains(strings.Fields(l.stopWords), word)
}

// shortestPart is the fewest letters that each part of a compound needs.
func (l Language) shortestPart() int {
	if l.compounds {
		return minWordLength
	}
	return minWordLength + 1
}

// unstemmedForms returns the forms of a word that its stem does not lead to. They need not exist.
func (l Language) unstemmedForms(word string) []string {
	switch l.name {
	case "english":
		return englishNumbers(word)
	case "arabic":
		// The article is written as part of its noun, so the two forms do not begin alike.
		const article = "ال"
		if bare, has := strings.CutPrefix(word, article); has && inVocabulary(bare) {
			return []string{bare}
		}
		return []string{article + word}
	default:
		return nil
	}
}

// irregularNouns are the singulars and plurals that Postgres's English stemmer keeps apart. Each may end a compound.
var irregularNouns = [][]string{
	{"knife", "knives"}, {"shelf", "shelves"}, {"scarf", "scarves"}, {"leaf", "leaves"}, {"loaf", "loaves"}, {"half", "halves"},
	{"calf", "calves"}, {"wolf", "wolves"}, {"hoof", "hooves"}, {"foot", "feet"}, {"tooth", "teeth"}, {"mouse", "mice"}, {"goose", "geese"},
	{"man", "men", "mens"}, {"child", "children", "childrens"}, {"cactus", "cacti"}, {"fly", "flies"}, {"fry", "fries"}, {"lens", "lenses"},
}

func englishNumbers(word string) (forms []string) {
	// The stemmer leaves the s on an abbreviation such as TVs or DVDs, which has no vowel.
	if singular := strings.TrimSuffix(word, "s"); len(singular) > 1 && strings.Trim(singular, "bcdfghjklmnpqrstvwxz") == "" {
		return []string{singular, singular + "s"}
	}
	for _, endings := range irregularNouns {
		for _, ending := range endings {
			if head, has := strings.CutSuffix(word, ending); has {
				for _, other := range endings {
					forms = append(forms, head+other)
				}
			}
		}
	}
	return forms
}
