package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/udl-go/udl/internal/sim/magentosim"
)

const (
	magentoName     = "magento"
	magentoProducts = 60
	overrideName    = "cms"
)

// addMagento sets up a shop with an English and a German store view, and a
// CMS that overrides the first product's description in both.
func (st *stage) addMagento() error {
	shop := magentosim.New(magentosim.Generate(magentoProducts))
	shop.Configure(func(s *magentosim.Settings) { s.MediaURL = st.url + picturePrefix + "/media/" })
	server := httptest.NewServer(shop)
	st.onClose(func() error {
		server.Close()
		return nil
	})
	subscriber := magentosim.Subscriber{URL: st.url + "/_webhooks/" + magentoName + "/sync", Secret: rand.Text()}

	st.catalogue = fmt.Sprintf("magento %d", magentoProducts)
	st.routes[picturePrefix+"/media/*"] = http.StripPrefix(picturePrefix, shop)
	st.sources[magentoName] = settings{
		"type":     "magento",
		"base_url": server.URL,
		"oauth": settings{
			"consumer_key": magentosim.ConsumerKey, "consumer_secret": magentosim.ConsumerSecret,
			"access_token": magentosim.AccessToken, "access_token_secret": magentosim.AccessTokenSecret,
		},
		"webhook_secret":   subscriber.Secret,
		"poll":             "10s",
		"stock_quantities": true,
	}
	st.sources[overrideName] = settings{"type": "catalog", "override": []string{"description"}}

	sku := shop.Products()[0].SKU
	st.seeds = append(st.seeds, func(ctx context.Context) error { return st.overrideDescription(ctx, sku) })
	st.edits = append(st.edits, func(ctx context.Context) error { return shop.Trade(ctx, editInterval, subscriber) })
	const fields = "name description price { final { amount currencyCode } } stock { quantity }"
	st.query = fmt.Sprintf(`{ english: catalogProduct(sku: %[1]q) { %[2]s } german: catalogProduct(storeView: "de", sku: %[1]q) { %[2]s } }`, sku, fields)
	return nil
}

func (st *stage) overrideDescription(ctx context.Context, sku string) error {
	return st.post(ctx, "/import/"+overrideName+"/products", fmt.Sprintf(`[
		{"id": "story", "modifiedAt": %[1]q, "sku": %[2]q, "description": "<p>This text comes from the CMS. The price comes from Magento.</p>"},
		{"id": "story", "modifiedAt": %[1]q, "storeView": "de", "description": "<p>Dieser Text kommt aus dem CMS. Der Preis kommt aus Magento.</p>"}
	]`, time.Now().UTC().Format(time.RFC3339), sku))
}
