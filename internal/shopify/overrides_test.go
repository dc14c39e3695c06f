package shopify_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

// overridden is synced, with the source "copy" over the shop.
func overridden(t *testing.T, shop *shopsim.Shop) mirror {
	m := startWith(t, shop, quickDebounce+sourceYAML(shop, adminKeys, everywhere)+
		"  copy: {type: catalog, target: shop, override: [name, description, tags, images, attributes]}\n")
	m.ready().wait(`SELECT settings ? 'languages' FROM catalog_sources WHERE name = 'copy'`)
	return m
}

func overrideMessage(second int, fields string) string {
	return fmt.Sprintf(`{"modifiedAt":%q,%s}`, time.Date(2024, 1, 1, 0, 0, second, 0, time.UTC).Format(time.RFC3339), fields)
}

func (m mirror) override(messages ...string) {
	m.t.Helper()
	reply := m.Admin(http.MethodPost, "/import/copy/products", strings.Join(messages, "\n"))
	require.Equal(m.t, http.StatusOK, reply.Status, reply.Body)
}

func TestAnOverrideReachesReadersAndIsNeverTakenForDrift(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	manual := shop.CreateFile(shopsim.File{URL: "https://cdn.example.com/manual.pdf"})
	product := shop.CreateProduct(shopsim.Product{
		Title: "Shirt", Handle: "shirt", Metafields: []shopsim.Metafield{{Key: "manual", Type: "file_reference", Value: manual.GID()}},
	})
	m := overridden(t, shop).listening()
	follower := apptest.Start(t, fmt.Sprintf("remote: {url: %q}", m.URL))
	follower.WaitReady()

	m.override(overrideMessage(1, `"id":1,"urlKey":"shirt","name":"Zephyr","attributes":{"custom.manual":"Ask us"}`))
	const query, want = `{ searchShopifyProducts(text: "zephyr") { nodes { title } } }`, `{"searchShopifyProducts":{"nodes":[{"title":"Zephyr"}]}}`
	assert.JSONEq(t, want, m.Query(query))
	follower.WaitQuery(query, want)
	assert.Equal(t, []string{"Zephyr"}, m.texts(`SELECT title FROM shopify_products`))
	assert.Equal(t, []string{"import:copy"}, m.texts(`SELECT cause FROM node_history WHERE field = 'title'`))

	settled := m.version()
	shop.Advance(overlapAndMore)
	m.delta()
	shop.Advance(overlapAndMore)
	m.delta()
	m.reconcile()
	m.refresh(product.GID())
	assert.Equal(t, settled, m.version(), "a sync wrote a node")
	require.NoError(t, app.Compare(t.Context(), m.Config, slog.New(slog.DiscardHandler), 5, func(f source.Finding) { assert.NoError(t, f.Err) }))

	m.exec(`UPDATE nodes SET data = data || '{"title": "By hand"}' WHERE handle = 'shirt'`)
	m.reconcile()
	assert.Equal(t, "Zephyr", m.product(product.GID()).Title)

	retitle(t, shop, product, "Blouse")
	m.drain()
	assert.Equal(t, "Zephyr", m.product(product.GID()).Title)
	reads := shop.Reads(product.GID())
	m.override(overrideMessage(2, `"id":1,"deleted":true`))
	assert.Equal(t, reads, shop.Reads(product.GID()))
	m.requireFaithful()
}

func TestAnOverrideForOneLanguageIsReadInThatLanguageAlone(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 3, 3, 2)
	translated := shop.CreateProduct(shopsim.Product{Title: "Mug", Handle: "mug"})
	shop.Translate(translated.GID(), shopsim.Translation{Locale: "de", Key: "title", Value: "Becher"})
	shop.CreateProduct(shopsim.Product{Title: "Pot", Handle: "pot"})
	m := overridden(t, shop)
	m.override(
		overrideMessage(1, `"id":1,"urlKey":"mug","storeView":"en","name":"Big mug"`),
		overrideMessage(1, `"id":2,"urlKey":"pot","storeView":"de","name":"Zauberkanne","tags":["neu"],"attributes":{"custom.care":"Spülen"}`),
	)
	const fields = `{ mug: shopifyProduct(handle: "mug") { title } pot: shopifyProduct(handle: "pot") { title tags metafields { value } }
		found: searchShopifyProducts(text: "zauberkanne") { totalCount } }`
	assert.JSONEq(t, `{"mug":{"title":"Big mug"},"pot":{"title":"Pot","tags":[],"metafields":[]},"found":{"totalCount":0}}`, m.Query(fields))
	assert.JSONEq(t, `{"mug":{"title":"Becher"},"pot":{"title":"Zauberkanne","tags":["neu"],"metafields":[{"value":"Spülen"}]},"found":{"totalCount":1}}`,
		m.Query(`query @inContext(language: DE) `+fields))

	settled := m.version()
	shop.Advance(overlapAndMore)
	m.delta()
	m.reconcile()
	assert.Equal(t, settled, m.version(), "a sync wrote a node")
	require.NoError(t, app.Compare(t.Context(), m.Config, slog.New(slog.DiscardHandler), 5, func(f source.Finding) { assert.NoError(t, f.Err) }))
}

