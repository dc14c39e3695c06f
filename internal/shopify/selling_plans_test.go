package shopify_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

func TestSellingPlansOfProductsAndSingleVariants(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	hidden := shop.CreateProduct(shopsim.Product{Title: "Unannounced", Status: shopsim.Draft})
	shop.Save(&shopsim.SellingPlanGroup{Name: "Subscribe", Options: []string{"Delivery"}, Products: []shopsim.ID{product.ID}, Plans: []shopsim.SellingPlan{{
		Name: "Fortnightly", Options: []string{"2 weeks"}, Interval: "WEEK", IntervalCount: 2,
		Discounts: []shopsim.Discount{{Percent: 12.5}, {Amount: "2.50"}}, AfterCycle: 3,
	}}})
	preorder := shopsim.Saved(shop, &shopsim.SellingPlanGroup{
		Name: "Pre-order", Variants: []shopsim.ID{product.Variants[1].ID}, Plans: []shopsim.SellingPlan{{Name: "Deposit", DepositPercent: 20}},
	})
	shop.Save(&shopsim.SellingPlanGroup{Name: "Unannounced club", Products: []shopsim.ID{hidden.ID}})
	m := synced(t, shop).listening()

	m.answers(`{ shopifyProduct(handle: "shirt") { requiresSellingPlan variants { sellingPlanGroups { name } } sellingPlanGroups { sellingPlans {
		options { name value } priceAdjustments { type percentage amount { amount } orderCount } deliveryPolicy { interval intervalCount } checkoutCharge { percentage } } } } }`,
		`{"shopifyProduct":{"requiresSellingPlan":false,
		"variants":[{"sellingPlanGroups":[{"name":"Subscribe"}]},{"sellingPlanGroups":[{"name":"Subscribe"},{"name":"Pre-order"}]}],
		"sellingPlanGroups":[
		{"sellingPlans":[{"options":[{"name":"Delivery","value":"2 weeks"}],"deliveryPolicy":{"interval":"WEEK","intervalCount":2},"checkoutCharge":null,
		"priceAdjustments":[{"type":"PERCENTAGE","percentage":12.5,"amount":null,"orderCount":3},{"type":"FIXED_AMOUNT","percentage":null,"amount":{"amount":"2.50"},"orderCount":null}]}]},
		{"sellingPlans":[{"options":[],"priceAdjustments":[],"deliveryPolicy":null,"checkoutCharge":{"percentage":20}}]}]}}`)
	assert.Empty(t, m.texts(`SELECT id FROM nodes WHERE data::text LIKE '%Unannounced%'`))

	shop.Remove(preorder)
	m.settle()
	m.answers(`{ shopifyProduct(handle: "shirt") { sellingPlanGroups { name } } }`, `{"shopifyProduct":{"sellingPlanGroups":[{"name":"Subscribe"}]}}`)
}

func TestGroupLargerThanItsFirstPagesIsReadWhole(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	_, products := titled(shop, make([]string, 260)...)
	group := &shopsim.SellingPlanGroup{Name: "All", Products: products, Plans: make([]shopsim.SellingPlan, 31)}
	for _, variant := range shirt(shop, 20).Variants {
		group.Variants = append(group.Variants, variant.ID)
	}
	shop.Save(group)

	synced(t, shop).requireContent()
}

func TestALargeGroupIsReadOnceAndEditsGoInBetween(t *testing.T) {
	t.Parallel()
	shop, collection, m := largeCollection(t)
	group := &shopsim.SellingPlanGroup{Name: "All", Products: collection.Products[1:], Plans: make([]shopsim.SellingPlan, 1)}
	for _, variant := range shirt(shop, 20).Variants {
		group.Variants = append(group.Variants, variant.ID)
	}
	m.drain()
	product := shop.Products()[0]
	var once sync.Once
	shop.BeforeReply(func(r shopsim.Request) {
		if r.Operation == "GroupProducts" {
			once.Do(func() {
				_, err := m.DB.Exec(t.Context(), `SELECT udl_refresh('shop', $1)`, product.GID())
				assert.NoError(t, err)
			})
		}
	})
	shop.ResetLog()

	group = shopsim.Saved(shop, group)
	m.drain()

	m.requireContent()
	m.requireNoScan()
	reads := operations(shop, "GroupProducts", "ProductsByID")
	assert.Equal(t, 5, slices.IndexFunc(reads, func(r shopsim.Request) bool { return r.Operation == "ProductsByID" }))
	assert.Len(t, operations(shop, "GroupProducts"), largeMembers/250-1)

	// The name shows although the members can no longer be read to their end, and they stay.
	const members = `SELECT jsonb_array_length(data -> 'products') + jsonb_array_length(data -> 'variants') FROM nodes WHERE type = 'ShopifySellingPlanGroup'`
	before := scalar[int](m.database, members)
	shop.Fail(shopsim.Fault{Skip: 5, Code: "BAD_REQUEST", Times: shopsim.Forever, Field: "sellingPlanGroup"})
	renamed := *group
	renamed.Name, renamed.Variants = "Renamed", nil
	shop.Save(&renamed)
	m.wait(`SELECT failing_keys = 1 FROM sync_status`)
	assert.Equal(t, []string{"Renamed"}, m.texts(`SELECT data ->> 'name' FROM nodes WHERE type = 'ShopifySellingPlanGroup'`))
	assert.Equal(t, before, scalar[int](m.database, members))

	shop.ClearFaults()
	m.drain()
	m.requireContent()
	m.requireNoScan()
}

func TestSwatchesFollowChangesThatLeaveNoTrace(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	product := shirt(shop, 2)
	m := atRest(t, shop)
	shop.Save(&shopsim.Swatch{Value: "Size 2", Color: "#112233", Image: shop.CreateFile(shopsim.File{Alt: "Weave"}).ID})
	m.delta()
	m.answers(`{ shopifyProduct(handle: "shirt") { options { optionValues { name swatch { color image { altText } } } } } }`,
		`{"shopifyProduct":{"options":[{"optionValues":[{"name":"Size 1","swatch":null},{"name":"Size 2","swatch":{"color":"#112233","image":{"altText":"Weave"}}}]}]}}`)

	require.NoError(t, shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.RequiresSellingPlan = true }))
	m.delta()
	m.answers(`{ shopifyProduct(handle: "shirt") { requiresSellingPlan } }`, `{"shopifyProduct":{"requiresSellingPlan":true}}`)
}
