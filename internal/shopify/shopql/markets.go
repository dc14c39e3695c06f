package shopql

import (
	"fmt"
	"strconv"
)

// One query asks about many countries and languages through aliases that begin with these.
const (
	// SoldAlias and PricingAlias are followed by a country's code.
	SoldAlias    = "sold_"
	PricingAlias = "in_"
	// TextsAlias is followed by an index in Dialect.Audiences.
	TextsAlias = "t_"
)

// Audience is a language and, unless it is empty, the gid of a market that has texts of its own in that language.
type Audience struct{ Locale, Market string }

// Markets lists the markets by region, drafts included, with what decides their prices. A B2B market is of another type.
func (a Admin) Markets() string {
	const priceList = `priceList { id currency fixedPricesCount parent { adjustment { type value } settings { compareAtMode } } }`
	return list("Markets", "markets", "type: REGION", words(`id status currencySettings { localCurrencies roundingEnabled }
		priceInclusions { inclusiveTaxPricingStrategy inclusiveDutiesPricingStrategy }
		conditions { regionsCondition { applicationLevel regions(first: 250) { nodes { ... on MarketRegionCountry { code name } } } } }
		catalogs(first: 33) { nodes { id status`, priceList, `} }`))
}

// Rates reads when each exchange rate last moved, and the markets that are for one sales channel.
func (a Admin) Rates() string {
	return words(`query Rates { shop { currencySettings(first: 250) { nodes { currencyCode manualRate rateUpdatedAt } } }
		channelMarkets: markets(first: 33, type: CHANNEL) { nodes { status } } }`)
}

// Currencies reads what buyers in each country pay in, with inheritance between markets worked out.
func (a Admin) Currencies(countries []string) string {
	return words("query Currencies {", eachCountry(countries, "%[1]s: marketsResolvedValues(buyerSignal: {countryCode: %[1]s}) { currencyCode }"), "}")
}

// Locales lists the published languages.
func (a Admin) Locales() string {
	return `query Locales { shopLocales(published: true) { locale name primary published } }`
}

// Prices lists the variants that match $search, with their prices in some countries.
func (a Admin) Prices(countries []string) string {
	return list("Prices", "productVariants", "query: $search, sortKey: ID", words("id showUnitPrice", pricesIn(countries)))
}

// PricesByID reads the prices of variants in some countries.
func (a Admin) PricesByID(countries []string) string {
	return byID("PricesByID", words("... on ProductVariant { id showUnitPrice", pricesIn(countries), "}"))
}

// Translations reads the texts of the resources with $ids, for the audiences from one index up to another.
func (a Admin) Translations(from, to int) string {
	return words(`query Translations($ids: [ID!]!, $first: Int!) { page: translatableResourcesByIds(first: $first, resourceIds: $ids) {
		nodes { id: resourceId`, a.textsFor(from, to), `} } }`)
}

func eachCountry(countries []string, format string) string {
	selections := make([]string, len(countries))
	for i, country := range countries {
		selections[i] = fmt.Sprintf(format, country)
	}
	return words(selections...)
}

// pricing names nothing but a country. A company's or a store's context would give prices that are not public.
func pricing(country string, unitPrice bool) string {
	return "contextualPricing(context: {country: " + country + "}) { price { amount currencyCode } compareAtPrice { amount }" +
		when(unitPrice, " unitPrice { amount }") + " }"
}

func pricesIn(countries []string) string {
	return eachCountry(countries, PricingAlias+"%[1]s: "+pricing("%[1]s", true))
}

// soldIn selects whether each mirrored country's catalog has the product, which costs no points.
func (d Dialect) soldIn() string {
	return when(d.Limited, words("inCountry: publishedInContext(context: {country: "+d.Country+"})",
		eachCountry(d.Abroad, SoldAlias+"%[1]s: publishedInContext(context: {country: %[1]s})")))
}

func (d Dialect) textsFor(from, to int) string {
	var selections []string
	for i, audience := range d.Audiences[from:to] {
		selections = append(selections, fmt.Sprintf("%s%d: translations(locale: %q%s) { key value }",
			TextsAlias, from+i, audience.Locale, when(audience.Market != "", ", marketId: "+strconv.Quote(audience.Market))))
	}
	return words(selections...)
}

// texts selects a resource's translations where they are free, which is in an export.
func (d Dialect) texts() string { return when(d.exporting, d.textsFor(0, len(d.Audiences))) }

// optionParts and imagePart select the ids under which parts of a product or collection are translated.
func (d Dialect) optionParts() string {
	return when(len(d.Audiences) > 0, words("optionParts: options { id name", d.texts(), "optionValues { id name", d.texts(), "} }"))
}

func (d Dialect) imagePart() string {
	return when(len(d.Audiences) > 0, words("imagePart: image { id", d.texts(), "}"))
}
