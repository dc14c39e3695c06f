package shopify_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestLongListsSurviveExportDeltaAndWebhook(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2048)
	members := make([]shopsim.ID, 600)
	for i := range members {
		members[i] = shop.CreateProduct(shopsim.Product{Title: fmt.Sprint("Member ", i)}).ID
	}
	collection := shop.CreateCollection(shopsim.Collection{Title: "All", Products: members})
	m := atRest(t, shop)
	edit := func(price string) {
		require.NoError(t, shop.UpdateVariant(product.Variants[2047].ID, func(v *shopsim.Variant) { v.Price = price }))
		require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { slices.Reverse(c.Products[500:]) }))
	}
	m.requireFaithful()

	edit("1.00")
	m.delta()
	m.requireFaithful()

	m.listening()
	edit("2.00")
	m.settle()
	m.requireFaithful()
	assert.Len(t, m.product(product.GID()).Variants, 2048)
	assert.Len(t, m.members(collection), 600)
}

func TestLookupFollowsEveryNestedPage(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	m := synced(t, shop)
	const many = 40
	product := shopsim.Product{Title: "Busy", Tags: []string{"all"}, Options: []string{"Size"}, Variants: sizes(2)}
	collection := shopsim.Collection{Title: "Annotated"}
	for i := range many {
		metafield := shopsim.Metafield{Key: fmt.Sprint("key", i), Value: "value"}
		product.Metafields = append(product.Metafields, metafield)
		collection.Metafields = append(collection.Metafields, metafield)
		product.Media = append(product.Media, shop.CreateFile(shopsim.File{}).ID)
		second := product.Variants[1]
		second.Metafields = append(second.Metafields, metafield)
		second.Stock = append(second.Stock, shopsim.Stock{Location: shop.CreateLocation(shopsim.Location{Name: "Store"}).ID, Available: i})
		shop.CreateCollection(shopsim.Collection{Title: fmt.Sprint("Rule ", i), Rule: shopsim.Rule{Tag: "all"}})
	}

	m.refresh(shop.CreateProduct(product).GID(), shop.CreateCollection(collection).GID())

	m.requireFaithful()
}

func TestProductEditRefreshesOnlyTheCollectionsThatItMovesIn(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	products, ids := titled(shop, "A", "B")
	sale := shop.CreateCollection(shopsim.Collection{Title: "Sale", Rule: shopsim.Rule{Tag: "sale"}})
	alphabet := shop.CreateCollection(shopsim.Collection{Title: "A to Z", Products: ids, SortOrder: "ALPHA_ASC"})
	cheapest := shop.CreateCollection(shopsim.Collection{Title: "Cheapest", Products: ids, SortOrder: "PRICE_ASC"})
	manual := shop.CreateCollection(shopsim.Collection{Title: "Picks", Products: ids})
	featuring := shop.CreateCollection(shopsim.Collection{
		Title: "Featuring", Metafields: []shopsim.Metafield{{Key: "hero", Type: "product_reference", Value: products[0].GID()}},
	})
	m := synced(t, shop).listening()
	edit := func(change func(*shopsim.Product)) {
		require.NoError(t, shop.UpdateProduct(ids[0], change))
		m.settle()
	}

	edit(func(p *shopsim.Product) { p.Tags = []string{"sale"} })
	assert.Equal(t, []string{"A"}, m.members(sale))
	edit(func(p *shopsim.Product) { p.Tags = nil })
	assert.Empty(t, m.members(sale))
	edit(func(p *shopsim.Product) { p.Title = "Z" })
	assert.Equal(t, []string{"B", "Z"}, m.members(alphabet))
	edit(func(p *shopsim.Product) { p.Variants[0].Price = "999.00" })
	assert.Equal(t, []string{"B", "Z"}, m.members(cheapest))

	for collection, reads := range map[*shopsim.Collection]int{sale: 2, alphabet: 1, cheapest: 1, manual: 0, featuring: 0} {
		assert.Equal(t, reads, shop.Reads(collection.GID()), collection.Title)
	}
}

func TestChangedFileReachesEveryProductThatShowsIt(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	photo := shop.CreateFile(shopsim.File{})
	first := shop.CreateProduct(shopsim.Product{Title: "First", Media: []shopsim.ID{photo.ID}})
	second := shop.CreateProduct(shopsim.Product{Title: "Second", Media: []shopsim.ID{photo.ID}})
	m := synced(t, shop)

	require.NoError(t, shop.UpdateFile(photo.ID, func(f *shopsim.File) { f.Alt = "Described" }))
	m.refresh(first.GID())
	assert.Equal(t, new("Described"), m.product(second.GID()).FeaturedImage.AltText)

	require.NoError(t, shop.DeleteFile(photo.ID))
	m.refresh(photo.GID())
	m.requireFaithful()
}

func TestRefreshOfADeletedVariantFindsItsProduct(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	m := synced(t, shop)

	require.NoError(t, shop.DeleteVariant(product.Variants[0].ID))
	m.refresh(product.Variants[0].GID())

	m.requireFaithful()
}

func TestFailingLookupDeletesNothingAndIsRetried(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := synced(t, shop).listening()
	shop.Fail(shopsim.Fault{Field: "nodes", Times: shopsim.Forever})

	retitle(t, shop, product, "Edited")
	m.wait(`SELECT failing_keys = 1 FROM sync_status`)
	assert.Equal(t, "Shirt", m.product(product.GID()).Title)

	shop.ClearFaults()
	m.drain()
	m.requireFaithful()
}

func TestReadThatLagsTheWebhookIsRepeated(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	m := synced(t, shop).listening()
	shop.SetReadLag(time.Hour)

	retitle(t, shop, product, "Edited")
	m.settle()
	require.Equal(t, "Shirt", m.product(product.GID()).Title)

	shop.Advance(2 * time.Hour)
	m.drain()
	assert.Equal(t, "Edited", m.product(product.GID()).Title)
}

func TestBatchIsReadByIDWhereSearchLagsAndInSmallerPartsWhereItCostsTooMuch(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	var ids []string
	for range 10 {
		ids = append(ids, shirt(shop, 20).GID())
	}
	m := synced(t, shop)
	shop.SetBudget(shopsim.Budget{MaxQueryCost: 300})
	shop.SetSearchLag(time.Hour)
	for _, product := range shop.Products() {
		retitle(t, shop, product, "Edited")
	}
	require.NoError(t, shop.DeleteProduct(shop.Products()[0].ID))

	m.refresh(append(ids, shirt(shop, 1).GID())...)

	m.requireFaithful()
}

func TestThirtyEditsFitTheStandardPlansBudgetWithoutWaiting(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	var ids []string
	for range 30 {
		ids = append(ids, shirt(shop, 5).GID())
	}
	m := atRest(t, shop)

	m.refresh(ids...)

	assert.Equal(t, 571, points(shop.Requests()), "the docs give this price")
}
