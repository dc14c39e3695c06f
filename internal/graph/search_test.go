package graph_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/refusal"
)

func TestSearchText(t *testing.T) {
	t.Parallel()
	in := start(t).save(newShop("shop").
		product(1, shopdoc.Product{Handle: "described", Title: "Jacket", Description: "Wear it over a shirt."}).
		product(2, shopdoc.Product{Handle: "tagged", Title: "Tie", Tags: []string{"shirt"}}).
		product(3, shopdoc.Product{Handle: "longer", Title: "Shirtdress"}).
		product(4, shopdoc.Product{Handle: "linen", Title: "Men's Linen Shirt", Vendor: "Nørdic & Co"}, variant("LS-001/XL", "1", true)).
		product(5, shopdoc.Product{Handle: "plain", Title: "T-Shirt"}, variant("LS-002/XL", "1", true)).
		product(6, shopdoc.Product{Handle: "skirt", Title: "Skirt", ProductType: "Größe"}).
		product(7, shopdoc.Product{Handle: "creme", Title: "Crème Brûlée Torch"}).
		product(8, shopdoc.Product{Handle: "foreign", Title: "Чайник 紅茶碗"}).
		product(9, shopdoc.Product{Handle: "hidden", Title: "Shirt Skort", Listed: new(false)}))

	shirts := []string{"plain", "linen", "longer", "tagged", "described"}
	for text, want := range map[string][]string{
		"shirt":          shirts,
		"  SHIRT ":       shirts,
		"linen shirt":    {"linen"},
		"t shirt":        {"plain"},
		"shirt lin":      {"linen"},
		"mens":           {"linen"},
		"men’s":          {"linen"},
		"nordic":         {"linen"},
		"ls-001/xl":      {"linen"},
		"LS-003":         {},
		"creme brulee":   {"creme"},
		"CRÈME":          {"creme"},
		"cre\u0300me":    {"creme"},
		"grosse":         {"skirt"},
		"чайник":         {"foreign"},
		"чайинк":         {"foreign"},
		"茶":              {"foreign"},
		"jakcet":         {"described"},
		"ajcket":         {"described"},
		"jackte":         {"described"},
		"jaket":          {"described"},
		"jaccket":        {"described"},
		"packet":         {"described"},
		"lnien shirt":    {"linen"},
		"jxcxet":         {},
		"skort":          {"skirt"},
		"!!!":            {},
		"skirt | torch":  {},
		"!skirt:* & (":   {"skirt"},
		`skirt\'); --`:   {"skirt"},
		"%_":             {},
		"skirt\u0000 \t": {"skirt"},
	} {
		quoted, err := json.Marshal(text)
		require.NoError(t, err)
		assert.Equal(t, want, in.handles(fmt.Sprintf("searchShopifyProducts(text: %s, match: ALL_WORDS)", quoted)), text)
	}
	assert.Len(t, in.handles(`searchShopifyProducts(text: " ")`), 8)
	in.expectError(`{ searchShopifyProducts(text: "`+strings.Repeat("x", 501)+`") { totalCount } }`, refusal.BadInput, "500 characters")
}

func TestSearchFollowsEdits(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	const kettles = `searchShopifyProducts(text: "kettle")`
	assert.Empty(t, in.handles(kettles))
	in.exec(`UPDATE nodes SET data = data || '{"title": "Kettle"}' WHERE handle = 'teapot'`)
	assert.Equal(t, []string{"teapot"}, in.handles(kettles))
	in.exec(`UPDATE nodes SET data = data || '{"listed": false}' WHERE handle = 'teapot'`)
	assert.Empty(t, in.handles(kettles))
	in.exec(`UPDATE nodes SET data = data - 'listed' WHERE handle = 'teapot'`)
	assert.Equal(t, []string{"teapot"}, in.handles(kettles))
	in.exec(`DELETE FROM nodes WHERE handle = 'teapot'`)
	assert.Empty(t, in.handles(kettles))
}

