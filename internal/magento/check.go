package magento

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/source"
)

// Check tries each kind of read once.
func (s *Source) Check(ctx context.Context) []source.Finding {
	shop, err := s.readLayout(ctx)
	if err != nil {
		return []source.Finding{{Subject: "store views", Err: err}}
	}
	names := make([]string, len(shop.Views))
	for i, v := range shop.Views {
		names[i] = fmt.Sprintf("%s (%s, %s)", v.Name, v.Locale, v.Currency)
	}
	first := shop.Views[0]
	products, productsErr := s.client.countProducts(ctx)
	_, categories, categoriesErr := fetch[row](ctx, s.client, listing{scope: first.Code, path: categoriesPath, size: 1})
	attributes, attributesErr := s.client.readAttributes(ctx, first.Code)

	return []source.Finding{
		{Subject: "store views", Detail: strings.Join(names, ", ")},
		{Subject: "products", Detail: fmt.Sprint(products, " listed"), Err: productsErr},
		{Subject: "categories", Detail: fmt.Sprint(categories, " listed"), Err: categoriesErr},
		{Subject: "attributes", Detail: fmt.Sprint(len(attributes), " listed"), Err: attributesErr},
		s.checkStock(ctx, shop),
		s.checkPrices(ctx, shop),
		s.checkEvents(),
	}
}

func (s *Source) checkStock(ctx context.Context, shop layout) source.Finding {
	finding := source.Finding{Subject: "stock", Detail: "salable quantities from MSI"}
	if !shop.MSI {
		finding.Detail = "without MSI, one request for each product"
	}
	_, finding.Err = s.client.surveyLevels(ctx, shop, shop.Views[0].WebsiteCode, nil)
	return finding
}

func (s *Source) checkPrices(ctx context.Context, shop layout) source.Finding {
	if !shop.GraphQL {
		return source.Finding{Subject: "prices", Err: errors.New(graphQLWarning), Optional: true}
	}
	err := s.client.probeQuotes(ctx, shop.Views[0])
	return source.Finding{Subject: "prices", Detail: "guest prices from GraphQL", Err: err}
}

func (s *Source) checkEvents() source.Finding {
	if len(s.config.WebhookSecret) == 0 {
		return source.Finding{Subject: "events", Detail: "off without a webhook_secret; edits arrive with the poll"}
	}
	return source.Finding{Subject: "events", Detail: "accepted at /_webhooks/" + s.config.Name + "/sync"}
}
