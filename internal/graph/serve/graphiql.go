package serve

import (
	_ "embed"
	"net/http"
	"strings"
	"time"
)

//go:embed graphiql.html
var graphiqlPage string

// The queries that the explorer can open with. Each is placed in a JavaScript template literal.
const (
	ShopifyStarter = `{
  searchShopifyProducts(first: 5) {
    totalCount
    nodes {
      title
      priceRange { minVariantPrice { amount currencyCode } }
      variants { sku availableForSale }
    }
    facets { name values(limit: 3) { value count } }
  }
}`
	CatalogStarter = `{
  searchCatalogProducts(first: 5) {
    totalCount
    nodes {
      name
      sku
      priceRange { min { amount currencyCode } }
      variants { sku optionValues { code label } }
    }
    facets { label values(limit: 3) { label count } }
  }
}`
	SchemaStarter = `{
  __schema { queryType { fields { name description } } }
}`
)

// GraphiQL serves the explorer. The page holds no data, and asks for the read token itself.
func GraphiQL(starter string) http.HandlerFunc {
	page := strings.Replace(graphiqlPage, "STARTER_QUERY", starter, 1)
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		http.ServeContent(w, r, "graphiql.html", time.Time{}, strings.NewReader(page))
	}
}