func TestSearchInCollection(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	for arguments, want := range map[string][]string{
		`collection: "all"`:                                                                  {"apron", "mug", "teapot"},
		`collection: "gid://shopify/Collection/1"`:                                           {"teapot", "mug"},
		`collection: "shop:ShopifyCollection::Collection/1"`:                                 {"teapot", "mug"},
		`collection: "kitchen", sort: {field: PRICE}`:                                        {"mug", "teapot"},
		`collection: "kitchen", text: "acme"`:                                                {"mug"},
		`collection: "all", first: 1, offset: 1`:                                             {"mug"},
		`collection: "kitchen", sort: {field: PRODUCT_TYPE}`:                                 {"teapot", "mug"},
		`collection: "all", sort: {field: VENDOR}`:                                           {"apron", "mug", "teapot"},
		`filter: {not: {collection: "kitchen"}}`:                                             {"apron"},
		`filter: {collection: "none"}`:                                                       {},
		`filter: {ids: ["10", "gid://shopify/Product/2", "shop:ShopifyProduct::Product/4"]}`: {"teapot", "apron"},
		`filter: {ids: []}`:                                                                  {},
		`collection: "none"`:                                                                 {},
	} {
		assert.Equal(t, want, in.handles("searchShopifyProducts("+arguments+")"), arguments)
	}
}

func TestFacetsLeaveOutTheirOwnSelection(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	in.expect(`{ searchShopifyProducts(filter: {vendor: {eq: "Acme"}, options: {name: "Color", value: {eq: "Red"}}}) {
		totalCount facets(names: ["vendor", "option:Color", "tags"]) { name values { value count } }
		top: facets(names: "tags") { values(limit: 1) { value } }
	} }`, `{"searchShopifyProducts": {"totalCount": 1, "top": [{"values": [{"value": "new"}]}], "facets": [
		{"name": "option:Color", "values": [{"value": "Red", "count": 1}, {"value": "Blue", "count": 1}]},
		{"name": "tags", "values": [{"value": "new", "count": 1}, {"value": "sale", "count": 1}]},
		{"name": "vendor", "values": [{"value": "Acme", "count": 1}]}]}}`)
}

func TestSearchComputesOnlyWhatIsSelected(t *testing.T) {
	t.Parallel()
	in := start(t, withCaches(0, 0)).save(smallShop("shop"))
	reads := func(selection string) int64 {
		before := in.service.Stats().Nodes.Reads
		require.Empty(t, in.ask(`{ searchShopifyProducts { `+selection+` } }`, nil).Errors)
		return in.service.Stats().Nodes.Reads - before
	}
	nothing := reads("__typename")
	assert.Equal(t, nothing+1, reads("pageInfo { hasNextPage }"))
	assert.Equal(t, nothing+1, reads("totalCount"))
	assert.Equal(t, nothing+1, reads("totalCount facets { name }"))
}

func TestCursorKeepsItsPlace(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	var data struct {
		Page struct{ PageInfo struct{ EndCursor string } }
	}
	r := in.ask(`{ page: searchShopifyProducts(first: 1, sort: {field: PRICE}) { pageInfo { endCursor } } }`, nil)
	require.NoError(t, json.Unmarshal(r.Data, &data))
	cursor := data.Page.PageInfo.EndCursor

	in.exec(`DELETE FROM nodes WHERE handle = 'mug'`)
	assert.Equal(t, []string{"teapot", "apron"}, in.handles(`searchShopifyProducts(sort: {field: PRICE}, after: "`+cursor+`")`))
	in.expectError(`{ searchShopifyProducts(sort: {field: TITLE}, after: "`+cursor+`") { totalCount } }`, refusal.BadInput, "same sort")
	r = in.ask(`{ page: searchShopifyProducts(first: 1, sort: {field: VENDOR}) { pageInfo { endCursor } } }`, nil)
	require.NoError(t, json.Unmarshal(r.Data, &data))
	assert.Len(t, in.handles(`searchShopifyProducts(sort: {field: VENDOR}, after: "`+data.Page.PageInfo.EndCursor+`")`), 1)
	in.expectError(`{ searchShopifyProducts(sort: {field: PRODUCT_TYPE}, after: "`+data.Page.PageInfo.EndCursor+`") { totalCount } }`, refusal.BadInput, "same sort")
	in.expectError(`{ searchShopifyProducts(after: "junk") { totalCount } }`, refusal.BadInput, "endCursor")
	in.expectError(`{ searchShopifyProducts(first: -1) { totalCount } }`, refusal.BadInput, "first must not be negative")
}
