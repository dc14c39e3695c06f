package feedtest

import (
	"fmt"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// ShopYAML configures a simulated shop as the source "shop".
func ShopYAML(shop *shopsim.Shop) string {
	return fmt.Sprintf(`sources:
  shop: {type: shopify, store_domain: %s, api_url: '%s', admin_access_token: %s, webhook_secret: %s, publication: Headless}
`, shop.Domain(), shop.URL(), shopsim.AdminToken, shopsim.ClientSecret)
}
