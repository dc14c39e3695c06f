package catalog_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model"
)

// tenViews makes a step of 1,000 nodes out of 100 entities.
const tenViews = "store_views: [default, b, c, d, e, f, g, h, i, j]"

// largestCommit returns the most change numbers that one transaction has drawn. An update draws two.
func (s *shop) largestCommit() (largest int) {
	s.t.Helper()
	require.NoError(s.t, s.pool.QueryRow(s.t.Context(),
		`SELECT max(written) FROM (SELECT seq - lag(seq) OVER (ORDER BY seq) AS written FROM commits) c`).Scan(&largest))
	return largest
}

func (s *shop) count(where string) (count int) {
	s.t.Helper()
	require.NoError(s.t, s.pool.QueryRow(s.t.Context(), `SELECT count(*) FROM nodes WHERE type = 'CatalogProduct' AND `+where).Scan(&count))
	return count
}

func TestAChangeThatReachesManyNodesCommitsInSteps(t *testing.T) {
	t.Parallel()
	s := newShop(t, "pim: {type: catalog, "+tenViews+"}")
	s.post("pim", message.Products, numberedProducts(220, `,"categoryIds":[1],"attributes":{"color":"red"}`)...)

	s.send("pim", message.Categories, `"id":1`)
	assert.Equal(t, 2200, s.count(`cardinality(refs) = 1`))
	s.send("pim", message.Categories, `"id":1,"enabled":false`)
	assert.Zero(t, s.count(`cardinality(refs) = 1`))
	s.send("pim", message.Attributes, `"id":"color","visible":true`)
	assert.Equal(t, 2200, s.count(`data ? 'attributes'`))
	s.configure("pim: {type: catalog, enabled: false, " + tenViews + "}")
	assert.Empty(t, s.column(`SELECT id FROM nodes`))
	assert.LessOrEqual(t, s.largestCommit(), 2100)
}

func TestEveryStepShowsWholeProductsAndAnotherInstanceFinishes(t *testing.T) {
	t.Parallel()
	s := newShop(t, oneMagento)
	views := []model.StoreView{{Code: "default"}}
	s.setViews("shop", views...)
	// The children sort before their parents, and a step ends inside a family unless it takes care.
	var products, variants []string
	for parent := range 30 {
		products = append(products, fmt.Sprintf(`"id":"p%d"`, parent))
		for child := range 6 {
			products = append(products, fmt.Sprintf(`"id":"c%d-%d","price":{"regular":1}`, child, parent))
			variants = append(variants, fmt.Sprintf(`"id":"%d-%d","parentId":"p%[2]d","productId":"c%[1]d-%[2]d"`, child, parent))
		}
	}
	s.pull(message.Products, products...)
	s.pull(message.Variants, variants...)

	// Only the first step commits, as when the process is killed after it.
	for _, code := range strings.Split("bcdefghij", "") {
		views = append(views, model.StoreView{Code: code})
	}
	s.setViews("shop", views...)
	assert.Less(t, s.count(`scope = 'b'`), 210)
	assert.Positive(t, s.count(`scope = 'b'`))
	assert.Equal(t, s.count(`scope = 'b'`), 7*s.count(`scope = 'b' AND jsonb_array_length(data -> 'variants') = 6`))
	assert.Len(t, s.storeViews(), 1, "a view must not be readable before its products are")

	ctx, stop := context.WithCancel(t.Context())
	var other errgroup.Group
	other.Go(func() error { return catalog.New(s.pool).Run(ctx, slog.New(slog.DiscardHandler)) })
	assert.Eventually(t, func() bool { return len(s.storeViews()) == 10 }, 2*time.Minute, 50*time.Millisecond)
	stop()
	require.ErrorIs(t, other.Wait(), context.Canceled)
	assert.Equal(t, 2100, s.count(`true`))

	s.inTx(func(tx pgx.Tx) error { return s.ForgetSource(t.Context(), tx, "shop") })
	require.NoError(t, s.Settle(t.Context()))
	assert.Empty(t, s.column(`SELECT id FROM nodes UNION ALL SELECT entity FROM catalog_members`))
}

func TestABlockedImportGivesUp(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.SetPatience(100 * time.Millisecond)
	for _, lock := range []string{"udl_lock_numbering()", "pg_advisory_xact_lock(7695471, 0)"} {
		holder, err := s.pool.Begin(t.Context())
		require.NoError(t, err)
		_, err = holder.Exec(t.Context(), "SELECT "+lock)
		require.NoError(t, err)
		var senders errgroup.Group
		for range 8 {
			senders.Go(func() error {
				_, err := s.Import(t.Context(), "pim", message.Products, strings.NewReader(mugAt(1, `"sku":"mug"`)))
				assert.ErrorIs(t, err, catalog.ErrBusy)
				return nil
			})
		}
		require.NoError(t, senders.Wait())
		require.NoError(t, holder.Rollback(t.Context()))
	}
	s.SetPatience(time.Minute)
	assert.Equal(t, 1, s.post("pim", message.Products, mugAt(1, `"sku":"mug"`)).Applied)
}
