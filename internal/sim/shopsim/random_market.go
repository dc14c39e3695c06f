package shopsim

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// RandomMarketEdit makes one edit to prices, publication or translations by market, and describes it. Only a change
// of a variant's measurement leaves a trace. Markets and languages that are not public get prices and texts too:
// each of those prices is HiddenPrice, and each of those texts begins with HiddenText. They never become public.
func (s *Shop) RandomMarketEdit(random *rand.Rand) string {
	e := s.beginEdit([]EditOption{Silent})
	defer e.end()
	m := merchant{edit: e, random: random}
	if len(s.catalog.products) == 0 {
		return "create product " + m.newProduct().ID.String()
	}
	product, market := m.anyProduct(), pick(random, s.catalog.markets.Markets)
	switch roll := random.IntN(10); {
	case roll < 4:
		return m.changeTranslation(product, market)
	case roll < 6:
		chosen := pick(random, []change[*Product]{
			{"sell or withdraw", func(p *Product) { p.NotSoldIn = toggled(p.NotSoldIn, market.Handle) }},
			{"sell or withdraw", func(p *Product) { p.NotSoldIn = toggled(p.NotSoldIn, market.Handle) }},
			{"measure a variant of", func(p *Product) {
				variant := pick(random, p.Variants)
				variant.Millilitres, variant.HidesUnitPrice = 250*random.IntN(4), random.IntN(4) == 0
			}},
		})
		return fmt.Sprint(chosen.name, " product ", product.ID, " in ", market.Handle, ": ", m.updateProduct(product.ID, chosen.apply))
	default:
		chosen := pick(random, m.pricingChanges(market.Handle, pick(random, product.Variants)))
		m.updateMarkets(chosen.apply)
		return chosen.name + " market " + market.Handle
	}
}

// What RandomMarketEdit gives to draft and B2B markets and to unpublished languages.
const (
	HiddenPrice = "7777.77"
	HiddenText  = "Unreleased"
)

func (m merchant) pricingChanges(handle string, variant *Variant) []change[*Markets] {
	of := func(apply func(*Market)) func(*Markets) { return func(all *Markets) { apply(all.Market(handle)) } }
	fix := of(func(market *Market) {
		market.Fixed[variant.ID] = FixedPrice{Price: m.price(), CompareAtPrice: pick(m.random, []string{"", "250.00"})}
		if !market.servesThePublic() {
			market.Fixed[variant.ID] = FixedPrice{Price: HiddenPrice}
		}
	})
	return []change[*Markets]{
		{"fix a price in", fix},
		{"fix a price in", fix},
		{"drop the fixed prices of", of(func(market *Market) { clear(market.Fixed) })},
		{"adjust the prices of", of(func(market *Market) { market.Adjustment = 5 * (m.random.IntN(7) - 3) })},
		{"change the rounding of", of(func(market *Market) { market.Rounding = !market.Rounding })},
		{"change the compare-at prices of", of(func(market *Market) { market.NoCompareAt = !market.NoCompareAt })},
		{"move the rate of", func(all *Markets) {
			for _, country := range all.Market(handle).Countries {
				all.Rates[countryNamed(country).currency] = fmt.Sprintf("1.%03d", m.random.IntN(1000))
			}
		}},
	}
}

func (m merchant) changeTranslation(product *Product, market *Market) string {
	locale := pick(m.random, append([]Locale{{Code: m.options.Language}}, m.catalog.markets.Locales...))
	target := pick(m.random, m.translatableTexts(product))
	text := Translation{Locale: locale.Code, Key: target.key, Value: m.word("text-"), Outdated: m.random.IntN(4) == 0}
	// The primary language is only adapted, by a market other than the home one. A handle has no market.
	if primary := locale.Code == m.options.Language; primary || m.random.IntN(3) == 0 {
		if target.key == "handle" || primary && market.Handle == BackupCountry {
			return "leave a text alone"
		}
		text.Market = market.Handle
	}
	if locale.Unpublished || text.Market != "" && !market.servesThePublic() {
		text.Value = HiddenText + text.Value
	}
	if existing := m.catalog.translations[target.resource].all(); len(existing) > 0 && m.random.IntN(3) == 0 {
		text = pick(m.random, existing)
		text.Value = ""
	}
	m.translate(target.resource, text)
	return fmt.Sprintf("translate %s: %+v", target.resource, text)
}

type translatableText struct{ resource, key string }

func (m merchant) translatableTexts(p *Product) []translatableText {
	var texts []translatableText
	add := func(resource string, keys ...string) {
		for _, key := range keys {
			texts = append(texts, translatableText{resource, key})
		}
	}
	add(p.GID(), "title", "title", "body_html", "handle", "product_type", "meta_title", "meta_description")
	variant, option := pick(m.random, p.Variants), m.random.IntN(len(p.Options))
	add(p.OptionGID(option), "name")
	add(p.OptionValueGID(option, variant.Options[option]), "name", "name")
	for _, metafield := range slices.Concat(p.Metafields, variant.Metafields) {
		add(metafield.GID(), "value")
	}
	if len(p.Media) > 0 {
		add(gid(string(MediaImage), pick(m.random, p.Media)), "alt", "alt")
	}
	if len(m.catalog.collections) > 0 {
		collection := pick(m.random, m.catalog.collections)
		add(collection.GID(), "title", "body_html", "handle")
		add(collection.ImageGID(), "alt")
	}
	return texts
}
