package config

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// All stands for every country or language that the shop has.
const All = "all"

var localePattern = regexp.MustCompile(`^[a-z]{2,3}(-[a-z0-9]{2,4}){0,2}$`)

func (s *Shopify) settleMarkets(p *problems, path string) {
	s.Countries = s.settleCodes(p, path+".countries", s.Countries, "a country's two-letter code, such as DE or GB", countryCode)
	s.Languages = s.settleCodes(p, path+".languages", s.Languages, "a language's code, such as de or pt-BR", localeCode)
}

// settleCodes gives each code one spelling and sorts them, so that only a real change of the setting starts a sync.
func (s *Shopify) settleCodes(p *problems, path string, typed []string, expected string, spell func(string) (string, bool)) []string {
	if len(typed) > 0 && s.StorefrontAccessToken != "" {
		p.add(path, "needs Admin credentials: with a Storefront token only the default country and the primary language are mirrored")
	}
	var codes []string
	for _, each := range typed {
		switch code, valid := spell(each); {
		case strings.EqualFold(each, All) && len(typed) == 1:
			return []string{All}
		case strings.EqualFold(each, All):
			p.add(path, "is either all or a list of codes, not both")
		case !valid:
			p.add(path, "%q must be %s", each, expected)
		default:
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func countryCode(typed string) (string, bool) {
	code := strings.ToUpper(typed)
	region, err := language.ParseRegion(code)
	return code, err == nil && len(code) == 2 && region.IsCountry() && region.Canonicalize().String() == code
}

func localeCode(typed string) (string, bool) {
	code := strings.ReplaceAll(strings.ToLower(typed), "_", "-")
	return code, localePattern.MatchString(code)
}
