package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/config"
)

func TestOverridesThatCouldNotWorkAreRefused(t *testing.T) {
	const shop = "sources:\n  shop: {type: shopify, store_domain: a.myshopify.com, admin_access_token: t}\n  other: "
	const space = "{type: contentful, space_id: s, access_token: t, link: {story: {field: sku, to: sku, override: "
	for source, want := range map[string]string{
		"{type: catalog, target: shop, override: [name, price]}":            "price cannot be overridden here, since checkout would disagree",
		"{type: catalog, target: shop, override: [stock.quantity]}":         "checkout would disagree",
		"{type: catalog, target: shop, override: [urlKey]}":                 "the fields are name, description",
		"{type: catalog, target: shop, override: [attributes.care]}":        "such as attributes.custom.care",
		"{type: catalog, target: shop}":                                     "needs override",
		"{type: catalog, target: store, override: [name]}":                  "those are: shop",
		"{type: catalog, target: shop, override: [name], store_views: [a]}": "does not go with target",
		space + "{price.regular: cost}}}}":                                  "checkout would disagree",
		space + "{title: title}}}}":                                         "the fields are name, description",
		"{type: push, link: {A: {field: a, to: sku, override: {name: b}}}}": "is for Contentful",
	} {
		_, err := config.Parse([]byte(shop+source), nil)
		assert.ErrorContains(t, err, want, source)
	}
}
