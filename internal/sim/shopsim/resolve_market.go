package shopsim

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

func marketResolvers() resolvers {
	all := resolvers{
		"QueryRoot.backupRegion": constant(regionRecord(BackupCountry)),
		"QueryRoot.catalogs":     root(findCatalogs),
		"QueryRoot.markets": root(func(v *view, a args) any {
			return executor.Slice(filter(v.markets.Markets, func(m *Market) bool { return a.String("type") == "" || a.String("type") == string(m.Type) }))
		}),
		"QueryRoot.marketsResolvedValues": root(func(v *view, a args) any {
			return record{"currencyCode": v.currencyIn(executor.Input(a["buyerSignal"]).String("countryCode"))}
		}),
		"QueryRoot.shopLocales":                root(shopLocales),
		"QueryRoot.translatableResourcesByIds": root(translatableResources),
		"Shop.currencySettings":                root(currencySettings),

		"Market.id":               from((*Market).GID),
		"Market.type":             from(func(m *Market) string { return string(m.Type) }),
		"Market.status":           from(func(m *Market) string { return map[bool]string{false: "ACTIVE", true: "DRAFT"}[m.Draft] }),
		"Market.priceInclusions":  constant(nil),
		"Market.currencySettings": from(marketCurrency),
		"Market.catalogs":         with(func(v *view, m *Market, _ args) any { return executor.Slice([]record{v.marketCatalog(m)}) }),
		"Market.conditions": from(func(m *Market) record {
			return record{"regionsCondition": record{"applicationLevel": "SPECIFIED", "regions": executor.Slice(mapped(m.Countries, regionRecord))}}
		}),

		"Product.publishedInContext": with(func(v *view, p *Product, a args) any {
			return p.soldIn(v.markets.serving(executor.Input(a["context"]).String("country")).Handle)
		}),
		"ProductVariant.contextualPricing": with(func(v *view, variant *Variant, a args) any {
			priced := v.offerIn(executor.Input(a["context"]).String("country"), variant)
			return &pricing{moneyIn(priced.price, priced.currency), moneyIn(priced.compareAtPrice, priced.currency), moneyIn(priced.unitPrice, priced.currency)}
		}),
		"ProductVariant.showUnitPrice": from(func(v *Variant) bool { return v.Millilitres > 0 && !v.HidesUnitPrice }),
		"ProductVariant.unitPriceMeasurement": from(func(v *Variant) any {
			if v.Millilitres == 0 {
				return nil
			}
			return record{"measuredType": "VOLUME", "quantityUnit": "ML", "quantityValue": v.Millilitres, "referenceUnit": "L", "referenceValue": 1}
		}),
	}
	for _, typename := range []string{"Product", "ProductOption", "ProductOptionValue", "Collection", "Image", "MediaImage", "Metafield"} {
		all[typename+".translations"] = with(func(v *view, parent any, a args) any { return v.translationsOf(resourceID(parent), a, true) })
	}
	all["TranslatableResource.translations"] = with(func(v *view, parent translatable, a args) any {
		return v.translationsOf(parent.ResourceID, a, false)
	})
	return all
}

type pricing struct{ Price, CompareAtPrice, UnitPrice *money }

func regionRecord(code string) record {
	number := slices.IndexFunc(countries(), func(country countryFacts) bool { return country.code == code }) + 1
	return record{"__typename": "MarketRegionCountry", "id": gid("MarketRegionCountry", ID(number)), "code": code, "name": countryNamed(code).name}
}

// marketCurrency is null for a market that inherits its currency.
func marketCurrency(m *Market) any {
	if m.Currency == "" && !m.LocalCurrencies {
		return nil
	}
	return record{"localCurrencies": m.LocalCurrencies, "roundingEnabled": m.Rounding}
}

// currencySettings tells when each rate last moved. Shopify does not give an automatic rate itself.
func currencySettings(v *view, _ args) any {
	return executor.Slice(mapped(slices.Sorted(maps.Keys(v.markets.Rates)), func(currency string) record {
		return record{"currencyCode": currency, "rateUpdatedAt": v.markets.ratesUpdatedAt[currency]}
	}))
}

