package shopify_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

// shopWithSecrets has the word "secret" in everything that a storefront must not see.
type shopWithSecrets struct {
	*shopsim.Shop
	shown, unlisted, draft *shopsim.Product
	collection             *shopsim.Collection
	// hidden lists the gids, prices and words that no node may contain.
	hidden []string
}

func newShopWithSecrets(t *testing.T) shopWithSecrets {
	s := shopWithSecrets{Shop: newShop(t)}
	draftImage := s.CreateFile(shopsim.File{Alt: "secret image"})
	contract := s.CreateFile(shopsim.File{Kind: shopsim.GenericFile, Alt: "secret contract"})
	s.draft = s.CreateProduct(shopsim.Product{Title: "secret draft", Status: shopsim.Draft, Media: []shopsim.ID{draftImage.ID}})
	archived := s.CreateProduct(shopsim.Product{Title: "secret archive", Status: shopsim.Archived})
	elsewhere := s.CreateProduct(shopsim.Product{Title: "secret channel", HiddenFrom: shopsim.Headless})
	s.unlisted = s.CreateProduct(shopsim.Product{Title: "Unlisted", Status: shopsim.Unlisted})
	s.shown = s.CreateProduct(shopsim.Product{
		Title: "Shown", Options: []string{"Size"},
		Variants: []*shopsim.Variant{
			{Options: []string{"secret size"}, SKU: "secret-sku", Price: "987.65", HiddenFrom: shopsim.Headless, Stock: []shopsim.Stock{{Available: 1}}},
			{Options: []string{"Small"}, Price: "10.00", Cost: "876.54", Stock: []shopsim.Stock{{}}},
		},
		Metafields: []shopsim.Metafield{
			{Key: "margin", Value: "secret margin", Access: shopsim.Private},
			{Key: "note", Value: "secret note", Access: shopsim.Undefined},
			{Key: "contract", Type: "file_reference", Value: contract.GID(), Access: shopsim.Private},
			{Key: "buyer", Type: "customer_reference", Value: "gid://shopify/Customer/1"},
			{Key: "successor", Type: "product_reference", Value: s.draft.GID()},
			{Key: "pairs", Type: "list.product_reference", Value: shopsim.ReferenceList(s.draft.GID(), s.unlisted.GID())},
		},
	})
	members := []shopsim.ID{s.draft.ID, archived.ID, elsewhere.ID, s.unlisted.ID, s.shown.ID}
	s.collection = s.CreateCollection(shopsim.Collection{Title: "All", Products: members})
	closed := s.CreateCollection(shopsim.Collection{Title: "secret sale", Products: members, HiddenFrom: shopsim.Headless})
	s.hidden = []string{
		"secret", "987.65", "876.54", "Customer", s.draft.GID(), archived.GID(), elsewhere.GID(), closed.GID(),
		s.shown.Variants[0].GID(), draftImage.GID(), contract.GID(),
	}
	return s
}

func (s shopWithSecrets) assertKept(t *testing.T, m mirror) {
	t.Helper()
	everything := strings.Join(m.documents(), "\n")
	for _, secret := range s.hidden {
		assert.NotContains(t, everything, secret)
	}
}

func TestNothingHiddenIsStoredByAnyRoute(t *testing.T) {
	t.Parallel()
	shop := newShopWithSecrets(t)
	m := synced(t, shop.Shop)
	shop.assertKept(t, m)

	for _, id := range shop.hidden {
		if strings.HasPrefix(id, "gid:") {
			m.refresh(id)
		}
	}
	m.refresh(shop.shown.GID(), shop.collection.GID())
	m.delta()

	shop.assertKept(t, m)
	assert.Zero(t, scalar[int](m.database, `SELECT count(*) FROM deletions`), "the feed must not hear of them either")
	assert.Equal(t, []string{"Shown"}, m.members(shop.collection))
	assert.EqualValues(t, 1, document[shopdoc.Collection](m.database, shop.collection.GID()).ProductsCount)
	assert.False(t, m.product(shop.shown.GID()).AvailableForSale, "only the hidden variant is in stock")
	assert.Equal(t, new(false), m.variant(shop.unlisted.Variants[0].GID()).Listed)
	assert.Equal(t, []string{`["` + shop.unlisted.GID() + `"]`}, m.texts(`SELECT value FROM shopify_metafields`))
}

