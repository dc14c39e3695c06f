package graph_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/store"
)

func TestHandEditsShowInTheNextRequestOnEveryInstance(t *testing.T) {
	t.Parallel()
	a := start(t).save(smallShop("shop"))
	instances := []*instance{a, startOn(t, a.db), startOn(t, a.db, withCaches(0, 64)), startOn(t, a.db, withCaches(0, 0))}
	const query = `{ p: shopifyProduct(handle: "teapot") { title variants { sku } collections { handle } } all: allShopifyProducts { title } }`
	const all, both = `[{"title": "Mug"}, {"title": "Pot"}, {"title": "apron"}]`, `[{"handle": "kitchen"}, {"handle": "all"}]`

	for _, step := range []struct{ sql, product, all string }{
		{`UPDATE nodes SET data = data || '{"title": "Pot"}' WHERE handle = 'teapot'`, `{"title": "Pot", "variants": [{"sku": "POT"}], "collections": ` + both + `}`, all},
		{`DELETE FROM nodes WHERE sku = 'POT'`, `{"title": "Pot", "variants": [], "collections": ` + both + `}`, all},
		{`UPDATE nodes SET data = data #- '{products,0}' WHERE handle = 'kitchen'`, `{"title": "Pot", "variants": [], "collections": [{"handle": "all"}]}`, all},
		{`UPDATE nodes SET data = data || '{"handle": "pot"}' WHERE handle = 'teapot'`, `null`, all},
		{`UPDATE nodes SET data = data || '{"handle": "teapot"}' WHERE handle = 'apron'`, `{"title": "apron", "variants": [{"sku": "APRON"}], "collections": [{"handle": "all"}]}`, all},
		{`TRUNCATE nodes`, `null`, `[]`},
	} {
		a.exec(step.sql)
		for _, in := range instances {
			// The second is answered from the caches, which the next step must then get past.
			for range 2 {
				in.expect(query, `{"p": `+step.product+`, "all": `+step.all+`}`)
			}
		}
	}
}

func TestWarmProductPageRunsOnlyTheVersionCheck(t *testing.T) {
	t.Parallel()
	in := start(t, withCaches(64, 0)).save(smallShop("shop"))
	mug := map[string]any{"handle": "mug"}
	cold := in.ask(productPageQuery, mug)
	require.Empty(t, cold.Errors)

	connections := in.db.Stat().AcquireCount()
	assert.Equal(t, cold.body, in.ask(productPageQuery, mug).body)
	assert.Equal(t, connections+1, in.db.Stat().AcquireCount())

	in.exec(`UPDATE nodes SET data = data || '{"title": "Pot"}' WHERE handle = 'teapot'`)
	reads := in.service.Stats().Nodes.Reads
	assert.Equal(t, cold.body, in.ask(productPageQuery, mug).body)
	assert.Equal(t, reads, in.service.Stats().Nodes.Reads, "another product's edit evicts nothing of this page")
}

func TestCacheSmallerThanTheCatalogue(t *testing.T) {
	t.Parallel()
	small := start(t, withCaches(1, 1))
	small.saveBenchCatalogue(500)
	const query = `{ allShopifyProducts { descriptionHtml variants { sku } collections { handle } } }`
	want := startOn(t, small.db).ask(query, nil)
	require.Empty(t, want.Errors)
	for i := range 3 {
		assert.Equal(t, want.body, small.ask(query, map[string]any{"unused": i}).body)
	}
	assert.Greater(t, small.service.Stats().Nodes.Misses, int64(2*500*6), "the cache cannot have held everything")
}

// At each step one transaction stamps a product, its variant, its vendor and its
// collection with the step's number, and moves the handle "current" to it.
const (
	stampedProducts = 4
	stampedQuery    = `{
		current: shopifyProduct(handle: "current") { title variants { title } collections { title } }
		sku: shopifyProductVariant(sku: "current") { title }
		top: allShopifyProducts(sort: {field: PRICE, order: DESC}, limit: 1) { title }
		search: searchShopifyProducts(filter: {handle: {eq: "current"}}) { facets(names: "vendor") { values { value } } } }`
	stampedData = `{"current":{"title":"%[1]d","variants":[{"title":"%[1]d"}],"collections":[{"title":"%[1]d"}]},` +
		`"sku":{"title":"%[1]d"},"top":[{"title":"%[1]d"}],"search":{"facets":[{"values":[{"value":"%[1]d"}]}]}}`
)

func stampedRows(step, previous, next int) []store.Row {
	stamp, s := fmt.Sprint(step), &shop{name: "shop"}
	if previous != next {
		s.product(previous, shopdoc.Product{Title: "old"}, variant("old", "0", true))
	}
	current := variant("current", stamp, true)
	current.Title = stamp
	s.product(next, shopdoc.Product{Handle: "current", Title: stamp, Vendor: stamp}, current)
	return s.collection(1, shopdoc.Collection{Title: stamp}, next).rows
}

func TestNoAnswerIsStaleOrTornUnderConcurrentWrites(t *testing.T) {
	t.Parallel()
	first := start(t).save(newShop("shop")).save(&shop{rows: stampedRows(1, 1, 1)})
	instances := []*instance{first, startOn(t, first.db, withCaches(64, 0)), startOn(t, first.db, withCaches(0, 64))}

	var committed atomic.Int64
	var done atomic.Bool
	committed.Store(1)
	group, ctx := errgroup.WithContext(t.Context())
	group.Go(func() error {
		defer done.Store(true)
		random, previous := rand.New(rand.NewPCG(6, 6)), 1
		for step := 2; step <= 60; step++ {
			next := 1 + random.IntN(stampedProducts)
			if _, err := store.Upsert(ctx, first.db, stampedRows(step, previous, next)); err != nil {
				return err
			}
			committed.Store(int64(step))
			previous = next
			// Sometimes the writer reads its own write, which also lets the caches fill.
			if random.IntN(2) == 0 {
				if err := instances[random.IntN(len(instances))].checkStamp(step); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for reader := range 4 {
		group.Go(func() (err error) {
			for err == nil && !done.Load() {
				err = instances[reader%len(instances)].checkStamp(int(committed.Load()))
			}
			return err
		})
	}
	require.NoError(t, group.Wait())
}

func (in *instance) checkStamp(atLeast int) error {
	r, err := in.tryAsk(stampedQuery, nil)
	if err != nil {
		return err
	}
	var data struct {
		Current struct {
			Title int `json:"title,string"`
		}
	}
	if err := json.Unmarshal(r.Data, &data); err != nil {
		return fmt.Errorf("%s: %w", r.body, err)
	}
	if step := data.Current.Title; step < atLeast || string(r.Data) != fmt.Sprintf(stampedData, step) {
		return fmt.Errorf("after step %d the answer was %s", atLeast, r.body)
	}
	return nil
}
