package catalog

import (
	"strings"

	"github.com/udl-go/udl/internal/model"
)

// foldLanguage gives pt-BR, pt_BR and PT-br one spelling.
func foldLanguage(code string) string { return strings.ToLower(strings.ReplaceAll(code, "_", "-")) }

func baseLanguage(code string) string {
	base, _, _ := strings.Cut(foldLanguage(code), "-")
	return base
}

func defaultLocale(locales []model.Locale) string {
	for _, locale := range locales {
		if locale.Default {
			return locale.Code
		}
	}
	return ""
}

// localeFor picks the locale of a space that serves a language: the same, or else the likeliest of that language, or else
// with orDefault the default one. It is empty if there is none.
func localeFor(locales []model.Locale, language string, orDefault bool) string {
	wanted, base := foldLanguage(language), baseLanguage(language)
	best, bestScore := "", 0
	for _, locale := range locales {
		var score int
		switch code := foldLanguage(locale.Code); {
		case code == wanted:
			score = 6
		case baseLanguage(code) != base:
			if orDefault && locale.Default {
				score = 1
			}
		case code == base:
			score = 5
		case locale.Default:
			score = 4
		case code == base+"-"+base:
			score = 3
		default:
			score = 2
		}
		if score > bestScore {
			best, bestScore = locale.Code, score
		}
	}
	return best
}
