package magento_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/magentosim"
)

func TestSweepsRemoveASilentlyDeletedProductAndRewriteNoOther(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(3)...)))
	before := b.rowVersions("p1")

	b.shop.Delete(2)
	b.reconcile()
	assert.Equal(t, []string{"p1", "p3"}, b.skus("de"))

	b.shop.Delete(3)
	b.poll()
	assert.Equal(t, []string{"p1"}, b.skus("default"))
	assert.Equal(t, before, b.rowVersions("p1"))
}

func TestPagingEndsAndSkipsNothingWhenAProductGoesBetweenPages(t *testing.T) {
	t.Parallel()
	for name, repeat := range map[string]bool{"last page repeats": true, "pages run out": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serveShop(t, stocking(numbered(4)...))
			shop.Configure(func(s *sim.Settings) { s.RepeatLastPage, s.MaxPageSize = repeat, 2 })
			b := startBroker(t, shop)
			require.Equal(t, []string{"p1", "p2", "p3", "p4"}, b.skus("default"))
			assert.True(t, b.product("default", "p4").AvailableForSale)

			shop.Tweak(3, func(p *sim.Product) { p.Name = sim.Plain("not skipped") })
			var once sync.Once
			shop.Intercept(func(route string, r *http.Request) *sim.Fault {
				if route == "products" && r.URL.Query().Get("searchCriteria[filter_groups][1][filters][0][value]") == "2" {
					once.Do(func() { shop.Delete(1) })
				}
				return nil
			})
			b.reconcile()
			assert.Equal(t, []string{"p2", "p3", "p4"}, b.skus("default"))
			assert.Equal(t, "not skipped", *b.product("default", "p3").Name)
		})
	}
}

func TestAFailedLookUpDeletesNothingAndIsRetried(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(2)...)))
	before := b.rowVersions()
	b.shop.Tweak(1, func(p *sim.Product) { p.Name = sim.Plain("renamed") })
	reply := func(body string) *sim.Fault {
		return &sim.Fault{Status: http.StatusOK, ContentType: "application/json", Body: body}
	}

	for _, attempt := range []struct {
		fault *sim.Fault
		says  string
	}{
		{sim.ServerError(), "500 Internal Server Error"},
		{sim.HTMLPage(http.StatusOK), "text/html"},
		{sim.BareList(), "application/json"},
		{sim.HTMLPage(http.StatusNotFound), "404 Not Found"},
		{reply(`{"items":null}`), "no total_count"},
		{reply(`{"items":[],"total_count":2}`), "holds none"},
		{reply(`{"items":[{"id":2},{"id":2}],"total_count":9}`), "ignores the filter"},
	} {
		b.shop.Intercept(func(route string, _ *http.Request) *sim.Fault {
			if route == "products" {
				return attempt.fault
			}
			return nil
		})
		b.exec(`SELECT udl_refresh('magento', '1')`)
		b.WaitSQL(`WITH due AS (UPDATE pending_keys SET due_at = now() RETURNING last_error)
			SELECT EXISTS (SELECT FROM due WHERE strpos(last_error, $1) > 0)`, attempt.says)
		require.Equal(t, before, b.rowVersions())
	}

	b.shop.Intercept(nil)
	b.hurry()
	assert.Equal(t, "renamed", *b.product("default", "p1").Name)
}

func TestAMassDisappearancePausesDeletionsUntilTheOperatorAgrees(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(30)...)))
	for id := 3; id <= 30; id++ {
		b.shop.Delete(id)
	}
	b.shop.Tweak(1, func(p *sim.Product) { p.Price = 12 })

	b.reconcile()
	b.poll()
	assert.Len(t, b.skus("default"), 30)
	assert.Equal(t, "12.00", b.finalPrice("p1"), "edits go on meanwhile")
	assert.Contains(t, strings.Join(b.warnings(), "\n"), "lists 2 products where it had 30")
	assert.Contains(t, strings.Join(b.warnings(), "\n"), "udl_refresh('magento', 'deletions')")

	b.publish("products_deleted", 30, 2)
	assert.Len(t, b.skus("default"), 29, "an announced deletion counts, if the shop confirms it")
	assert.Contains(t, b.skus("default"), "p2")

	b.refresh("deletions")
	assert.Equal(t, []string{"p1", "p2"}, b.skus("default"))
	assert.Empty(t, b.warnings())
}

func TestThePauseEndsWhenTheProductsComeBack(t *testing.T) {
	t.Parallel()
	products := numbered(12)
	b := startBroker(t, serveShop(t, stocking(products...)))
	before := b.rowVersions()
	for _, p := range products {
		b.shop.Delete(p.ID)
	}
	b.reconcile()
	require.Contains(t, strings.Join(b.warnings(), "\n"), "deletions are paused")

	for _, p := range products {
		b.shop.Add(p)
	}
	b.reconcile()
	assert.Empty(t, b.warnings())
	assert.Equal(t, before, b.rowVersions())
}

func TestPointingTheSourceAtASmallerShopDropsTheOldProducts(t *testing.T) {
	t.Parallel()
	b := startBroker(t, serveShop(t, stocking(numbered(30)...)))
	b.RestartWith("sources:" + serveShop(t, stocking(simple(7, "other", 1))).source("magento"))
	b.WaitSQL(`SELECT ready FROM sync_status`)
	assert.Equal(t, []string{"other"}, b.skus("default"))
}
