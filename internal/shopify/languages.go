package shopify

import (
	"context"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

type shopLocale struct {
	Locale, Name       string
	Primary, Published bool
}

// describeLanguages chooses the languages to mirror. The primary one is always among them, and an unpublished one never.
func (s *session) describeLanguages(ctx context.Context, mayRead func(resource string) bool, domainLanguage string) error {
	offered := []shopLocale{{Locale: domainLanguage, Primary: true, Published: domainLanguage != ""}}
	if mayRead("locales") {
		var data struct{ ShopLocales []shopLocale }
		if err := s.do(ctx, s.queries.Locales(), nil, &data); err != nil {
			return err
		}
		offered = data.ShopLocales
	}
	offered = slices.DeleteFunc(offered, func(each shopLocale) bool { return !each.Published })
	slices.SortFunc(offered, func(a, b shopLocale) int { return strings.Compare(a.Locale, b.Locale) })

	wanted := s.config.Languages
	for _, resource := range []string{"locales", "translations"} {
		if len(s.config.Languages) > 0 && !mayRead(resource) {
			s.survey.warn("the app lacks the read_%s scope, so only the primary language is mirrored", resource)
			wanted = nil
		}
	}
	for _, each := range offered {
		if mayRead("locales") {
			s.survey.languages = append(s.survey.languages, each.Locale)
		}
		switch language := (model.Locale{Code: each.Locale, Name: each.Name, Default: each.Primary}); {
		case each.Primary:
			s.shop.Languages = slices.Insert(s.shop.Languages, 0, language)
		case slices.Contains(wanted, config.All) || containsFold(wanted, each.Locale):
			s.shop.Languages = append(s.shop.Languages, language)
		}
	}
	for _, code := range wanted {
		if code != config.All && !containsFold(s.survey.languages, code) {
			s.survey.warn("the language %s is not published, so it is not mirrored; the shop's languages are %s",
				code, strings.Join(s.survey.languages, ", "))
		}
	}
	s.shop.Translations = mayRead("translations")
	return nil
}

func containsFold(codes []string, code string) bool {
	return slices.ContainsFunc(codes, func(each string) bool { return strings.EqualFold(each, code) })
}

// audiences lists those whose texts are read: each further language, and each language in each mirrored market.
// The default country reads the primary language as it was written.
func (s shop) audiences() []shopql.Audience {
	var audiences []shopql.Audience
	for _, language := range s.Languages {
		if !language.Default {
			audiences = append(audiences, shopql.Audience{Locale: language.Code})
		}
		for _, each := range s.Countries {
			audience := shopql.Audience{Locale: language.Code, Market: each.Market}
			if s.adapts(each, language) && !slices.Contains(audiences, audience) {
				audiences = append(audiences, audience)
			}
		}
	}
	return audiences
}

// adapts reports whether a market's own texts in a language are mirrored for a country.
func (s shop) adapts(in country, language model.Locale) bool {
	return s.Translations && in.Market != "" && (!in.Default || !language.Default)
}
