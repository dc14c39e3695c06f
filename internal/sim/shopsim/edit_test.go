package shopsim_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// editCase is an edit of a shop with one two-variant product in one collection.
type editCase struct {
	edit func(editScene) error
	// moved names the lists in which a search by updated_at finds something.
	moved, topics []string
}

type editScene struct {
	testShop
	product    *shopsim.Product
	collection *shopsim.Collection
}

func onProduct(change func(*shopsim.Product), options ...shopsim.EditOption) func(editScene) error {
	return func(s editScene) error { return s.UpdateProduct(s.product.ID, change, options...) }
}

func onVariant(change func(*shopsim.Variant)) func(editScene) error {
	return func(s editScene) error { return s.UpdateVariant(s.product.Variants[0].ID, change) }
}

func onCollection(change func(*shopsim.Collection)) func(editScene) error {
	return func(s editScene) error { return s.UpdateCollection(s.collection.ID, change) }
}

func editCases() map[string]editCase {
	retitle := func(p *shopsim.Product) { p.Title = "Top" }
	note := []shopsim.Metafield{{Key: "note", Value: "x"}}
	products, updated := []string{"products"}, []string{"products/update"}
	return map[string]editCase{
		"nothing":           {edit: onProduct(func(*shopsim.Product) {})},
		"title":             {onProduct(retitle), products, updated},
		"silent title":      {onProduct(retitle, shopsim.Silent), products, nil},
		"untraced title":    {onProduct(retitle, shopsim.Untraced), nil, updated},
		"publication":       {edit: onProduct(func(p *shopsim.Product) { p.HiddenFrom = shopsim.Headless })},
		"product metafield": {onProduct(func(p *shopsim.Product) { p.Metafields = note }), nil, updated},
		"variant metafield": {edit: onVariant(func(v *shopsim.Variant) { v.Metafields = note })},
		"price":             {onVariant(func(v *shopsim.Variant) { v.Price = "1.00" }), []string{"productVariants"}, updated},
		"cost": {
			onVariant(func(v *shopsim.Variant) { v.Cost = "1.00" }), []string{"inventoryItems"}, []string{"inventory_items/update"},
		},
		"unstocked": {onVariant(func(v *shopsim.Variant) { v.Stock = nil }), nil, []string{"inventory_levels/disconnect"}},
		"stock": {
			func(s editScene) error { return s.SetStock(s.product.Variants[0].ID, 0, 9) },
			[]string{"levels"}, []string{"inventory_levels/update"},
		},
		"first stock": {
			func(s editScene) error { return s.SetStock(s.product.Variants[1].ID, 0, 9) },
			[]string{"levels"}, []string{"inventory_levels/connect"},
		},
		"order": {
			func(s editScene) error { return s.Sell(s.product.Variants[0].ID, 1) },
			[]string{"products", "levels"}, []string{"inventory_levels/update", "products/update"},
		},
		"last variant removed": {
			func(s editScene) error { return s.DeleteVariant(s.product.Variants[1].ID) },
			nil, []string{"inventory_items/delete", "products/update"},
		},
		"members": {onCollection(func(c *shopsim.Collection) { c.Products = nil }), nil, []string{"collections/update"}},
		"collection title": {
			onCollection(func(c *shopsim.Collection) { c.Title = "Tops" }), []string{"collections"}, []string{"collections/update"},
		},
	}
}

func TestTracesOfEdits(t *testing.T) {
	t.Parallel()
	for name, tc := range editCases() {
		t.Run(name, func(t *testing.T) {
			scene := editScene{testShop: open(t, shopsim.Options{})}
			scene.product = scene.CreateProduct(shopsim.Product{Title: "Tee", Variants: []*shopsim.Variant{
				{Stock: []shopsim.Stock{{Available: 3}}}, {},
			}})
			scene.collection = scene.CreateCollection(shopsim.Collection{Title: "All", Products: []shopsim.ID{scene.product.ID}})
			scene.Advance(time.Hour)
			since := "updated_at:>='" + scene.Now().Format(time.RFC3339) + "'"
			scene.CaptureWebhooks(true)

			require.NoError(t, tc.edit(scene))
			assert.Equal(t, tc.topics, topicsOf(scene.TakeWebhooks()))
			assert.ElementsMatch(t, tc.moved, scene.listsMatching(since))
		})
	}
}

func (s editScene) listsMatching(query string) []string {
	found, _ := s.data(`query($q: String, $location: ID) {
		products(first: 1, query: $q) { nodes { id } }
		productVariants(first: 1, query: $q) { nodes { id } }
		collections(first: 1, query: $q) { nodes { id } }
		inventoryItems(first: 1, query: $q) { nodes { id } }
		levels: location(id: $location) { inventoryLevels(first: 1, query: $q) { nodes { id } } }
	}`, object{"q": query, "location": s.Locations()[0].GID()}).(object)
	found["levels"] = at(found, "levels.inventoryLevels")
	var lists []string
	for name, list := range found {
		if nodes, _ := at(list, "nodes").([]any); len(nodes) > 0 {
			lists = append(lists, name)
		}
	}
	return lists
}

func TestEditsWorkOnCopies(t *testing.T) {
	shop := open(t, shopsim.Options{})
	twins := shop.createProducts("Blue Mug", "Blue Mug")
	assert.Equal(t, "blue-mug-1", twins[1].Handle)

	twins[0].Variants[0].Price = "1.00"
	shop.Products()[0].Variants[0].Price = "2.00"
	var kept *shopsim.Product
	require.NoError(t, shop.UpdateProduct(twins[0].ID, func(p *shopsim.Product) { kept = p }))
	kept.Variants[0].Price = "3.00"
	assert.Equal(t, "10.00", shop.Product(twins[0].ID).Variants[0].Price)
	assert.Equal(t, "blue-mug", shop.Product(twins[0].ID).Handle)
}

func TestEditsOfUnknownThingsFail(t *testing.T) {
	shop := open(t, shopsim.Options{})
	variant := shop.createProducts("Mug")[0].Variants[0]
	for _, err := range []error{
		shop.UpdateProduct(1, nil), shop.DeleteProduct(1), shop.DeleteVariant(1), shop.SetStock(variant.ID, 1, 1),
		shop.UpdateCollection(1, nil), shop.DeleteCollection(1), shop.UpdateFile(1, nil), shop.DeleteFile(1), shop.UpdateLocation(1, nil),
	} {
		assert.ErrorIs(t, err, shopsim.ErrNotFound)
	}
	assert.Nil(t, shop.Product(1))
}
