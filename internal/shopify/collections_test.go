package shopify_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// largeMembers takes three look-ups to read.
const largeMembers = 3000

// largeCollection has drafts for most of its members, which are as slow to read and quick to store.
func largeCollection(t *testing.T) (*shopsim.Shop, *shopsim.Collection, mirror) {
	shop := newShop(t)
	members := make([]shopsim.ID, largeMembers)
	for i := range members {
		product := shopsim.Product{Title: fmt.Sprint("Member ", i), Status: shopsim.Draft}
		if i%100 == 0 {
			product.Status = shopsim.Active
		}
		members[i] = shop.CreateProduct(product).ID
	}
	collection := shop.CreateCollection(shopsim.Collection{Title: "All", Products: members})
	return shop, collection, atRest(t, shop).listening()
}

func announce(m mirror, collection *shopsim.Collection) {
	m.deliver(m.shop.SignWebhook("collections/update", fmt.Appendf(nil, `{"id":%d}`, collection.ID)))
}

// duringScan calls act once, while the shop holds back its reply to the first request for more members.
func duringScan(shop *shopsim.Shop, act func()) {
	var once sync.Once
	shop.BeforeReply(func(r shopsim.Request) {
		if r.Operation == "CollectionMembers" {
			once.Do(act)
		}
	})
}

func (d database) requireNoScan() {
	d.t.Helper()
	require.Empty(d.t, d.texts(`SELECT name FROM source_state WHERE name LIKE 'members:%'`))
}

func TestALargeCollectionIsReadOnceAndEditsGoInBetween(t *testing.T) {
	t.Parallel()
	shop, collection, m := largeCollection(t)
	product := shop.Products()[0]
	version := m.version()
	announce(m, collection)
	m.drain()
	assert.Len(t, operations(shop, "CollectionMembers"), largeMembers/250-1)
	assert.Equal(t, version, m.version())

	shop.ResetLog()
	duringScan(shop, func() {
		assert.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Vendor = "Edited" }, shopsim.Silent))
		_, err := m.DB.Exec(t.Context(), `SELECT udl_refresh('shop', $1)`, product.GID())
		assert.NoError(t, err)
	})
	require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { slices.Reverse(c.Products[1000:2000]) }))
	m.drain()

	m.requireFaithful()
	m.requireNoScan()
	reads := operations(shop, "CollectionMembers", "ProductsByID")
	assert.Equal(t, 5, slices.IndexFunc(reads, func(r shopsim.Request) bool { return r.Operation == "ProductsByID" }))
}

func TestALargeCollectionThatChangesWhileItIsReadEndsRight(t *testing.T) {
	t.Parallel()
	shop, collection, m := largeCollection(t)
	editDuringScan := func(edit func(*shopsim.Collection)) {
		duringScan(shop, func() {
			assert.NoError(t, shop.UpdateCollection(collection.ID, edit, shopsim.Silent))
			_, err := m.DB.Exec(t.Context(), `SELECT udl_refresh('shop', $1)`, collection.GID())
			assert.NoError(t, err)
		})
		announce(m, collection)
		m.drain()
		m.requireFaithful()
		m.requireNoScan()
	}

	editDuringScan(func(c *shopsim.Collection) { slices.Reverse(c.Products) })
	editDuringScan(func(c *shopsim.Collection) { c.HiddenFrom = shopsim.Headless })
	require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { c.HiddenFrom = 0 }))
	editDuringScan(func(c *shopsim.Collection) { c.Products = c.Products[:200] })
}

func TestALargeCollectionsTitleDoesNotWaitForItsMembers(t *testing.T) {
	t.Parallel()
	shop, collection, m := largeCollection(t)
	members := m.members(collection)
	shop.Fail(shopsim.Fault{Skip: 5, Code: "BAD_REQUEST", Times: shopsim.Forever, Field: "collection"})

	require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) {
		c.Title = "Edited"
		slices.Reverse(c.Products)
	}))
	m.wait(`SELECT failing_keys = 1 FROM sync_status`)
	assert.Equal(t, []string{"Edited"}, m.texts(`SELECT title FROM shopify_collections`))
	assert.Equal(t, members, m.members(collection))

	shop.ClearFaults()
	m.drain()
	m.requireFaithful()
	m.requireNoScan()
}

func TestAScanFromBeforeAFullSyncIsNotContinued(t *testing.T) {
	t.Parallel()
	shop, collection, m := largeCollection(t)
	shop.Fail(shopsim.Fault{Skip: 5, Status: http.StatusLocked, Times: shopsim.Forever, Field: "collection"})
	announce(m, collection)
	m.wait(`SELECT failing_keys = 1 FROM sync_status`)
	// An export drops a backlog of such keys.
	m.exec(`DELETE FROM pending_keys`)
	require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { slices.Reverse(c.Products) }, shopsim.Silent))
	m.reconcile()
	shop.ClearFaults()
	version := m.version()

	m.refresh(collection.GID())

	assert.Equal(t, version, m.version())
	m.requireNoScan()
}

func TestSeveralLargeCollectionsAreAllRead(t *testing.T) {
	t.Parallel()
	shop, first, m := largeCollection(t)
	var gids []string
	for i := range 3 {
		gids = append(gids, shop.CreateCollection(shopsim.Collection{Title: "Part", Products: first.Products[i*200:]}, shopsim.Silent).GID())
	}

	m.refresh(gids...)

	m.requireFaithful()
	m.requireNoScan()
}