func TestPublishingAndHidingAProductRewritesWhatNamesIt(t *testing.T) {
	t.Parallel()
	shop := newShopWithSecrets(t)
	m := synced(t, shop.Shop)
	setStatus := func(status shopsim.Status) {
		require.NoError(t, shop.UpdateProduct(shop.draft.ID, func(p *shopsim.Product) { p.Status = status }))
		m.delta()
	}

	setStatus(shopsim.Active)
	assert.Equal(t, []string{"secret draft", "Shown"}, m.members(shop.collection))
	assert.Equal(t, []string{"pairs", "successor"}, m.texts(`SELECT key FROM shopify_metafields`))
	m.requireFaithful()

	setStatus(shopsim.Draft)
	shop.assertKept(t, m)
}

func TestIncludeUnpublishedStoresDraftsAndTheLibraryUntilItIsTurnedOff(t *testing.T) {
	t.Parallel()
	shop := newShopWithSecrets(t)
	m := startWith(t, shop.Shop, "read_token: a-token-for-previews\n"+sourceYAML(shop.Shop, adminKeys, "include_unpublished: true")).ready()

	assert.Len(t, m.members(shop.collection), 4)
	assert.False(t, m.product(shop.draft.GID()).Published)
	assert.Len(t, m.texts(`SELECT id FROM nodes WHERE type = $1`, model.ShopifyFile), len(shop.Files()))
	assert.NotContains(t, strings.Join(m.documents(), ""), "secret margin")
	version := m.version()
	m.delta()
	assert.Equal(t, version, m.version())

	m.RestartWith(sourceYAML(shop.Shop, adminKeys))
	m.wait(`SELECT ready FROM sync_status`)
	shop.assertKept(t, m)
}

func TestWithoutStockQuantitiesASaleWritesNothingUntilItSellsOut(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 1)
	variant := product.Variants[0]
	shop.Advance(overlapAndMore)
	m := startWith(t, shop, quickDebounce+sourceYAML(shop, adminKeys, "stock_quantities: false")).ready().listening()
	assert.NotContains(t, strings.Join(m.documents("inventoryTracked", "inventoryPolicy"), ""), "inventory")
	version := m.version()

	require.NoError(t, shop.Sell(variant.ID, 1))
	m.settle()
	m.reconcile()
	assert.Equal(t, version, m.version())

	require.NoError(t, shop.Sell(variant.ID, 4))
	m.settle()
	assert.False(t, m.product(product.GID()).AvailableForSale)
}

func TestUpdatedAtMovesWithContentAndNotWithQuantities(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	variant := product.Variants[0]
	shop.Advance(overlapAndMore)
	m := synced(t, shop).listening()
	before := m.documents("inventoryQuantity", "inventoryLevels")
	created := m.product(product.GID()).UpdatedAt

	require.NoError(t, shop.Sell(variant.ID, 1))
	m.settle()
	assert.Equal(t, new(int32(4)), m.variant(variant.GID()).InventoryQuantity)
	assert.Equal(t, before, m.documents("inventoryQuantity", "inventoryLevels"))

	require.NoError(t, shop.UpdateVariant(variant.ID, func(v *shopsim.Variant) { v.Barcode = "4006381333931" }))
	m.settle()
	assert.Greater(t, m.product(product.GID()).UpdatedAt, created)
}

func TestMissingOptionalScopesDropTheirPartsAndSaySo(t *testing.T) {
	t.Parallel()
	shop := generatedShop(t, 10)
	m := synced(t, shop).listening()

	shop.RevokeScopes("read_inventory", "read_locations", "read_files")
	retitle(t, shop, shop.Products()[0], "Edited")
	m.drain()
	require.NoError(t, m.trySync(false))
	m.wait(`SELECT cardinality(warnings) = 3 AND NOT EXISTS (SELECT FROM shopify_inventory) FROM sync_status`)

	assert.Equal(t, "Edited", m.product(shop.Products()[0].GID()).Title)
	assert.Len(t, m.snapshot().Variants, len(shop.Expect(shopsim.Headless).Variants))
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE type = $1`, model.ShopifyLocation))
	for _, scope := range []string{"read_inventory", "read_locations", "read_files"} {
		assert.Contains(t, m.status("warnings"), scope)
	}
	m.delta()
}
