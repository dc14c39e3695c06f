package shopify

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// documentFormat is raised when a release stores things differently, so that an upgraded mirror syncs in full.
const documentFormat = 3

// shop is what must be known before anything is read. When it changes, every
// document may change.
type shop struct {
	Format      int    `json:"format"`
	Currency    string `json:"currency"`
	Publication string `json:"publication"`
	// Languages are the mirrored ones, the primary one first. Search stems words by them.
	Languages []model.Locale `json:"languages"`
	// Country is the default one. Countries are the mirrored ones, that one first, and are known only with read_markets.
	Country   string    `json:"country"`
	Countries []country `json:"countries"`
	// Limited means that a market's catalog may leave products out.
	Limited       bool     `json:"limited"`
	MissingScopes []string `json:"missingScopes"`
	// Whether the credentials may read each optional part.
	Inventory    bool `json:"inventory"`
	Locations    bool `json:"locations"`
	Files        bool `json:"files"`
	Publications bool `json:"publications"`
	Translations bool `json:"translations"`

	Content contentAccess `json:"content"`
}

// session reads the shop as it was described at one moment.
type session struct {
	*Connector
	shop    shop
	queries shopql.Admin
	// shopTime is Shopify's clock when the session was opened.
	shopTime time.Time
	// domain is the shop's own myshopify.com name. The Storefront API does not give it.
	domain     string
	survey     survey
	background bool
}

func (c *Connector) sessionFor(described shop) session {
	dialect := shopql.Dialect{
		Storefront:   c.storefront(),
		Publication:  described.Publication,
		Country:      described.Country,
		Abroad:       described.abroad(),
		Limited:      described.Limited,
		Audiences:    described.audiences(),
		PublishDates: described.Publications,
		Metafields:   c.config.Metafields,
		Inventory:    described.Inventory && !c.storefront(),
		Quantities:   described.Inventory && c.config.StockQuantities,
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
	opened, err := describe(ctx)
	if err != nil {
		return session{}, err
	}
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
		add(!s.shop.Publications, "the app lacks the read_publications scope, so a product that a market's catalog leaves out "+
			"is served, and publishedAt is the Online Store's")
		warnings = append(warnings, s.survey.warnings...)
		add(!s.shop.Files, "the app lacks the read_files scope, so files other than product media are left out")
		warnings = append(warnings, s.shop.Content.warnings()...)
	}
	served := s.client.ServedVersion()
	add(served != "" && served != s.config.APIVersion, fmt.Sprintf(
		"Shopify serves API version %s in place of %s; set api_version to a supported one", served, s.config.APIVersion))
	return warnings
}

type variables = map[string]any

func (s session) do(ctx context.Context, query string, values variables, out any) error {
	return s.doSized(ctx, query, values, 1, out)
}

// doSized is for a caller that asks for size entries, and will ask for fewer if they are api.TooHeavy.
func (s session) doSized(ctx context.Context, query string, values variables, size int, out any) error {
	_, err := s.client.Do(ctx, api.Request{Query: query, Variables: values, Background: s.background, Divisible: size > 1}, out)
	return err
}
