package shopsim

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// A new shop has a market for each of these countries, with the code as its handle. A buyer elsewhere gets the backup region's.
const (
	BackupCountry = "US"
	ExportCountry = "DE"
)

// MarketType says which buyers a market is for.
type MarketType string

// Only a Region market serves the public.
const (
	Region        MarketType = "REGION"
	B2B           MarketType = "COMPANY_LOCATION"
	ChannelMarket MarketType = "CHANNEL"
)

// Market is a market together with its catalog and price list. Product.NotSoldIn holds the catalog's publication.
type Market struct {
	ID     ID
	Handle string
	// Type defaults to Region.
	Type      MarketType
	Draft     bool
	Countries []string
	// Currency defaults to the shop's. With LocalCurrencies each country pays in its own.
	Currency        string
	LocalCurrencies bool
	// Rounding takes a converted price up to a whole amount, except on a gift card.
	Rounding bool
	// Adjustment is the percentage that the price list adds, which may be negative.
	Adjustment int
	// NoCompareAt drops the compare-at prices that are not fixed.
	NoCompareAt bool
	// Fixed holds prices by variant, which are served as they are.
	Fixed map[ID]FixedPrice
}

// FixedPrice is a row of a price list.
type FixedPrice struct{ Price, CompareAtPrice string }

// Locale is a language of the shop other than its primary one.
type Locale struct {
	Code        string
	Unpublished bool
}

// Markets is the shop's Markets and Languages settings.
type Markets struct {
	Markets []*Market
	// Rates says how much of each currency one unit of the shop's own buys.
	Rates   map[string]string
	Locales []Locale

	ratesUpdatedAt map[string]time.Time
}

// GID returns the global id.
func (m *Market) GID() string { return gid("Market", m.ID) }

// Market returns the market with that handle, or nil.
func (m *Markets) Market(handle string) *Market {
	return first(m.Markets, func(market *Market) bool { return market.Handle == handle })
}

func newMarkets() *Markets {
	return &Markets{
		Markets: []*Market{
			{ID: 1, Handle: BackupCountry, Type: Region, Countries: []string{BackupCountry}},
			{ID: 2, Handle: ExportCountry, Type: Region, Countries: []string{ExportCountry}, Currency: "EUR"},
		},
		Rates: map[string]string{"EUR": "0.9"},
	}
}

func (m *Markets) clone() *Markets {
	return &Markets{
		Markets: mapped(m.Markets, func(market *Market) *Market {
			copied := *market
			copied.Countries, copied.Fixed = slices.Clone(market.Countries), map[ID]FixedPrice{}
			maps.Copy(copied.Fixed, market.Fixed)
			return &copied
		}),
		Rates: maps.Clone(m.Rates), Locales: slices.Clone(m.Locales), ratesUpdatedAt: map[string]time.Time{},
	}
}

// Markets returns the shop's settings.
func (s *Shop) Markets() *Markets {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catalog.markets.clone()
}

// UpdateMarkets changes markets, price lists, rates or languages. It sends no webhook and moves no product's updatedAt.
// The BackupCountry's market must stay. Removing a language deletes its translations.
func (s *Shop) UpdateMarkets(change func(*Markets)) {
	e := s.beginEdit(nil)
	defer e.end()
	e.updateMarkets(change)
}

func (e *edit) updateMarkets(change func(*Markets)) {
	old := e.catalog.markets
	markets := old.clone()
	change(markets)
	markets = markets.clone() // The caller may still hold what it put in.
	for _, market := range markets.Markets {
		market.Type = cmp.Or(market.Type, Region)
		if market.ID == 0 {
			market.ID = e.nextID()
		}
	}
	for currency, rate := range markets.Rates {
		if markets.ratesUpdatedAt[currency] = old.ratesUpdatedAt[currency]; rate != old.Rates[currency] {
			// Two moves within a second still get different times.
			markets.ratesUpdatedAt[currency] = slices.MaxFunc(
				[]time.Time{e.at, old.ratesUpdatedAt[currency].Add(time.Second)}, time.Time.Compare)
		}
	}
	write(e.Shop, func(c *catalog, _ ID, settings *Markets) { c.markets = settings }, 0, old, markets)
	for _, locale := range old.Locales {
		if !slices.ContainsFunc(markets.Locales, func(kept Locale) bool { return kept.Code == locale.Code }) {
			e.dropTranslations(locale.Code)
		}
	}
}

