package shopify

import (
	"context"
	"errors"
	"fmt"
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
	described.MissingScopes = missingScopes(mayRead, described.Content)
	surveying := c.sessionFor(described)
	if err := surveying.describeCountries(ctx, mayRead("markets"), data.Shop.ShopAddress.CountryCodeV2); err != nil {
		return session{}, fmt.Errorf("read the markets: %w", err)
	}
	if err := surveying.describeLanguages(ctx, mayRead, data.Shop.PrimaryDomain.Localization.DefaultLocale); err != nil {
		return session{}, fmt.Errorf("read the languages: %w", err)
	}
	opened := c.sessionFor(surveying.shop)
	opened.shopTime, opened.domain, opened.survey = now, data.Shop.MyshopifyDomain, surveying.survey
	return opened, nil
}

func missingScopes(mayRead func(resource string) bool, content contentAccess) (missing []string) {
	for _, resource := range []string{"publications", "markets", "locales", "translations", "inventory", "locations", "files"} {
		if !mayRead(resource) {
			missing = append(missing, "read_"+resource)
		}
	}
	for _, each := range content.lacks() {
		missing = append(missing, each.scope)
	}
	return missing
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
