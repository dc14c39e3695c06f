package shopify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

func (c *Connector) describeAdmin(ctx context.Context) (session, error) {
	type scope struct{ Handle string }
	var data struct {
		Shop struct {
			MyshopifyDomain, CurrencyCode string
			ShopAddress                   struct{ CountryCodeV2 string }
			PrimaryDomain                 struct {
				Localization struct{ DefaultLocale string }
			}
		}
		CurrentAppInstallation struct{ AccessScopes []scope }
	}
	now, err := c.client.Do(ctx, api.Request{Query: shopql.Admin{}.Shop()}, &data)
	if err != nil {
		return session{}, err
	}
	mayRead := func(resource string) bool {
		return slices.ContainsFunc(data.CurrentAppInstallation.AccessScopes, func(s scope) bool {
			return s.Handle == "read_"+resource || s.Handle == "write_"+resource
		})
	}
	if !mayRead("products") {
		return session{}, errors.New("the app lacks the read_products scope; add it, then release and reinstall the app")
	}
	described := shop{
		Format:       documentFormat,
		Currency:     data.Shop.CurrencyCode,
		Language:     data.Shop.PrimaryDomain.Localization.DefaultLocale,
		Inventory:    mayRead("inventory"),
		Locations:    mayRead("locations"),
		Files:        mayRead("files"),
		Publications: mayRead("publications"),
	}
	if described.Content, err = c.describeContent(ctx, mayRead); err != nil {
		return session{}, err
	}
	if described.Publication, err = c.choosePublication(ctx, described.Publications); err != nil {
		return session{}, err
	}
	if described.Publications {
		described.Country, err = c.sessionFor(shop{}).limitingCountry(ctx, mayRead("markets"), data.Shop.ShopAddress.CountryCodeV2)
		if err != nil {
			return session{}, fmt.Errorf("find the default country: %w", err)
		}
	}
	opened := c.sessionFor(described)
	opened.shopTime, opened.domain = now, data.Shop.MyshopifyDomain
	opened.countryGuessed = described.Country != "" && !mayRead("markets")
	return opened, nil
}

var countryPattern = regexp.MustCompile(`^[A-Z]{2}$`)

// limitingCountry returns the shop's default country, or nothing if no market limits its products.
func (s session) limitingCountry(ctx context.Context, mayReadMarkets bool, addressCountry string) (string, error) {
	if limited, err := s.marketsLimitProducts(ctx); err != nil || !limited {
		return "", err
	}
	var data struct {
		BackupRegion struct {
			Code    string
			Country struct{ Code string }
		}
	}
	if mayReadMarkets {
		if err := s.do(ctx, s.queries.BackupRegion(), nil, &data); err != nil {
			return "", err
		}
	}
	// ZZ is an unknown region. No market lists it, so Shopify answers for the backup region.
	country := cmp.Or(data.BackupRegion.Country.Code, data.BackupRegion.Code, addressCountry, "ZZ")
	if !countryPattern.MatchString(country) {
		return "", fmt.Errorf("%q is not a country's code", country)
	}
	return country, nil
}

// marketsLimitProducts reports whether an active catalog has a list of products of its own.
// Without one, the sales channel alone decides. An app that may not look must assume that there is one.
func (s session) marketsLimitProducts(ctx context.Context) (bool, error) {
	type catalog struct {
		Status      string
		Publication *identified
	}
	catalogs, err := collect[catalog](ctx, s, pages{query: s.queries.MarketCatalogs()})
	if api.HasCode(err, api.CodeAccessDenied) {
		return true, nil
	}
	return slices.ContainsFunc(catalogs, func(c catalog) bool { return c.Status == statusActive && c.Publication != nil }), err
}

func (c *Connector) describeStorefront(ctx context.Context) (session, error) {
	now, err := c.client.Do(ctx, api.Request{Query: shopql.Storefront{}.QuantityProbe()}, &struct{}{})
	denied := api.HasCode(err, api.CodeAccessDenied)
	if err != nil && !denied {
		return session{}, err
	}
	opened := c.sessionFor(shop{Format: documentFormat, Files: true, Inventory: !denied})
	opened.shopTime = now
	return opened, nil
}
