package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/local"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// ContextDirective names the country and language of an operation.
const ContextDirective = "inContext"

// place is what @inContext asks for. An empty part means each source's default.
type place struct{ country, language string }

// requestContext is how the sources are read in one place. It is shared between requests.
type requestContext struct {
	place
	shops local.Context
	// lens is nil when shops is empty.
	lens cache.Lens
	// unmirrored has the reason for each shop that lacks the country or the language.
	unmirrored map[string]*refusal.Error
	// extensions names what applied.
	extensions string
}

// enterContext must run before any node is read.
func (r *request) enterContext(operation *ast.OperationDefinition, variables map[string]any) (extensions string, refused *refusal.Error) {
	r.context = r.defaultContext
	if directive := operation.Directives.ForName(ContextDirective); directive != nil {
		var asked place
		for _, argument := range directive.Arguments {
			value := project.Evaluate(argument.Value, variables)
			code, isText := value.(string)
			if value != nil && (!isText || code == "") {
				return "", refusal.New(refusal.BadInput, "the %s of @inContext must be a code, such as DE", argument.Name)
			}
			if argument.Name == "country" {
				asked.country = strings.ToUpper(code)
			} else {
				asked.language = foldLocale(code)
			}
		}
		if r.context, refused = r.contextOf(asked); refused != nil {
			return "", refused
		}
		extensions = r.context.extensions
	}
	r.view.Use(r.context.lens)
	return extensions, nil
}

// contextOf keeps only the contexts that exist, so clients cannot fill the memory with others.
func (s *setup) contextOf(asked place) (*requestContext, *refusal.Error) {
	if kept, _ := s.contexts.Load(asked); kept != nil {
		known, _ := kept.(*requestContext)
		return known, nil
	}
	if refused := s.checkPlace(asked); refused != nil {
		return nil, refused
	}
	made := s.newContext(asked)
	s.contexts.Store(asked, made)
	return made, nil
}

// checkPlace refuses a country or a language that no source has.
func (s *setup) checkPlace(asked place) *refusal.Error {
	shops := s.ofType(config.TypeShopify)
	if refused := missingCountry(asked.country, shops); refused != nil {
		return cmp.Or(s.stillSyncing(), refused)
	}
	for _, space := range s.ofType(config.TypeContentful) {
		if slices.ContainsFunc(space.Locales, func(l model.Locale) bool {
			return sameLocale(l.Code, asked.language) || language(l.Code) == asked.language
		}) {
			return nil
		}
	}
	if len(shops) == 0 {
		shops = s.ofType(config.TypeContentful)
	}
	if refused := missingLanguage(asked.language, shops); refused != nil {
		return cmp.Or(s.stillSyncing(), refused)
	}
	return nil
}

// stillSyncing is the reason why we cannot say that a place is not mirrored.
func (s *setup) stillSyncing() *refusal.Error {
	for _, profile := range s.ofType(config.TypeShopify, config.TypeContentful, remoteType) {
		if !profile.Ready {
			return notReady(profile)
		}
	}
	return nil
}

func (s *setup) ofType(types ...string) []model.Profile {
	return slices.DeleteFunc(slices.Clone(s.profiles), func(profile model.Profile) bool { return !slices.Contains(types, profile.Type) })
}

func missingCountry(code string, shops []model.Profile) *refusal.Error {
	var known []string
	for _, shop := range shops {
		for _, country := range shop.Countries {
			known = append(known, country.Code)
		}
	}
	if code == "" || slices.Contains(known, code) {
		return nil
	}
	return notMirrored("country", "countries", code, known, shops, "read_markets")
}

func missingLanguage(locale string, shops []model.Profile) *refusal.Error {
	var known []string
	for _, shop := range shops {
		for _, mirrored := range shop.Locales {
			known = append(known, languageCode(mirrored.Code))
		}
	}
	if locale == "" || slices.Contains(known, languageCode(locale)) {
		return nil
	}
	return notMirrored("language", "languages", languageCode(locale), known, shops, "read_locales", "read_translations")
}

func notMirrored(kind, kinds, code string, known []string, shops []model.Profile, scopes ...string) *refusal.Error {
	slices.Sort(known)
	text := fmt.Sprintf("the %s %.20q is not mirrored; the %s are: %s", kind, code, kinds, cmp.Or(strings.Join(slices.Compact(known), ", "), "none"))
	for _, shop := range shops {
		for _, scope := range scopes {
			if slices.Contains(shop.MissingScopes, scope) {
				text += fmt.Sprintf("; source %q lacks the scope %s", shop.Name, scope)
			}
		}
	}
	return refusal.New(refusal.BadInput, "%s", text)
}

// languageCode writes a locale as the Storefront API's enum does.
func languageCode(locale string) string { return strings.ToUpper(strings.ReplaceAll(locale, "-", "_")) }

func (s *setup) newContext(asked place) *requestContext {
	c := &requestContext{place: asked, unmirrored: map[string]*refusal.Error{}}
	applied := asked
	for _, profile := range s.ofType(config.TypeShopify) {
		alone := []model.Profile{profile}
		if refused := cmp.Or(missingCountry(asked.country, alone), missingLanguage(asked.language, alone)); refused != nil {
			c.unmirrored[profile.Name] = refusal.New(refused.Code, "in source %q, %s", profile.Name, refused.Message)
			continue
		}
		country, locale := asked.countryIn(profile), asked.localeIn(profile)
		shop := local.Shop{Source: profile.Name, Country: country.Code, Priced: country.Code != "" && !country.Default}
		// A market may have its own words in the primary language too.
		if shop.Priced || !locale.Default {
			shop.Locale = locale.Code
		}
		shop.Hides = slices.ContainsFunc(s.excluding[shop.Source], func(code string) bool { return code == shop.Country || shop.Country == "" })
		c.shops = append(c.shops, shop)
		applied = place{cmp.Or(applied.country, country.Code), cmp.Or(applied.language, locale.Code)}
	}
	if slices.ContainsFunc(c.shops, func(shop local.Shop) bool { return !shop.AsStored() }) {
		c.lens = local.NewLens(c.shops)
	} else {
		c.shops = nil
	}
	c.extensions = string(shopdoc.Encode(map[string]any{
		"context": map[string]*string{"country": orNull(applied.country), "language": orNull(languageCode(applied.language))},
	}))
	return c
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// countryIn returns the zero value if the shop does not name the country.
func (p place) countryIn(shop model.Profile) model.Country {
	for _, country := range shop.Countries {
		if country.Code == p.country || p.country == "" && country.Default {
			return country
		}
	}
	return model.Country{}
}

// localeIn returns the zero value if the shop does not name the language.
func (p place) localeIn(shop model.Profile) model.Locale {
	for _, locale := range shop.Locales {
		if sameLocale(locale.Code, p.language) || p.language == "" && locale.Default {
			return locale
		}
	}
	return model.Locale{}
}

// overlayTypes names the overlays that a selection in SQL reads in this context.
func (c *requestContext) overlayTypes() (types []string) {
	for _, shop := range c.shops {
		if shop.Priced {
			types = append(types, model.ShopifyPrices)
		}
		if shop.Locale != "" {
			types = append(types, model.ShopifyTranslation)
		}
		if shop.MayLackProducts() {
			types = append(types, model.ShopifyExclusion)
		}
	}
	return types
}
