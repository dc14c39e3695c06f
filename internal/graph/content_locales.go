package graph

import (
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/refusal"
)

// spaces returns the Contentful sources, or the named one alone.
func (r *request) spaces(name *string) []model.Profile {
	return slices.DeleteFunc(slices.Clone(r.profiles), func(profile model.Profile) bool {
		return profile.Type != config.TypeContentful || name != nil && *name != profile.Name
	})
}

// localesOf maps each space that has the wanted locale to its code there. Nil wants the request's language, or else the space's default.
func (r *request) localesOf(spaces []model.Profile, wanted *string) (map[string]string, error) {
	codes := make(map[string]string, len(spaces))
	var known []string
	for _, space := range spaces {
		for _, locale := range space.Locales {
			known = append(known, locale.Code)
			if wanted != nil && sameLocale(*wanted, locale.Code) {
				codes[space.Name] = locale.Code
			}
		}
		if wanted == nil && len(space.Locales) > 0 {
			codes[space.Name] = nearestLocale(space, r.context.language)
		}
	}
	if wanted != nil && len(codes) == 0 && len(known) > 0 {
		slices.Sort(known)
		return nil, refusal.New(refusal.BadInput, "unknown locale %q; the locales are: %s", *wanted, strings.Join(slices.Compact(known), ", "))
	}
	return codes, nil
}

// nearestLocale returns the space's locale for a store view's: the same, one of its language, or else the default.
func nearestLocale(space model.Profile, wanted string) string {
	for _, fits := range []func(model.Locale) bool{
		func(l model.Locale) bool { return sameLocale(l.Code, wanted) },
		func(l model.Locale) bool { return l.Default && language(l.Code) == language(wanted) },
		func(l model.Locale) bool { return language(l.Code) == language(wanted) },
		func(l model.Locale) bool { return l.Default },
	} {
		if i := slices.IndexFunc(space.Locales, fits); i >= 0 {
			return space.Locales[i].Code
		}
	}
	return ""
}

// localeForLanguage is nearestLocale, but empty if the space lacks the language.
func localeForLanguage(space model.Profile, wanted string) string {
	if nearest := nearestLocale(space, wanted); language(nearest) == language(wanted) {
		return nearest
	}
	return ""
}

// sameLocale lets Magento's de_DE stand for Contentful's de-DE.
func sameLocale(a, b string) bool { return foldLocale(a) == foldLocale(b) }

func foldLocale(code string) string { return strings.ToLower(strings.ReplaceAll(code, "_", "-")) }

func language(code string) string {
	name, _, _ := strings.Cut(foldLocale(code), "-")
	return name
}
