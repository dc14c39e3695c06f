// Command dump prints every operation sent to Shopify as JSON, for the schema check.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

func main() {
	admin, storefront := shopql.Operations()
	err := json.NewEncoder(os.Stdout).Encode(map[string]any{
		"version":    config.DefaultShopify("").APIVersion,
		"operations": map[string][]string{"admin": admin, "storefront-graphql": storefront},
	})
	if err != nil {
		log.Fatal(err)
	}
}