// findCatalogs lists the catalogs of draft and B2B markets among those of the type MARKET.
func findCatalogs(v *view, a args) any {
	var catalogs []record
	if kind := a.String("type"); kind == "" || kind == "APP" {
		catalogs = mapped(channels(), func(channel Channel) record { return channelCatalog(&publication{channel}) })
	}
	if kind := a.String("type"); kind == "" || kind == "MARKET" {
		catalogs = append(catalogs, mapped(v.markets.Markets, v.marketCatalog)...)
	}
	return executor.Slice(catalogs)
}

// marketCatalog has a publication while it leaves some product out, and a price list while it changes some price.
func (v *view) marketCatalog(m *Market) record {
	catalog := record{"__typename": "MarketCatalog", "id": gid("MarketCatalog", m.ID), "title": m.Handle, "status": "ACTIVE"}
	if slices.ContainsFunc(v.products, func(p *Product) bool { return !p.soldIn(m.Handle) }) {
		// Only the existence of a market's publication is simulated.
		catalog["publication"] = &publication{PointOfSale << 1}
	}
	if m.Adjustment != 0 || m.NoCompareAt || len(m.Fixed) > 0 {
		direction := map[bool]string{false: "PERCENTAGE_INCREASE", true: "PERCENTAGE_DECREASE"}[m.Adjustment < 0]
		catalog["priceList"] = record{
			"id": gid("PriceList", m.ID), "currency": cmp.Or(m.Currency, v.shop.options.Currency), "fixedPricesCount": len(m.Fixed),
			"parent": record{
				"adjustment": record{"type": direction, "value": max(m.Adjustment, -m.Adjustment)},
				"settings":   record{"compareAtMode": map[bool]string{false: "ADJUSTED", true: "NULLIFY"}[m.NoCompareAt]},
			},
		}
	}
	return catalog
}

func shopLocales(v *view, a args) any {
	var locales []record
	for i, each := range append([]Locale{{Code: v.shop.options.Language}}, v.markets.Locales...) {
		if !each.Unpublished || !a.Bool("published") {
			name := display.English.Tags().Name(language.Make(each.Code))
			locales = append(locales, record{"locale": each.Code, "name": name, "primary": i == 0, "published": !each.Unpublished})
		}
	}
	return locales
}

type translatable struct{ ResourceID string }

// translatableResources answers for drafts too. It leaves out a product, collection or image that has been deleted.
func translatableResources(v *view, a args) any {
	const maxIDs = 250
	if len(a.List("resourceIds")) > maxIDs {
		return executor.Errorf("MAX_INPUT_SIZE_EXCEEDED", "The input array size is greater than the maximum allowed of %d.", maxIDs)
	}
	var resources []translatable
	for _, id := range a.Strings("resourceIds") {
		if typename, _ := ParseGID(id); !slices.Contains([]string{"Product", "Collection", "MediaImage"}, typename) || v.node(id) != nil {
			resources = append(resources, translatable{id})
		}
	}
	return executor.Slice(resources)
}

func resourceID(parent any) string {
	switch typed := parent.(type) {
	case *productOption:
		return typed.ID
	case optionValue:
		return typed.ID
	case *picture:
		return gid(typed.typename, typed.owner)
	case interface{ GID() string }:
		return typed.GID()
	}
	return ""
}

// translationsOf gives a market's own rows alone when it is asked for a market, draft or not.
func (v *view) translationsOf(resource string, a args, onlyPublished bool) []record {
	locale, marketID := a.String("locale"), a.String("marketId")
	if onlyPublished && slices.Contains(v.markets.Locales, Locale{Code: locale, Unpublished: true}) {
		return nil
	}
	var rows []record
	for _, each := range v.translations[resource].all() {
		if each.Locale != locale || (each.Market == "") != (marketID == "") {
			continue
		}
		if market := v.markets.Market(each.Market); marketID == "" || market != nil && market.GID() == marketID {
			rows = append(rows, record{"key": each.Key, "value": each.Value, "locale": locale, "outdated": each.Outdated})
		}
	}
	return rows
}
