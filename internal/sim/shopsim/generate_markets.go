package shopsim

import (
	"slices"
	"strings"
)

// Localize makes a generated shop sell in that many countries, up to ten, and that many languages, up to four.
// The first countries are US, DE and CA, and the languages are en, de, fr and es. Products and any content
// are translated, and the catalogs of DE and CA each leave out one product in 25. A draft market, a B2B market and an unpublished language come on top.
func (s *Shop) Localize(countryCount, languageCount int) {
	e := s.beginEdit([]EditOption{Silent, Untraced})
	defer e.end()
	glossaries := newGlossaries()[:languageCount-1]
	e.updateMarkets(func(m *Markets) {
		m.Markets = append(m.Markets[:1], generatedMarkets(mapped(countries()[:countryCount], func(c countryFacts) string { return c.code }))...)
		m.Rates = map[string]string{"EUR": "0.91", "CAD": "1.37", "GBP": "0.78", "CHF": "0.86", "AUD": "1.52", "JPY": "148"}
		m.Locales = append(mapped(glossaries, func(g glossary) Locale { return Locale{Code: g.locale} }), Locale{Code: "it", Unpublished: true})
	})
	for i, product := range slices.Clone(e.catalog.products) {
		_ = e.updateProduct(product.ID, func(p *Product) { sellAbroad(p, i) }) // The product is there.
		for _, words := range glossaries {
			e.translateProduct(product, words)
		}
	}
	for _, collection := range e.catalog.collections {
		for _, words := range glossaries {
			title := words.of(collection.Title)
			e.translateAll(collection.GID(), words.locale, "title", title, "meta_title", title, "handle", slug(title),
				"body_html", "<p>"+words.of(plainText(collection.DescriptionHTML, nil))+"</p>")
		}
	}
	for _, item := range e.catalog.content {
		for _, words := range glossaries {
			e.translateContent(item, words)
		}
	}
}

func generatedMarkets(codes []string) []*Market {
	markets := []*Market{
		{Handle: "DE", Countries: []string{"DE"}, Currency: "EUR", Rounding: true, Adjustment: 10},
		{Handle: "CA", Countries: []string{"CA"}, Currency: "CAD", Rounding: true},
		{Handle: "GB", Countries: []string{"GB"}, Currency: "GBP", Adjustment: 5},
		{Handle: "europe", Countries: []string{"DE", "FR", "ES", "CH", "AT"}, LocalCurrencies: true, Rounding: true},
		{Handle: "pacific", Countries: []string{"AU", "JP"}, LocalCurrencies: true, Rounding: true, NoCompareAt: true},
	}
	for _, market := range markets {
		market.Countries = filter(market.Countries, func(code string) bool { return slices.Contains(codes, code) })
	}
	markets = filter(markets, func(m *Market) bool { return len(m.Countries) > 0 })
	return append(markets,
		&Market{Handle: "IT", Countries: []string{"IT"}, Currency: "EUR", Draft: true, Adjustment: -15},
		&Market{Handle: "wholesale", Type: B2B, Countries: []string{BackupCountry, ExportCountry}, Adjustment: -40})
}

func sellAbroad(p *Product, serial int) {
	switch serial % 25 {
	case 17:
		p.NotSoldIn = []string{"DE"}
	case 21:
		p.NotSoldIn = []string{"CA"}
	}
	for _, variant := range p.Variants {
		if p.ProductType == "Candles" {
			variant.Millilitres = 250
		}
	}
}

func (e *edit) translateAll(resource, locale string, keysAndValues ...string) {
	var texts []Translation
	for pair := range slices.Chunk(keysAndValues, 2) {
		texts = append(texts, Translation{Locale: locale, Key: pair[0], Value: pair[1]})
	}
	e.translate(resource, texts...)
}

func (e *edit) translateProduct(p *Product, words glossary) {
	title := strings.Join(mapped(strings.Fields(p.Title), words.of), " ")
	e.translateAll(p.GID(), words.locale, "title", title, "meta_title", title, "handle", slug(title),
		"product_type", words.of(p.ProductType), "body_html", words.description(title, len(p.DescriptionHTML)))
	for _, option := range optionsOf(p, 0) {
		e.translateKnown(option.ID, words, "name", option.Name)
		for _, value := range option.OptionValues {
			e.translateKnown(value.ID, words, "name", value.Name)
		}
	}
	for _, metafield := range p.Metafields {
		e.translateKnown(metafield.GID(), words, "value", metafield.Value)
	}
}

// translateKnown takes keys with their originals, and translates those that the glossary has.
func (e *edit) translateKnown(resource string, words glossary, keysAndOriginals ...string) {
	for pair := range slices.Chunk(keysAndOriginals, 2) {
		if translated := words.of(pair[1]); translated != pair[1] {
			e.translateAll(resource, words.locale, pair[0], translated)
		}
	}
}

func (e *edit) translateContent(item Content, words glossary) {
	translateText := func(text Text) {
		e.translateKnown(item.GID(), words, "title", text.Title, "body_html", text.Body, "summary_html", text.Body, "meta_title", text.SEO.Title)
		if title := words.of(text.Title); title != text.Title {
			e.translateAll(item.GID(), words.locale, "handle", slug(title))
		}
	}
	switch typed := item.(type) {
	case *Page:
		translateText(typed.Text)
	case *Article:
		translateText(typed.Text)
	case *ShopPolicy:
		e.translateKnown(item.GID(), words, "body", typed.Body)
	case *Menu:
		e.translateLinks(typed.Items, words)
	case *Metaobject:
		e.translateKnown(item.GID(), words, "title", typed.Values["title"])
	case *SellingPlanGroup:
		e.translateKnown(item.GID(), words, "name", typed.Name, "option1", strings.Join(typed.Options, ""))
		for _, plan := range typed.Plans {
			e.translateKnown(plan.GID(), words, "name", plan.Name, "option1", strings.Join(plan.Options, ""))
		}
	}
}

func (e *edit) translateLinks(items []MenuItem, words glossary) {
	for _, item := range items {
		e.translateKnown(item.LinkGID(), words, "title", item.Title)
		e.translateLinks(item.Items, words)
	}
}
