package magento_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/magento"
	sim "github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// countingMirror counts the products' records that a source loads.
type countingMirror struct {
	source.Mirror
	records int
}

func (m *countingMirror) count(values map[string]string, err error) (map[string]string, error) {
	for name := range values {
		if strings.HasPrefix(name, "product/") {
			m.records++
		}
	}
	return values, err
}

func (m *countingMirror) State(ctx context.Context, prefix string) (map[string]string, error) {
	return m.count(m.Mirror.State(ctx, prefix))
}

func (m *countingMirror) Values(ctx context.Context, names []string) (map[string]string, error) {
	return m.count(m.Mirror.Values(ctx, names))
}

// The steps share one shop, since its first sync takes most of the time.
func TestTheWorkOnALargeShopFollowsWhatChanged(t *testing.T) {
	t.Parallel()
	const count = 1250
	b := startBroker(t, serveShop(t, stocking(numbered(count)...)), "store_views: [default]")
	require.Len(t, b.skus("default"), count)
	b.shop.StopClock(time.Now())
	b.poll()

	t.Run("a quiet poll looks at a sample", func(t *testing.T) {
		tx, err := b.DB.Begin(t.Context())
		require.NoError(t, err)
		defer func() { require.NoError(t, tx.Rollback(t.Context())) }()
		cfg := oauthConfig(b.shop.url)
		cfg.StoreViews = map[string]string{"default": "default"}
		shop := magento.New(cfg)
		mirror := &countingMirror{Mirror: store.NewMirror(tx, shop)}

		prices, quantities := b.shop.Requests("price"), b.shop.Requests("salable quantity")
		changes, err := shop.Delta(t.Context(), mirror)
		require.NoError(t, err)
		assert.Empty(t, changes.Marks)
		assert.InDelta(t, 104, b.shop.Requests("price")-prices, 4)
		assert.InDelta(t, 20, b.shop.Requests("salable quantity")-quantities, 4)
		assert.Less(t, mirror.records, 140)
	})

	t.Run("a reconcile rewrites nothing", func(t *testing.T) {
		const versions = `SELECT entity || '@' || xmin FROM catalog_layers
			UNION ALL SELECT name || '@' || xmin || ' ' || xmax FROM source_state WHERE name LIKE '%/%' ORDER BY 1`
		before := b.texts(versions)
		b.reconcile()
		assert.Zero(t, len(slices.DeleteFunc(b.texts(versions), func(row string) bool { return slices.Contains(before, row) })), "rows written")
	})

	t.Run("one changed price hurries the sweep through the rest", func(t *testing.T) {
		var everyTenth []int
		for id := 1; id <= count; id += 10 {
			everyTenth = append(everyTenth, id)
		}
		b.shop.SaveRule(sim.Rule{ID: 1, Percent: 50, Products: everyTenth})
		for range 3 {
			b.poll()
		}
		assert.Len(t, b.texts(`SELECT sku FROM nodes WHERE data#>>'{price,final,amount}' = '5.00'`), len(everyTenth))
	})

	t.Run("an order is found at once", func(t *testing.T) {
		for _, id := range []int{2, 602, 1202} {
			b.shop.Order(id, 1)
		}
		b.poll()
		assert.Len(t, b.texts(`SELECT sku FROM nodes WHERE data#>>'{stock,quantity}' = '4'`), 3)
	})

	t.Run("a full sync polls as it goes, and finds every deletion", func(t *testing.T) {
		b.shop.Delete(5)
		var once sync.Once
		b.shop.Intercept(func(route string, r *http.Request) *sim.Fault {
			if route == "products" && strings.Contains(r.URL.RawQuery, "1100%2C") {
				once.Do(func() {
					b.shop.Delete(1100)
					b.shop.Save(7, func(p *sim.Product) { p.Name = sim.Plain("saved after the sync read it") })
					b.shop.SetClock(time.Now().Add(2 * time.Hour))
				})
			}
			return nil
		})
		reads, listings := b.shop.Reads("default", 500), b.shop.Reads("all", 1230)
		b.reconcile()
		assert.Equal(t, "saved after the sync read it", *b.product("default", "p7").Name)
		assert.Len(t, b.skus("default"), count-2)
		assert.Equal(t, reads+1, b.shop.Reads("default", 500), "a product that a step met is not confirmed again")
		assert.Equal(t, listings+1, b.shop.Reads("all", 1230), "a step that stops for a poll leaves no listing unused")
	})
}
