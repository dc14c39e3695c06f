package graph_test

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/store"
)

// abroad makes the shop one in Ireland that also sells to Switzerland and Germany, in English, German and Brazilian Portuguese.
func (s *shop) abroad() *shop {
	return s.profile(model.Profile{
		Ready: true, API: model.AdminAPI,
		Countries: []model.Country{
			{Code: "IE", Name: "Ireland", Currency: "EUR", Default: true},
			{Code: "CH", Name: "Switzerland", Currency: "CHF"}, {Code: "DE", Name: "Germany", Currency: "EUR"},
		},
		Locales: []model.Locale{{Code: "en", Name: "English", Default: true}, {Code: "de", Name: "German"}, {Code: "pt-BR"}},
	})
}

func (s *shop) overlay(ownerGID, overlayType, locale string, document any) *shop {
	s.add(model.OverlayID(model.ShopifyNodeID(s.name, ownerGID), overlayType, locale), overlayType, document)
	s.rows[len(s.rows)-1].Scope = locale
	return s
}

// prices takes, for each country, the prices of the variants in turn. "8.00/9.00" has a compare-at price.
func (s *shop) prices(product int, byCountry map[string][]string) *shop {
	document := shopdoc.Prices{Countries: map[string]shopdoc.CountryPrices{}}
	for country, amounts := range byCountry {
		prices := shopdoc.CountryPrices{CurrencyCode: map[string]string{"CH": "CHF", "DE": "EUR"}[country], Variants: map[string]shopdoc.VariantPrice{}}
		for i, amount := range amounts {
			price, compareAt, _ := strings.Cut(amount, "/")
			prices.Variants[shopdoc.VariantNumber(gid("ProductVariant", 100*product+i+1))] = shopdoc.VariantPrice{Price: price, CompareAtPrice: compareAt}
		}
		document.Countries[country] = prices
	}
	return s.overlay(gid("Product", product), model.ShopifyPrices, "", document)
}

func (s *shop) exclude(product int, countries ...string) *shop {
	return s.overlay(gid("Product", product), model.ShopifyExclusion, "", shopdoc.Exclusion{Countries: countries})
}

func (s *shop) document(shopifyID string) json.RawMessage {
	return s.rows[slices.IndexFunc(s.rows, func(row store.Row) bool { return row.ID == model.ShopifyNodeID(s.name, shopifyID) })].Data
}

// translate takes the words of the language and then those of Switzerland, each as originals and their translations in turn.
func (s *shop) translate(shopifyID, locale string, general []string, swiss ...string) *shop {
	reword := func(document json.RawMessage, words []string) json.RawMessage {
		quoted := make([]string, len(words))
		for i, word := range words {
			quoted[i] = `"` + word + `"`
		}
		return json.RawMessage(strings.NewReplacer(quoted...).Replace(string(document)))
	}
	base := s.document(shopifyID)
	translated := reword(base, general)
	return s.overlay(shopifyID, model.ShopifyTranslation, locale,
		shopdoc.NewTranslation(base, translated, map[string]json.RawMessage{"CH": reword(translated, swiss)}))
}

// worldShop is smallShop in three countries, with the mug and the kitchen in German.
func worldShop(name string) *shop {
	return smallShop(name).abroad().
		prices(1, map[string][]string{"CH": {"50.00/60.00", "40.00"}, "DE": {"10.00", "13.00"}}).
		prices(2, map[string][]string{"CH": {"35.00"}, "DE": {"31.00"}}).
		prices(10, map[string][]string{"CH": {"20.00"}, "DE": {"101.00"}}).
		prices(4, map[string][]string{"CH": {"2.00"}, "DE": {"1.10"}}).
		translate(gid("Product", 1), "de",
			[]string{"Mug", "Becher", "mug", "becher", "Holds tea.", "Hält Getränke.", "Size", "Größe", "Color", "Farbe", "Red", "Rot", "4.5", "4,5"},
			"Becher", "Chacheli", "Größe", "Grösse").
		translate(gid("Collection", 1), "de", []string{"Kitchen", "Küche", "kitchen", "kueche"})
}

func (in *instance) remove(ids ...string) {
	in.t.Helper()
	_, err := store.Delete(in.t.Context(), in.db, ids)
	require.NoError(in.t, err)
}

// within wraps a selection in a query with a context.
func within(context, selection string) string {
	return "query @inContext(" + context + ") {" + selection + "}"
}
