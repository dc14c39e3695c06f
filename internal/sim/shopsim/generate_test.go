package shopsim_test

import (
	"context"
	"encoding/xml"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func listedIn(snapshot shopsim.Snapshot) []string {
	var listed []string
	for id, product := range snapshot.Products {
		if product.Listed {
			listed = append(listed, id)
		}
	}
	return listed
}

func TestGeneratedCatalogueListsExactlyWhatWasAsked(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.CaptureWebhooks(true)
	shop.Generate(shopsim.Catalog{Products: 1700, Seed: 7})
	assert.Len(t, listedIn(shop.Expect(shopsim.OnlineStore)), 1700)
	assert.Len(t, listedIn(shop.Expect(shopsim.Headless)), 1700)
	assert.Empty(t, shop.TakeWebhooks())

	titles := map[string]bool{}
	for _, product := range shop.Products() {
		titles[product.Title] = true
	}
	assert.Len(t, titles, 1705)
}

func TestBenchmarkShape(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.Generate(shopsim.BenchmarkCatalog(400))
	require.Len(t, shop.Products(), 400)
	for _, product := range shop.Products() {
		require.Len(t, product.Variants, 5)
		require.Len(t, product.Media, 4)
		require.Len(t, product.DescriptionHTML, 1536)
	}
	require.Len(t, shop.Collections(), 200)
	for _, collection := range shop.Collections() {
		require.Len(t, collection.Products, 6)
	}
}

func TestImagesAreServed(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.Generate(shopsim.Catalog{Products: 14, Images: 6})
	for _, product := range shop.Expect(shopsim.Headless).Products {
		for _, url := range product.Images {
			status, body, err := shop.get(url)
			require.NoError(t, err)
			require.Equal(t, http.StatusOK, status)
			var document struct{ XMLName xml.Name }
			require.NoError(t, xml.Unmarshal(body, &document))
			require.Equal(t, "svg", document.XMLName.Local)
		}
	}
	status, _, err := shop.get(shop.URL() + "/images/mug/red/0.svg")
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, status)
}

func TestRandomEditsAreRepeatableAndServed(t *testing.T) {
	options := shopsim.Options{ImageBaseURL: "https://cdn.example"}
	shop, twin := open(t, options), shopsim.New(t, options)
	for _, s := range []*shopsim.Shop{shop.Shop, twin} {
		s.Generate(shopsim.Catalog{Products: 10, Seed: 3})
		random := rand.New(rand.NewPCG(1, 2))
		for range 1000 {
			require.NotContains(t, s.RandomEdit(random), "failed")
		}
	}
	expected := shop.Expect(shopsim.Headless)
	assert.Equal(t, twin.Expect(shopsim.Headless), expected)

	served := shop.storefront(`{ products(first: 250) { nodes { id } } }`, nil).at("data.products.nodes.id")
	assert.ElementsMatch(t, listedIn(expected), served)
	var variants []string
	for _, product := range shop.Products() {
		for _, variant := range product.Variants {
			variants = append(variants, variant.GID())
		}
	}
	assert.ElementsMatch(t, variants, at(shop.export(`{ productVariants { edges { node { id } } } }`), "id"))
}

func TestTradeChangesPricesAndStock(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	draft := shop.CreateProduct(shopsim.Product{Title: "Draft", Status: shopsim.Draft})
	shop.CaptureWebhooks(true)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- shop.Trade(ctx, time.Millisecond, func(shopsim.ID) bool { return false }) }()

	var repriced, sold bool
	require.Eventually(t, func() bool {
		for _, webhook := range shop.TakeWebhooks() {
			sold = sold || webhook.Topic == "inventory_levels/update"
			repriced = repriced || (webhook.Topic == "products/update" && !strings.Contains(string(webhook.Body), `"price":"10.00"`))
		}
		return repriced && sold
	}, patience, pollInterval)
	stop()
	require.NoError(t, <-done)
	assert.Contains(t, []string{"8.00", "9.00", "9.50", "10.00"}, shop.Product(product.ID).Variants[0].Price)
	assert.Equal(t, draft, shop.Product(draft.ID))
}

func TestTradeLeavesAKeptPriceAlone(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.CreateProduct(shopsim.Product{Title: "Mug"})
	ctx, stop := context.WithCancel(t.Context())
	require.NoError(t, shop.Trade(ctx, time.Millisecond, func(shopsim.ID) bool {
		stop()
		return true
	}))
	assert.Equal(t, "10.00", shop.Product(product.ID).Variants[0].Price)
}

func TestLoadCSV(t *testing.T) {
	shop := open(t, shopsim.Options{})
	_, err := shop.LoadCSV(strings.NewReader("Handle,Title,Variant Price\nmug,Mug,5\ntee,Tee,free\n"))
	require.ErrorContains(t, err, "line 3")
	assert.Empty(t, shop.Products())

	listed, err := shop.LoadCSV(strings.NewReader(`Handle,Title,Type,Status,Published,Variant Price,Variant Image
mug,Mug,Kitchen,active,true,5,https://cdn.example/mug.jpg
tee,Tee,Tops,draft,true,9,
cap,Cap,Hats,active,false,7,
`))
	require.NoError(t, err)
	assert.Equal(t, 1, listed)
	requireJSON(t, `{"collections": {"nodes": [{"title": "Kitchen"}]}, "products": {"nodes": [{"handle": "mug", "variants": {"nodes": [
		{"title": "Default Title", "availableForSale": true, "price": {"amount": "5.0"}, "image": {"url": "https://cdn.example/mug.jpg", "width": null}}
	]}}]}}`, shop.storefront(`{
		collections(first: 9) { nodes { title } }
		products(first: 9) { nodes { handle variants(first: 9) { nodes { title availableForSale price { amount } image { url width } } } } }
	}`, nil).at("data"))
}
