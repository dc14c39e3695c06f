package demo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"

	"golang.org/x/text/currency"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	shopName = "shop"
	// A generated shop sells in the US, Germany and Canada, in English and German.
	countries, languages = 3, 2
	// picturePrefix puts the shop's pictures on the server's address, which stays the same from run to run.
	picturePrefix = "/demo"
)

func (st *stage) addShopify() error {
	unit, err := currency.ParseISO(cmp.Or(st.options.Currency, "USD"))
	if err != nil {
		return fmt.Errorf("--currency: %q is not a currency's code, such as EUR or KWD", st.options.Currency)
	}
	// With LoopbackWebhooks, a user's own server on this machine can subscribe to the shop's webhooks.
	shop, err := shopsim.Start(shopsim.Options{ImageBaseURL: st.url + picturePrefix, Currency: unit.String(), LoopbackWebhooks: true})
	if err != nil {
		return fmt.Errorf("start the simulated shop: %w", err)
	}
	st.shop = shop
	st.onClose(shop.Close)
	if st.options.CSV == "" {
		shop.Generate(shopsim.Catalog{Products: st.options.Products, Seed: 1})
		shop.GenerateContent()
		shop.Localize(countries, languages)
		st.catalogue = fmt.Sprintf("shopify %d", st.options.Products)
	} else if err := st.loadCSV(); err != nil {
		return err
	}
	shop.SendWebhooksTo(st.url + "/_webhooks/" + shopName + "/sync")

	address, err := url.Parse(shop.URL())
	if err != nil {
		return err
	}
	st.routes[picturePrefix+"/images/*"] = http.StripPrefix(picturePrefix, httputil.NewSingleHostReverseProxy(address))
	st.sources[shopName] = settings{
		"type":             "shopify",
		"store_domain":     shop.Domain(),
		"api_url":          shop.URL(),
		"client_id":        shopsim.ClientID,
		"client_secret":    shopsim.ClientSecret,
		"publication":      shopsim.OnlineStore.Name(),
		"stock_quantities": true,
		"countries":        "all",
		"languages":        "all",
	}
	st.edits = append(st.edits, func(ctx context.Context) error { return shop.Trade(ctx, editInterval, st.isPricedByUser) })
	st.query = "{ allShopifyProducts(limit: 3) { title priceRange { minVariantPrice { amount currencyCode } } variants { title inventoryQuantity } } }"
	return nil
}

func (st *stage) loadCSV() error {
	file, err := os.Open(st.options.CSV)
	if err != nil {
		return fmt.Errorf("--csv: %w", err)
	}
	defer file.Close()
	digest := sha256.New()
	listed, err := st.shop.LoadCSV(io.TeeReader(file, digest))
	if err != nil {
		return fmt.Errorf("%s: %w", st.options.CSV, err)
	}
	if listed == 0 {
		return fmt.Errorf("%s has no product that is both active and published, so a storefront would show nothing", st.options.CSV)
	}
	// An export says nothing of markets, so none is made up for it.
	st.shop.UpdateMarkets(func(m *shopsim.Markets) { m.Markets = m.Markets[:1] })
	st.catalogue = fmt.Sprintf("shopify csv %x", digest.Sum(nil))
	return nil
}
