package magento

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/udl-go/udl/internal/magento/api"
	"github.com/udl-go/udl/internal/source"
)

// Check tries each kind of read once.
func (s *Source) Check(ctx context.Context) []source.Finding {
	shop, err := s.readLayout(ctx)
	if err != nil {
		return []source.Finding{{Subject: "store views", Err: err}}
	}
	s = s.through(shop)
	names := make([]string, len(shop.Views))
	for i, v := range shop.Views {
		names[i] = fmt.Sprintf("%s (%s, %s)", v.Name, v.Locale, v.Currency)
	}
	first := shop.Views[0]
	products, productsErr := s.client.countProducts(ctx)
	_, categories, categoriesErr := fetch[row](ctx, s.client, listing{scope: first.Code, path: categoriesPath, size: 1})
	attributes, attributesErr := s.client.readAttributes(ctx, first.Code)

	findings := []source.Finding{
		s.checkRoute(ctx, shop),
		{Subject: "store views", Detail: strings.Join(names, ", ")},
		{Subject: "products", Detail: fmt.Sprint(products, " listed"), Err: productsErr},
		{Subject: "categories", Detail: fmt.Sprint(categories, " listed"), Err: categoriesErr},
		{Subject: "attributes", Detail: fmt.Sprint(len(attributes), " listed"), Err: attributesErr},
	}
	if shop.Export {
		_, _, err := s.client.readOffers(ctx, first, map[int]string{0: probeSKU})
		return append(findings, source.Finding{Subject: "prices and stock", Detail: "calculated by the module", Err: err}, s.checkEvents())
	}
	return append(findings, s.checkStock(ctx, shop), s.checkPrices(ctx, shop, products), s.checkEvents())
}

func (s *Source) checkRoute(ctx context.Context, shop layout) source.Finding {
	list, err := s.client.readChanges(ctx, math.MaxInt32, 1)
	switch {
	case shop.Export:
		return source.Finding{Subject: "route", Detail: "the export module", Err: cmp.Or(err, list.silence(s.client.ShopTime()))}
	case api.RouteMissing(err):
		return source.Finding{Subject: "route", Detail: "the stock API"}
	default:
		return source.Finding{Subject: "route", Err: fmt.Errorf("the stock API, though the shop has the export module: %w", err), Optional: true}
	}
}

func (s *Source) checkStock(ctx context.Context, shop layout) source.Finding {
	finding := source.Finding{Subject: "stock", Detail: "salable quantities from MSI"}
	if !shop.MSI {
		finding.Detail = "without MSI, one request for each product"
	}
	if _, finding.Err = s.client.surveyLevels(ctx, shop, shop.Views[0].WebsiteCode); finding.Err != nil || !shop.MSI {
		return finding
	}
	if _, err := s.client.orderedSince(ctx, s.client.ShopTime()); err != nil {
		finding.Optional = true
		finding.Err = fmt.Errorf("the quantity that an order reserves may show hours late, since orders cannot be read: %w", err)
	}
	return finding
}

func (s *Source) checkPrices(ctx context.Context, shop layout, products int) source.Finding {
	finding := source.Finding{Subject: "prices", Detail: "guest prices from GraphQL"}
	listsAny := products == 0
	for _, v := range shop.Views {
		// One view may well sell nothing.
		err := s.client.diagnosePrices(ctx, v)
		if listsAny = listsAny || err == nil; !errors.Is(err, errSearchDown) {
			finding.Err = cmp.Or(finding.Err, err)
		}
	}
	if !listsAny {
		finding.Err = cmp.Or(finding.Err, errSearchDown)
	}
	return finding
}

func (s *Source) checkEvents() source.Finding {
	if len(s.config.WebhookSecret) == 0 {
		return source.Finding{Subject: "events", Detail: "off without a webhook_secret; edits arrive with the poll"}
	}
	return source.Finding{Subject: "events", Detail: "accepted at /_webhooks/" + s.config.Name + "/sync"}
}
