package catalog_test

import (
	"context"
	"encoding/json"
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
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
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

func TestALargeLookUpWritesOneStepAndOwesTheRest(t *testing.T) {
	t.Parallel()
	s := newShop(t, oneMagento)
	var views []model.StoreView
	for _, code := range strings.Split("abcdefghij", "") {
		views = append(views, model.StoreView{Code: code})
	}
	s.setViews("shop", views...)
	numbered := func(fields string) (messages []string) {
		for id := range 330 {
			messages = append(messages, fmt.Sprintf(`"id":%d,%s`, id, fields))
		}
		return messages
	}
	// Unlike s.pull, this allows a document to name a node that a later step deletes or writes.
	pull := func(kind message.Kind, fields ...string) {
		batch := source.Import{Kind: string(kind)}
		for _, each := range fields {
			batch.Messages = append(batch.Messages, json.RawMessage(s.stamped(each)))
		}
		require.NoError(t, store.Write(t.Context(), s.pool, func(tx pgx.Tx) error {
			_, rejected, err := s.ImportTx(t.Context(), tx, "shop", nil, []source.Import{batch})
			assert.Empty(t, rejected)
			return err
		}))
	}
	settled := func(where string) int {
		require.NoError(t, s.Settle(t.Context()))
		return s.count(where)
	}

	pull(message.Categories, numbered(`"name":"Mugs"`)...)
	pull(message.Products, numbered(`"categoryIds":[1]`)...)
	assert.Equal(t, 3300, settled(`cardinality(refs) = 1`))

	// Magento sends its whole tree for a change of one category, which must not wait for the others.
	pull(message.Categories, append(numbered(`"name":"Mugs"`), `"id":1,"enabled":false`)...)
	assert.Len(t, s.column(`SELECT id FROM nodes WHERE type = 'CatalogCategory'`), 3290)
	assert.Zero(t, settled(`cardinality(refs) = 1`))

	pull(message.Products, numbered(`"enabled":false`)...)
	assert.Equal(t, 2300, s.count(`true`))
	pull(message.Products, numbered(`"enabled":true`)[200:]...)
	assert.Equal(t, 1300, settled(`true`), "a product that is back must outlive its owed deletion")
	assert.LessOrEqual(t, s.largestCommit(), 2600)
}

func TestTheUsersOfAnAttributeAreFoundByIndex(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	s.inTx(func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), `INSERT INTO catalog_layers
			SELECT 'pim:products:' || n, '{}', CASE WHEN n > 19990 THEN '{color,rare}' ELSE '{color}' END::text[] FROM generate_series(1, 20000) n;
			ANALYZE catalog_layers`)
		require.NoError(t, err)
		const rowsRead = `SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'catalog_layers'`
		var before, found, after int
		require.NoError(t, tx.QueryRow(t.Context(), rowsRead).Scan(&before))
		require.NoError(t, tx.QueryRow(t.Context(), `SELECT count(*) FROM udl_layers_with_attributes('{rare}', 1001)`).Scan(&found))
		require.NoError(t, tx.QueryRow(t.Context(), rowsRead).Scan(&after))
		assert.Equal(t, []int{10, 10}, []int{found, after - before})
		return nil
	})
}