func (*Markets) rowID() ID { return 0 }

func (m *Market) servesThePublic() bool { return m.Type == Region && !m.Draft }

// serving returns the market of a buyer in a country: the active one with the fewest countries, or else the backup region's.
func (m *Markets) serving(country string) *Market {
	var best *Market
	for _, market := range m.Markets {
		if market.servesThePublic() && slices.Contains(market.Countries, country) && (best == nil || len(market.Countries) < len(best.Countries)) {
			best = market
		}
	}
	if best == nil {
		return m.Market(BackupCountry)
	}
	return best
}

func (p *Product) soldIn(marketHandle string) bool {
	return !slices.Contains(p.NotSoldIn, marketHandle)
}

// offer is what a buyer in one country pays for a variant. A price that is not there is empty.
type offer struct{ price, compareAtPrice, unitPrice, currency string }

func (v *view) currencyIn(country string) string {
	market := v.markets.serving(country)
	if market.LocalCurrencies && slices.Contains(market.Countries, country) {
		return countryNamed(country).currency
	}
	return cmp.Or(market.Currency, v.shop.options.Currency)
}

func (v *view) offerIn(country string, variant *Variant) offer {
	market := v.markets.serving(country)
	priced := offer{price: variant.Price, compareAtPrice: variant.CompareAtPrice, currency: v.currencyIn(country)}
	converted := priced.currency != v.shop.options.Currency
	relative := func(price string) string {
		if price == "" || !converted && market.Adjustment == 0 {
			return price
		}
		value := amount(price).Mul(decimal.New(int64(100+market.Adjustment), -2))
		if converted {
			value = value.Mul(amount(cmp.Or(v.markets.Rates[priced.currency], "1")))
		}
		if converted && market.Rounding && !v.products.get(variant.ProductID).IsGiftCard {
			value = value.Ceil()
		}
		return value.StringFixed(2)
	}
	priced.price, priced.compareAtPrice = relative(priced.price), relative(priced.compareAtPrice)
	if market.NoCompareAt {
		priced.compareAtPrice = ""
	}
	if fixed, ok := market.Fixed[variant.ID]; ok {
		priced.price, priced.compareAtPrice = fixed.Price, fixed.CompareAtPrice
	}
	if variant.Millilitres > 0 {
		priced.unitPrice = amount(priced.price).Shift(3).Div(decimal.NewFromInt(int64(variant.Millilitres))).StringFixed(2)
	}
	return priced
}

// shownOffer is offerIn without a unit price that the merchant hides.
func (v *view) shownOffer(country string, variant *Variant) offer {
	priced := v.offerIn(country, variant)
	if variant.HidesUnitPrice {
		priced.unitPrice = ""
	}
	return priced
}

type countryFacts struct{ code, name, currency string }

// countries lists those that the schema's CountryCode has.
func countries() []countryFacts {
	return []countryFacts{
		{"US", "United States", "USD"}, {"DE", "Germany", "EUR"}, {"CA", "Canada", "CAD"}, {"GB", "United Kingdom", "GBP"},
		{"FR", "France", "EUR"}, {"ES", "Spain", "EUR"}, {"CH", "Switzerland", "CHF"}, {"AU", "Australia", "AUD"},
		{"AT", "Austria", "EUR"}, {"JP", "Japan", "JPY"}, {"IT", "Italy", "EUR"}, {"NL", "Netherlands", "EUR"},
		{"BE", "Belgium", "EUR"}, {"IE", "Ireland", "EUR"}, {"PT", "Portugal", "EUR"}, {"FI", "Finland", "EUR"},
		{"GR", "Greece", "EUR"}, {"LU", "Luxembourg", "EUR"}, {"EE", "Estonia", "EUR"}, {"LV", "Latvia", "EUR"},
		{"LT", "Lithuania", "EUR"}, {"SI", "Slovenia", "EUR"}, {"SK", "Slovakia", "EUR"}, {"MT", "Malta", "EUR"},
	}
}

func countryNamed(code string) countryFacts {
	return first(countries(), func(country countryFacts) bool { return country.code == code })
}
