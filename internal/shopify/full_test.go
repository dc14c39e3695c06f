package shopify_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestFullSyncMirrorsTheChannelFromExportsAlone(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 60)
	m := synced(t, shop)

	m.requireFaithful()
	assert.Empty(t, shop.Requests("products"), "no product should need a second read")
	assert.Equal(t, "{}", m.status("warnings"))
	for _, download := range shop.Downloads() {
		assert.False(t, download.SentToken)
	}
}

func TestLineOrderOfAnExportDoesNotMatterAndARepeatChangesNoNode(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 40)
	shop.SetLineOrder(shopsim.ChildrenFirst)
	m := synced(t, shop)
	m.requireFaithful()
	version := m.version()

	for _, order := range []shopsim.LineOrder{shopsim.Grouped, shopsim.Interleaved} {
		shop.SetLineOrder(order)
		m.reconcile()
		assert.Equal(t, version, m.version())
	}
	assert.Equal(t, "0", m.status("drift_total"))
}

func TestLookupsGiveTheDocumentsThatExportsDo(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 50)
	m := synced(t, shop)
	exported := m.documents()
	ids := m.texts(`SELECT shopify_id FROM nodes WHERE type IN ($1, $2, $3, $4)`,
		model.ShopifyProduct, model.ShopifyCollection, model.ShopifyLocation, model.ShopifyShop)

	m.exec(`DELETE FROM nodes WHERE shopify_id IS NOT NULL; DELETE FROM raw_documents`)
	m.refresh(ids...)

	assert.Equal(t, exported, m.documents())
	for _, request := range shop.Requests() {
		assert.Empty(t, request.Code, "%s was refused", request.Operation)
	}
}

func TestManualOrderOfACollectionIsKeptExactly(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	_, ids := titled(shop, "A", "B", "C")
	collection := shop.CreateCollection(shopsim.Collection{Title: "Picks", Products: []shopsim.ID{ids[2], ids[0], ids[1]}})
	reorder := func(order ...shopsim.ID) {
		require.NoError(t, shop.UpdateCollection(collection.ID, func(c *shopsim.Collection) { c.Products = order }))
	}
	m := synced(t, shop)
	assert.Equal(t, []string{"C", "A", "B"}, m.members(collection))

	reorder(ids[1], ids[2], ids[0])
	m.reconcile()
	assert.Equal(t, []string{"B", "C", "A"}, m.members(collection))

	m.listening()
	reorder(ids[0], ids[2], ids[1])
	m.settle()
	assert.Equal(t, []string{"A", "C", "B"}, m.members(collection))
}

func TestOddRecordsDoNotStopTheSyncAndAProcessingImageIsFilledInLater(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	image := shop.CreateFile(shopsim.File{Processing: true})
	product := shop.CreateProduct(shopsim.Product{
		Title: "Nul \x00 and \"quotes\"", Media: []shopsim.ID{image.ID}, Variants: []*shopsim.Variant{{Image: image.ID}},
	})
	shop.Advance(time.Hour)
	m := synced(t, shop)
	assert.Nil(t, m.product(product.GID()).FeaturedImage)
	variant := m.variant(product.Variants[0].GID())
	assert.Nil(t, variant.SKU)
	assert.Nil(t, variant.Weight)

	require.NoError(t, shop.UpdateFile(image.ID, func(f *shopsim.File) { f.Processing = false }, shopsim.Untraced))
	m.delta()

	assert.NotNil(t, m.product(product.GID()).FeaturedImage)
	assert.NotNil(t, m.variant(product.Variants[0].GID()).Image)
}

func TestReconcileRepairsSilentMetafieldEditsAndReportsTheDrift(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	variants := sizes(2)
	for _, variant := range variants {
		variant.Metafields = []shopsim.Metafield{{Key: "fit", Value: "slim"}}
	}
	product := shop.CreateProduct(shopsim.Product{Title: "Shirt", Options: []string{"Size"}, Variants: variants})
	m := synced(t, shop)

	require.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) {
		p.Variants[0].Metafields[0].Value = "loose"
		p.Variants[1].Metafields = nil
	}, shopsim.Silent, shopsim.Untraced))
	m.reconcile()

	assert.Equal(t, []string{"loose"}, m.texts(`SELECT value FROM shopify_metafields`))
	assert.Equal(t, "2", m.status("drift_repaired"))
}

func TestReconcileRemovesWhatWasDeletedWithoutTraceAndRepairsHandEdits(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 10)
	m := synced(t, shop)
	require.NoError(t, shop.DeleteProduct(shop.Products()[0].ID, shopsim.Untraced))
	require.NoError(t, shop.DeleteCollection(shop.Collections()[0].ID, shopsim.Untraced))
	m.exec(`UPDATE nodes SET data = data || '{"title": 7, "updatedAt": "soon"}' WHERE type = 'ShopifyProduct'`)
	m.exec(`INSERT INTO nodes (id, type, source, entity, data) VALUES ('shop:ShopifyProduct::x', 'ShopifyProduct', 'shop', 'product:x', '{}')`)

	m.reconcile()

	m.requireFaithful()
	assert.Zero(t, scalar[int](m.database, `SELECT count(*) FROM shopify_products WHERE updated_at IS NULL`))
}

func TestEmptyShopBecomesReady(t *testing.T) {
	t.Parallel()
	m := synced(t, newShop(t))
	m.delta()
	m.requireFaithful()
}

func TestTheProfileNamesTheShopsLanguage(t *testing.T) {
	t.Parallel()
	m := synced(t, shopsim.New(t, shopsim.Options{Language: "de"}))
	assert.JSONEq(t, `[{"code":"de","name":"German","default":true}]`, scalar[string](m.database, `SELECT data ->> 'locales' FROM nodes WHERE type = 'UdlSource'`))
}
