package shopsim_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestSearchSyntax(t *testing.T) {
	shop := open(t, shopsim.Options{})
	morning := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	shop.SetTime(morning)
	mug := shop.CreateProduct(shopsim.Product{Title: "Mug", Vendor: "Kiln's Own", Tags: []string{"sale"}})
	shop.SetTime(morning.Add(6 * time.Hour))
	tee := shop.CreateProduct(shopsim.Product{Title: "Tee", Status: shopsim.Draft, Tags: []string{"new"}})
	stamp := tee.UpdatedAt.Format(time.RFC3339)

	for query, want := range map[string][]any{
		`updated_at:>='2026-03-02T14:00:00Z'`:             {"Tee"},
		`updated_at:<"2026-03-02T09:00:00-05:00"`:         {"Mug"},
		`updated_at:>=2026-03-02T14:00:00Z`:               {"Mug", "Tee"},
		`updated_at:>='` + stamp + `'`:                    {"Tee"},
		`updated_at:>'` + stamp + `'`:                     {},
		fmt.Sprintf("id:>=%d AND id:<%d", mug.ID, tee.ID): {"Mug"},
		fmt.Sprintf("id:%d OR id:%d", mug.ID, tee.ID):     {"Mug", "Tee"},
		`tag:sale OR tag:new AND status:draft`:            {"Tee"},
		`-(tag:sale status:active)`:                       {"Tee"},
		`status:ACTIVE,draft NOT title:m*`:                {"Tee"},
		`vendor:'Kiln\'s Own'`:                            {"Mug"},
		`(ug OR`:                                          {"Mug"},
		`updatedAt:>='2030-01-01T00:00:00Z'`:              {"Mug", "Tee"},
	} {
		assert.Equal(t, want, shop.search(query), query)
	}

	misspelt := shop.admin(`{ products(first: 1, query: "colour:red") { nodes { id } } }`, nil)
	assert.Equal(t, "invalid_field", misspelt.at("extensions.search.0.warnings.0.code"))
}

func TestSearchLagsBehindReadsByID(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.createProducts("Old")[0]
	byID := func() any {
		return at(shop.data(`query($id: ID!) { product(id: $id) { title } }`, object{"id": product.GID()}), "product.title")
	}
	shop.SetSearchLag(time.Hour)
	require.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Title = "New" }))
	assert.Equal(t, "New", byID())
	assert.Empty(t, shop.search("title:New"))
	assert.Equal(t, []any{"New"}, shop.search("title:Old"))
	shop.Advance(time.Hour)
	assert.Equal(t, []any{"New"}, shop.search("title:New"))

	shop.SetReadLag(time.Hour)
	require.NoError(t, shop.DeleteProduct(product.ID))
	assert.Equal(t, "New", byID())
	shop.Advance(time.Hour)
	assert.Nil(t, byID())
}

func TestOnlyProductsAndCollectionsLeaveEvents(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.CreateProduct(shopsim.Product{Title: "Tee", Variants: []*shopsim.Variant{{}, {}}})
	collection := shop.CreateCollection(shopsim.Collection{Title: "All"})
	require.NoError(t, shop.DeleteVariant(product.Variants[0].ID))
	require.NoError(t, shop.DeleteProduct(product.ID))
	require.NoError(t, shop.DeleteCollection(collection.ID))
	require.NoError(t, shop.DeleteProduct(shop.createProducts("Unseen")[0].ID, shopsim.Untraced))

	subjects := func(query string) any {
		return at(shop.data(`query($q: String) { events(first: 9, query: $q, sortKey: CREATED_AT) { nodes { ... on BasicEvent { subjectId } } } }`,
			object{"q": query}), "events.nodes.subjectId")
	}
	assert.Equal(t, []any{product.GID(), collection.GID()}, subjects("action:destroy"))
	assert.Equal(t, []any{collection.GID()}, subjects("action:destroy AND subject_type:COLLECTION AND created_at:>='2020-01-01T00:00:00Z'"))
}