func TestAMetafieldAddedInOneLanguageShowsNothingThatACountryHides(t *testing.T) {
	t.Parallel()
	shop := localizedShop(t, 1, 3, 2)
	abroad := shop.Markets().Markets[1]
	hidden := shop.CreateProduct(shopsim.Product{Title: "Knife", NotSoldIn: []string{abroad.Handle}})
	shop.CreateProduct(shopsim.Product{Title: "Pot", Handle: "pot", Metafields: []shopsim.Metafield{{Key: "pair", Type: "product_reference", Value: hidden.GID()}}})
	m := overridden(t, shop)
	m.override(overrideMessage(1, `"id":1,"urlKey":"pot","storeView":"de","attributes":{"custom.care":"Spülen"}`))
	const fields = `{ shopifyProduct(handle: "pot") { metafields { key } } }`
	assert.JSONEq(t, `{"shopifyProduct":{"metafields":[{"key":"care"},{"key":"pair"}]}}`, m.Query(`query @inContext(language: DE) `+fields))
	assert.JSONEq(t, `{"shopifyProduct":{"metafields":[{"key":"care"}]}}`, m.Query(`query @inContext(language: DE, country: `+abroad.Countries[0]+`) `+fields))
}

func TestOverridesInAnyOrderWithSyncsGiveOneMirror(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			shop := localizedShop(t, 8, 3, 2)
			s := &storm{mirror: overridden(t, shop).listening(), random: rand.New(rand.NewPCG(seed, 18))}
			shop.CaptureWebhooks(true)
			// The storm may hide or delete every product that it meets, so some come only after their overrides.
			var late []*shopsim.Product
			for _, name := range []string{"cup", "jug", "pan", "tin"} {
				late = append(late, &shopsim.Product{Title: name, Handle: name, Variants: []*shopsim.Variant{{SKU: name}}})
			}
			products, messages := append(shop.Products(), late...), make([]string, 40)
			for i := range messages {
				product := products[s.random.IntN(len(products))]
				key := []string{fmt.Sprintf(`"sku":null,"urlKey":%q`, product.Handle), fmt.Sprintf(`"sku":%q`, cmp.Or(product.Variants[0].SKU, "none"))}
				values := []string{`"name":"N%d"`, `"tags":["t%d"],"name":null`, `"attributes":{"custom.care":%d}`, `"images":["%d.jpg"]`, `"deleted":true,"name":"%d"`}
				language := []string{``, ``, `"storeView":"en",`, `"storeView":"de",`}[s.random.IntN(4)]
				messages[i] = overrideMessage(i, fmt.Sprintf(`"id":%d,%s,%s`+values[s.random.IntN(len(values))], s.random.IntN(10), key[s.random.IntN(2)], language, i))
			}

			for _, i := range s.random.Perm(len(messages)) {
				s.override(messages[i])
				for range 4 {
					s.strike()
				}
			}

			shop.ClearFaults()
			for _, product := range late {
				shop.CreateProduct(*product)
			}
			s.hurry(`SELECT state = 'idle' AND failing_keys = 0 FROM sync_status WHERE source = 'shop'`)
			s.reconcile()
			calm := overridden(t, shop)
			plain := calm.documents("updatedAt")
			calm.override(messages...)
			assert.NotEqual(t, plain, calm.documents("updatedAt"), "this history overrides nothing")
			assert.Equal(t, calm.documents("updatedAt"), s.documents("updatedAt"))

			for id := range 10 {
				s.override(overrideMessage(len(messages), fmt.Sprintf(`"id":%d,"deleted":true`, id)))
			}
			s.requireFaithful()
		})
	}
}
