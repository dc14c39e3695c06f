package shopify_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

func shopWithContent(t testing.TB) *shopsim.Shop {
	shop := generatedShop(t, 12)
	shop.GenerateContent()
	return shop
}

// requireContent also fails for anything hidden, which the shop does not expect.
func (d database) requireContent() {
	d.t.Helper()
	require.Equal(d.t, d.shop.ExpectContent(shopsim.Headless), shoptest.StoredContent(d.t, d.db, "shop"))
}

func TestContentEqualsTheShopAfterOnePollWhateverWebhooksWereLost(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			shop, random := shopWithContent(t), rand.New(rand.NewPCG(seed, 1))
			s := &storm{mirror: synced(t, shop).listening(), random: random}
			s.requireContent()
			shop.CaptureWebhooks(true)

			for round := range 6 {
				for range 30 {
					if traces := []shopsim.EditOption{shopsim.Silent, shopsim.Untraced}[:random.IntN(3)]; random.IntN(5) == 0 {
						t.Log(shop.RandomEdit(random))
					} else {
						t.Log(shop.RandomContentEdit(random, traces...))
					}
				}
				s.backlog = append(s.backlog, shop.TakeWebhooks()...)
				s.deliverSome()
				s.drain()
				if round%2 == 1 {
					shop.Advance(2 * time.Hour)
				}
				s.delta()
				s.requireContent()
			}

			s.requireFaithful()
			assert.Empty(t, s.texts(`SELECT ref FROM nodes, unnest(refs) ref WHERE ref NOT IN (SELECT id FROM nodes)`), "names of what is not stored")
			before := s.version()
			s.delta()
			s.reconcile()
			assert.Equal(t, before, s.version(), "neither a poll nor a reconcile has anything left to write")
		})
	}
}
