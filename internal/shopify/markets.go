package shopify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/shopify/api"
)

const marketsPerPage = 12

// country is a mirrored one.
type country struct {
	model.Country
	// Market is the gid of the market that serves it.
	Market string `json:"market"`
}

// survey is what a session has learnt of the shop's markets and languages, beyond what is mirrored.
type survey struct {
	// countries and languages are all that the shop offers.
	countries, languages []string
	// pricing is a digest of the settings and rates that decide the mirrored countries' prices.
	pricing  string
	warnings []string
}

func (s *survey) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
}

type market struct {
	ID, Status                                  string
	CurrencySettings, PriceInclusions, Catalogs json.RawMessage
	Conditions                                  struct {
		RegionsCondition struct {
			// ApplicationLevel is ALL for a market that lists no country and serves any.
			ApplicationLevel string
			Regions          connection[region]
		}
	}
}

// region is empty for a state or province.
type region struct{ Code, Name string }

func (m market) regions() []region { return m.Conditions.RegionsCondition.Regions.Nodes }
func (m market) worldwide() bool   { return m.Conditions.RegionsCondition.ApplicationLevel == "ALL" }

func (m market) serves(code string) bool {
	return m.worldwide() || slices.ContainsFunc(m.regions(), func(r region) bool { return r.Code == code })
}

// breadth orders markets as Shopify chooses among those that share a country: the most specific first.
func (m market) breadth() int {
	if m.worldwide() {
		return 1000
	}
	return len(m.regions())
}

var countryPattern = regexp.MustCompile(`^[A-Z]{2}$`)

// describeCountries finds the default country, the others to mirror, and whether a catalog limits their products.
func (s *session) describeCountries(ctx context.Context, mayReadMarkets bool, addressCountry string) error {
	limited, priced, err := s.readCatalogs(ctx)
	if err != nil {
		return err
	}
	s.shop.Limited = limited && s.shop.Publications
	var data struct {
		BackupRegion struct {
			Code    string
			Country struct{ Code string }
		}
	}
	if mayReadMarkets {
		if err := s.do(ctx, s.queries.BackupRegion(), nil, &data); err != nil {
			return err
		}
	}
	// ZZ is an unknown region. No market lists it, so Shopify answers for the backup region.
	s.shop.Country = cmp.Or(data.BackupRegion.Country.Code, data.BackupRegion.Code, addressCountry, "ZZ")
	if !countryPattern.MatchString(s.shop.Country) {
		return fmt.Errorf("%q is not a country's code", s.shop.Country)
	}
	if mayReadMarkets {
		return s.chooseCountries(ctx)
	}
	if s.shop.Limited || priced {
		s.survey.warn("the app lacks the read_markets scope, so the products and prices served are those sold in %s, "+
			"the country of the shop's address, and not those of its backup region", s.shop.Country)
	}
	if len(s.config.Countries) > 0 {
		s.survey.warn("the app lacks the read_markets scope, so the setting countries is not applied")
	}
	return nil
}

// readCatalogs reports whether some active catalog has a list of products, and whether one has a list of prices.
// An app that may not look must assume both.
func (s session) readCatalogs(ctx context.Context) (limited, priced bool, err error) {
	catalogs, err := collect[struct {
		Status                 string
		Publication, PriceList *identified
	}](ctx, s, pages{query: s.queries.MarketCatalogs()})
	if api.HasCode(err, api.CodeAccessDenied) {
		return true, true, nil
	}
	for _, each := range catalogs {
		limited = limited || each.Status == statusActive && each.Publication != nil
		priced = priced || each.Status == statusActive && each.PriceList != nil
	}
	return limited, priced, err
}

// chooseCountries leaves out a country that no active market serves, for which Shopify would give the backup region's prices.
func (s *session) chooseCountries(ctx context.Context) error {
	markets, err := collect[market](ctx, *s, pages{query: s.queries.Markets(), size: marketsPerPage})
	if err != nil {
		return err
	}
	markets = slices.DeleteFunc(markets, func(m market) bool { return m.Status != statusActive })
	slices.SortFunc(markets, func(a, b market) int {
		return cmp.Or(cmp.Compare(a.breadth(), b.breadth()), model.CompareIDs(a.ID, b.ID))
	})
	names := map[string]string{}
	for _, each := range markets {
		for _, listed := range each.regions() {
			if countryPattern.MatchString(listed.Code) {
				names[listed.Code] = listed.Name
			}
		}
	}
	s.survey.countries = slices.Sorted(maps.Keys(names))

	wanted := s.config.Countries
	if slices.Contains(wanted, config.All) {
		wanted = s.survey.countries
	}
	abroad := slices.DeleteFunc(slices.Sorted(slices.Values(wanted)), func(code string) bool { return code == s.shop.Country })
	for i, code := range append([]string{s.shop.Country}, abroad...) {
		mirrored := country{Country: model.Country{Code: code, Name: names[code], Default: i == 0}}
		if at := slices.IndexFunc(markets, func(m market) bool { return m.serves(code) }); at >= 0 {
			mirrored.Market = markets[at].ID
		} else if !mirrored.Default {
			s.survey.warn("no active market serves %s, so it is not mirrored; the shop's countries are %s", code, strings.Join(s.survey.countries, ", "))
			continue
		}
		s.shop.Countries = append(s.shop.Countries, mirrored)
	}
	if err := s.readCurrencies(ctx); err != nil {
		return err
	}
	return s.digestPricing(ctx, markets)
}

func (s *session) readCurrencies(ctx context.Context) error {
	var resolved map[string]struct{ CurrencyCode string }
	err := s.do(ctx, s.queries.Currencies(append([]string{s.shop.Country}, s.shop.abroad()...)), nil, &resolved)
	for i, each := range s.shop.Countries {
		s.shop.Countries[i].Currency = resolved[each.Code].CurrencyCode
	}
	return err
}

// digestPricing covers only the markets and currencies of mirrored countries, so that no other change starts a sync.
func (s *session) digestPricing(ctx context.Context, markets []market) error {
	type rate struct{ CurrencyCode, ManualRate, RateUpdatedAt string }
	var data struct {
		Shop           struct{ CurrencySettings connection[rate] }
		ChannelMarkets connection[market]
	}
	if err := s.do(ctx, s.queries.Rates(), nil, &data); err != nil {
		return err
	}
	if slices.ContainsFunc(data.ChannelMarkets.Nodes, func(m market) bool { return m.Status == statusActive }) {
		s.survey.warn("the shop has a market for a sales channel, whose prices and products Shopify's Admin API does not give; " +
			"those of each country's own market are served")
	}
	digest := sha256.New()
	for _, each := range markets {
		if slices.ContainsFunc(s.shop.Countries, func(c country) bool { return each.serves(c.Code) }) {
			digest.Write(slices.Concat([]byte(each.ID), each.CurrencySettings, each.PriceInclusions, each.Catalogs))
		}
	}
	for _, each := range data.Shop.CurrencySettings.Nodes {
		if each.CurrencyCode != s.shop.Currency && slices.ContainsFunc(s.shop.Countries, func(c country) bool { return c.Currency == each.CurrencyCode }) {
			digest.Write([]byte(each.CurrencyCode + each.ManualRate + each.RateUpdatedAt))
		}
	}
	s.survey.pricing = fmt.Sprintf("%x", digest.Sum(nil))
	return nil
}

// abroad returns the codes of the mirrored countries other than the default one, in order.
func (s shop) abroad() []string {
	var codes []string
	for _, each := range s.Countries {
		if !each.Default {
			codes = append(codes, each.Code)
		}
	}
	return codes
}
