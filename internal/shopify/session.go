package shopify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// shop is what must be known before anything is read. When it changes, every
// document may change.
type shop struct {
	Currency    string `json:"currency"`
	Publication string `json:"publication"`
	// Whether the credentials may read each optional part.
	Inventory bool `json:"inventory"`
	Locations bool `json:"locations"`
	Files     bool `json:"files"`
}

// session reads the shop as it was described at one moment.
type session struct {
	*Connector
	shop    shop
	queries shopql.Admin
	// shopTime is Shopify's clock when the session was opened.
	shopTime   time.Time
	background bool
}

func (c *Connector) sessionFor(described shop) session {
	dialect := shopql.Dialect{
		Storefront:  c.storefront(),
		Publication: described.Publication,
		Metafields:  c.config.Metafields,
		Inventory:   described.Inventory && !c.storefront(),
		Quantities:  described.Inventory && c.config.StockQuantities,
	}
	dialect.Levels = dialect.Quantities && described.Locations
	return session{Connector: c, shop: described, queries: shopql.Admin{Dialect: dialect}}
}

// open asks Shopify about the shop and the credentials.
func (c *Connector) open(ctx context.Context) (session, error) {
	describe := c.describeAdmin
	if c.storefront() {
		describe = c.describeStorefront
	}
	described, shopTime, err := describe(ctx)
	if err != nil {
		return session{}, err
	}
	opened := c.sessionFor(described)
	opened.shopTime = shopTime
	c.lastOpened.Store(&opened)
	return opened, nil
}

// resume spares a look-up the round trips of open, while the last session
// agrees with the last full sync, which another instance may have run.
func (c *Connector) resume(ctx context.Context, mirror source.Mirror) (session, error) {
	saved, err := mirror.Values(ctx, []string{stateShop})
	if err != nil {
		return session{}, err
	}
	if last := c.lastOpened.Load(); last != nil && saved[stateShop] == fmt.Sprint(last.shop) {
		return *last, nil
	}
	return c.open(ctx)
}

func (c *Connector) describeAdmin(ctx context.Context) (shop, time.Time, error) {
	type scope struct{ Handle string }
	var data struct {
		Shop                   struct{ CurrencyCode string }
		CurrentAppInstallation struct{ AccessScopes []scope }
	}
	now, err := c.client.Do(ctx, api.Request{Query: shopql.Admin{}.Shop()}, &data)
	if err != nil {
		return shop{}, now, err
	}
	mayRead := func(resource string) bool {
		return slices.ContainsFunc(data.CurrentAppInstallation.AccessScopes, func(s scope) bool {
			return s.Handle == "read_"+resource || s.Handle == "write_"+resource
		})
	}
	if !mayRead("products") {
		return shop{}, now, errors.New("the app lacks the read_products scope; add it, then release and reinstall the app")
	}
	publication, err := c.choosePublication(ctx, mayRead("publications"))
	return shop{
		Currency:    data.Shop.CurrencyCode,
		Publication: publication,
		Inventory:   mayRead("inventory"),
		Locations:   mayRead("locations"),
		Files:       mayRead("files"),
	}, now, err
}

func (c *Connector) describeStorefront(ctx context.Context) (shop, time.Time, error) {
	now, err := c.client.Do(ctx, api.Request{Query: shopql.Storefront{}.QuantityProbe()}, &struct{}{})
	if api.HasCode(err, api.CodeAccessDenied) {
		return shop{Files: true}, now, nil
	}
	return shop{Files: true, Inventory: true}, now, err
}

// warnings says what the mirror lacks. It is never nil, so it replaces the last report.
func (s session) warnings() []string {
	warnings := []string{}
	add := func(condition bool, text string) {
		if condition {
			warnings = append(warnings, text)
		}
	}
	if s.storefront() {
		add(!s.shop.Inventory && s.config.StockQuantities,
			"the token lacks unauthenticated_read_product_inventory, so stock quantities are left out")
	} else {
		add(!s.shop.Inventory, "the app lacks the read_inventory scope, so stock quantities and weights are left out")
		add(!s.shop.Locations, "the app lacks the read_locations scope, so locations and stock by location are left out")
		add(!s.shop.Files, "the app lacks the read_files scope, so files other than product media are left out")
	}
	served := s.client.ServedVersion()
	add(served != "" && served != s.config.APIVersion, fmt.Sprintf(
		"Shopify serves API version %s in place of %s; set api_version to a supported one", served, s.config.APIVersion))
	return warnings
}

type variables = map[string]any

func (s session) do(ctx context.Context, query string, values variables, out any) error {
	_, err := s.client.Do(ctx, api.Request{Query: query, Variables: values, Background: s.background}, out)
	return err
}
