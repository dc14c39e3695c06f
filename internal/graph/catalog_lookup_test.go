package graph_test

import (
	"testing"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/read/refusal"
)

func TestAProductWinsTheURLKeyThatItsVariantsRepeat(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.importCatalog("pim", message.Products, `"id":91,"sku":"child","urlKey":"shirt","visibility":"none"`)
	in.expect(`{ catalogProduct(urlKey: "shirt") { sku } }`, `{"catalogProduct":{"sku":"child"}}`)

	in.importCatalog("pim", message.Products, `"id":92,"sku":"parent","urlKey":"shirt"`)
	in.importCatalog("pim", message.Products, `"id":93,"sku":"latecomer","urlKey":"shirt"`)
	in.expect(`{ catalogProduct(urlKey: "shirt") { sku } }`, `{"catalogProduct":{"sku":"parent"}}`)
	in.expect(`{ catalogProduct(urlKey: "shirt", sku: "child") { sku } }`, `{"catalogProduct":{"sku":"child"}}`)
}

func TestAURLKeyInTwoSourcesNeedsTheSource(t *testing.T) {
	t.Parallel()
	in := startCatalog(t)
	in.importCatalog("pim", message.Products, `"id":90,"sku":"from-pim","urlKey":"same"`)
	in.importCatalog("erp", message.Products, `"id":90,"sku":"from-erp","urlKey":"same"`)

	in.expectError(`{ catalogProduct(urlKey: "same") { sku } }`, refusal.Ambiguous, "erp and pim")
	in.expect(`{ a: catalogProduct(urlKey: "same", source: "pim") { sku } b: catalogProduct(urlKey: "same", source: "erp") { sku } }`,
		`{"a":{"sku":"from-pim"},"b":{"sku":"from-erp"}}`)
}
