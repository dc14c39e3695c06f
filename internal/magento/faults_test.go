package magento_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestARefusedBearerTokenNamesTheSettingAndDeletesNothing(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, stocking(numbered(2)...))
	shop.Configure(func(s *sim.Settings) { s.AllowBearer = true })
	b := startBrokerWith(t, shop, fmt.Sprintf("sources: {magento: {type: magento, base_url: %q, bearer_token: %s}}", shop.url, sim.AccessToken))
	before := b.rowVersions()

	shop.Configure(func(s *sim.Settings) { s.AllowBearer = false })
	b.request(true)
	b.WaitSQL(`SELECT state = 'failing' FROM sync_status`)
	problem := b.texts(`SELECT last_error FROM sync_status`)[0]
	assert.Contains(t, problem, "oauth/consumer/enable_integration_as_bearer")
	assert.Contains(t, problem, "OAuth")
	assert.NotContains(t, problem+b.Log(), sim.AccessToken)
	assert.Equal(t, before, b.rowVersions())

	shop.Add(simple(3, "p3", 1))
	b.RestartWith("sources:" + shop.source("magento"))
	b.reconcile()
	assert.Equal(t, []string{"p1", "p2", "p3"}, b.skus("default"))
}

func TestOAuthSignsSlashesCommasSpacesAndDates(t *testing.T) {
	t.Parallel()
	for name, noMSI := range map[string]bool{"with MSI": false, "without MSI": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			skus := []string{"A/10", "B,2 x", "C+=&%ü?#*~"}
			shop := serveShop(t, stocking(simple(1, skus[0], 1), simple(2, skus[1], 2), simple(3, skus[2], 3)))
			shop.Configure(func(s *sim.Settings) { s.NoMSI = noMSI })
			b := startBroker(t, shop)

			for i, sku := range skus {
				b.assertField("default", sku, "stock", `{"inStock":true,"quantity":5}`)
				shop.Tweak(i+1, func(p *sim.Product) { p.Name = sim.Plain("by SKU") })
				b.refresh(sku)
				assert.Equal(t, "by SKU", *b.product("default", sku).Name)
				shop.Save(i+1, func(p *sim.Product) { p.Name = sim.Plain("by date") })
			}
			b.poll()
			assert.Equal(t, []string{"by date"}, b.texts(`SELECT DISTINCT data->>'name' FROM nodes WHERE type = 'CatalogProduct'`))
		})
	}
}

func TestAConfigurableWithoutAttributesIsReportedAndStopsNothing(t *testing.T) {
	t.Parallel()
	products := append(tee(), simple(4, "last", 1))
	products[2].VariesBy = nil
	b := startBroker(t, serveShop(t, stocking(products...)))
	assert.Equal(t, []string{"last", "tee", "tee-m", "tee-s"}, b.skus("default"))
	assert.Equal(t, []string{"product 3 (tee) is configurable but has no configurable attribute, so it has no variants"}, b.warnings())

	b.shop.Save(3, func(p *sim.Product) { p.VariesBy = []string{"size"} })
	b.poll()
	assert.Len(t, b.product("default", "tee").Variants, 2)
	assert.Empty(t, b.warnings())
}

func TestProductsThatCannotBeReadAreReportedAndStopNoOther(t *testing.T) {
	t.Parallel()
	products := append(tee(), numbered(9)[3:]...)
	products[0].Crashes = true
	products[4].Raw = map[string]any{"price": "twelve"}
	products[5].Raw = map[string]any{"sku": nil}
	products[6].Unpriceable = true
	shop := serveShop(t, stocking(products...))
	shop.Configure(func(s *sim.Settings) { s.NoMSI = true })
	shop.Intercept(func(route string, r *http.Request) *sim.Fault {
		if route == "stockStatus" && strings.HasSuffix(r.URL.Path, "/p8") {
			return sim.ServerError()
		}
		return nil
	})
	b := startBroker(t, shop)

	assert.Equal(t, []string{"p4", "p9", "tee", "tee-m"}, b.skus("default"))
	warnings := b.warnings()
	require.Len(t, warnings, 5)
	for i, says := range []string{"product 1 .*500", "product 5 .*twelve", "product 6 .*no SKU", "product 7 .*GraphQL", "product 8 .*stockStatuses"} {
		assert.Regexp(t, says, warnings[i])
	}

	shop.Intercept(nil)
	for _, p := range products {
		shop.Tweak(p.ID, func(p *sim.Product) { p.Crashes, p.Raw, p.Unpriceable = false, nil, false })
	}
	b.hurry()
	assert.Len(t, b.skus("default"), 9)
	assert.Len(t, b.product("default", "tee").Variants, 2)
	assert.Empty(t, b.warnings())
}

func TestAFirstSyncThatCannotReadProductsIsNotReady(t *testing.T) {
	t.Parallel()
	shop := serveShop(t, stocking(numbered(2)...))
	shop.Intercept(func(route string, _ *http.Request) *sim.Fault {
		if route == "graphql" {
			return sim.HTMLPage(http.StatusForbidden)
		}
		return nil
	})
	server := apptest.Start(t, "sources:"+shop.source("magento"))
	server.WaitSQL(`SELECT state = 'failing' AND NOT ready AND last_error LIKE '%GraphQL%403%' FROM sync_status`)
}

func TestACategoryThatCannotBeDecodedIsKeptAndStopsNothing(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(1)...)))
	list := func(position, key string) {
		b.shop.Intercept(func(route string, r *http.Request) *sim.Fault {
			if route != "categories" || r.URL.Query().Has("fields") {
				return nil
			}
			return &sim.Fault{Status: http.StatusOK, ContentType: "application/json", Body: `{"total_count":3,"items":[
				{"id":900,"path":"1/2/900","is_active":true,"custom_attributes":[{"attribute_code":"url_key","value":"odd"}],"position":` + position + `},
				{"id":901,"path":"1/2/900/901","is_active":true,"custom_attributes":[{"attribute_code":"url_key","value":"below"}]},
				{"id":902,"path":"1/2/902","is_active":true,"custom_attributes":[{"attribute_code":"url_key","value":"` + key + `"}]}]}`}
		})
	}
	b.shop.DeleteCategory(2)
	list("1", "before")
	b.reconcile()

	list(`"first"`, "after")
	b.shop.Tweak(1, func(p *sim.Product) { p.Price = 12 })
	b.reconcile()
	assert.Equal(t, []string{"after", "odd", "odd/below"}, b.categoryPaths("default"))
	assert.Equal(t, "12.00", b.finalPrice("p1"))
	require.Len(t, b.warnings(), 1)
	assert.Contains(t, b.warnings()[0], "category 900")
}
