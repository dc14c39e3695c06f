package sourcetest_test

import (
	"fmt"
	"math"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/shopify"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

func TestShopifyAdmin(t *testing.T) {
	t.Parallel()
	sourcetest.Run(t, func(t *testing.T) sourcetest.Subject {
		return shopifySubject(t, func(cfg *config.Shopify) {
			cfg.AdminAccessToken, cfg.Publication = shopsim.AdminToken, shopsim.Headless.Name()
		})
	})
}

func TestShopifyStorefront(t *testing.T) {
	t.Parallel()
	sourcetest.Run(t, func(t *testing.T) sourcetest.Subject {
		return shopifySubject(t, func(cfg *config.Shopify) { cfg.StorefrontAccessToken = shopsim.StorefrontToken })
	})
}

func shopifySubject(t *testing.T, authorize func(*config.Shopify)) sourcetest.Subject {
	shop := shopsim.New(t, shopsim.Options{})
	shop.CreateProduct(shopsim.Product{Title: "Always on sale"})
	cfg := config.DefaultShopify("shop")
	cfg.StoreDomain, cfg.APIURL, cfg.WebhookSecret = shop.Domain(), shop.URL(), config.Secrets{shopsim.ClientSecret}
	authorize(&cfg)
	connector, err := shopify.New(&cfg, "")
	require.NoError(t, err)

	products := map[int]*shopsim.Product{}
	topics := map[int]string{}
	update := func(item int, change func(*shopsim.Product)) {
		require.NoError(t, shop.UpdateProduct(products[item].ID, change))
	}
	return sourcetest.Subject{
		Source:  connector,
		Secrets: []string{shopsim.AdminToken, shopsim.StorefrontToken, shopsim.ClientSecret},
		Publish: func(item int, title string) {
			if topics[item] = "products/update"; products[item] == nil {
				products[item] = shop.CreateProduct(shopsim.Product{Title: title})
				return
			}
			update(item, func(p *shopsim.Product) { p.Title, p.Status = title, shopsim.Active })
		},
		Hide: func(item int) { update(item, func(p *shopsim.Product) { p.Status = shopsim.Draft }) },
		Delete: func(item int) {
			topics[item] = "products/delete"
			require.NoError(t, shop.DeleteProduct(products[item].ID))
		},
		SetDown: func(down bool) {
			if shop.ClearFaults(); down {
				shop.Fail(shopsim.Fault{Status: http.StatusServiceUnavailable, Times: math.MaxInt})
			}
		},
		Ref: func(item int) string { return products[item].GID() },
		Webhook: func(item int) source.Delivery {
			webhook := shop.SignWebhook(topics[item], fmt.Appendf(nil, `{"id":%s}`, products[item].ID))
			return source.Delivery{Method: http.MethodPost, Header: webhook.Header, Body: webhook.Body}
		},
	}
}
