package shopsim_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const shopQuery = `{ shop { name } }`

func TestTokens(t *testing.T) {
	shop := open(t, shopsim.Options{TokenLifetime: time.Hour})
	grant := func(contentType, body string) response {
		request, err := http.NewRequest(http.MethodPost, shop.URL()+"/admin/oauth/access_token", strings.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Content-Type", contentType)
		return shop.send(request)
	}
	statusWith := func(token any) int {
		text, _ := token.(string)
		return shop.post(adminPath, "X-Shopify-Access-Token", text, shopQuery, nil).status
	}
	const form = "application/x-www-form-urlencoded"
	const fields = "grant_type=client_credentials&client_id=" + shopsim.ClientID + "&client_secret="

	assert.Equal(t, "invalid_client", grant(form, fields+"wrong").at("error"))
	assert.Equal(t, "unsupported_grant_type", grant(form, "grant_type=password").at("error"))
	assert.Equal(t, http.StatusUnauthorized, statusWith(""))
	assert.Equal(t, http.StatusUnauthorized, statusWith(shopsim.StorefrontToken))

	granted := grant(form, fields+shopsim.ClientSecret)
	assert.EqualValues(t, 3600, granted.at("expires_in"))
	assert.Equal(t, http.StatusOK, statusWith(granted.at("access_token")))
	shop.Advance(time.Hour)
	assert.Equal(t, http.StatusUnauthorized, statusWith(granted.at("access_token")))

	granted = grant("application/json",
		`{"grant_type":"client_credentials","client_id":"`+shopsim.ClientID+`","client_secret":"`+shopsim.ClientSecret+`"}`)
	assert.Equal(t, http.StatusOK, statusWith(granted.at("access_token")))
	shop.ExpireTokens()
	assert.Equal(t, http.StatusUnauthorized, statusWith(granted.at("access_token")))
	assert.Equal(t, http.StatusOK, statusWith(shopsim.AdminToken))
	assert.Equal(t, 2, shop.TokenGrants())
}

func TestMissingScopeGivesPartialData(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.createProducts("Mug")[0]
	shop.RevokeScopes("read_inventory")

	answer := shop.admin(`query($id: ID!) {
		kept: product(id: $id) { title }
		lost: product(id: $id) { variants(first: 1) { nodes { inventoryItem { inventoryLevels(first: 1) { nodes { id } } } } } }
	}`, object{"id": product.GID()})
	requireJSON(t, `{"kept": {"title": "Mug"}, "lost": null}`, answer.at("data"))
	assert.Equal(t, "ACCESS_DENIED", answer.code())
	requireJSON(t, `["lost", "variants", "nodes", 0, "inventoryItem", "inventoryLevels"]`, answer.at("errors.0.path"))

	shop.SetScopes("read_files")
	answer = shop.admin(`query($id: ID!) { nodes(ids: [$id]) { id } currentAppInstallation { accessScopes { handle } } }`,
		object{"id": product.GID()})
	requireJSON(t, `{"nodes": [null], "currentAppInstallation": {"accessScopes": [{"handle": "read_files"}]}}`, answer.at("data"))
	assert.Equal(t, "ACCESS_DENIED", answer.code())
}

func TestCost(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.createProducts("Mug")
	for query, want := range map[string][2]int{
		`{ products(first: 5) { nodes { id } pageInfo { hasNextPage } } productsCount { count } }`: {15, 13},
		`{ products(first: 250) { edges { node { seo { title } } } } }`:                            {24, 4},
		`{ products(first: 100) { nodes { variants(first: 10) { nodes { id } } } } }`:              {65, 6},
		`{ nodes(ids: ["gid://shopify/Product/1", "gid://shopify/Product/2"]) { id } }`:            {2, 0},
		`mutation { bulkOperationCancel(id: "gid://shopify/BulkOperation/1") { __typename } }`:     {10, 10},
	} {
		answer := shop.admin(query, nil)
		assert.EqualValues(t, want[0], answer.at("extensions.cost.requestedQueryCost"), query)
		assert.EqualValues(t, want[1], answer.at("extensions.cost.actualQueryCost"), query)
	}
}

func TestThrottle(t *testing.T) {
	shop := open(t, shopsim.Options{Budget: shopsim.StandardBudget()})
	const dearQuery = `{ products(first: 250) { nodes { variants(first: 250) { nodes { metafields(first: 5) { nodes { id } } } } } } }`
	assert.EqualValues(t, 2000, shop.admin(shopQuery, nil).at("extensions.cost.throttleStatus.maximumAvailable"))

	shop.SetBudget(shopsim.Budget{Maximum: 2000, RestoreRate: 1})
	assert.Nil(t, shop.admin(dearQuery, nil).code())
	shop.DrainBudget()
	throttled := shop.admin(dearQuery, nil)
	assert.Equal(t, http.StatusOK, throttled.status)
	assert.Equal(t, "THROTTLED", throttled.code())
	assert.NotContains(t, throttled.body, "data")
	assert.Nil(t, throttled.at("extensions.cost.actualQueryCost"))

	shop.SetBudget(shopsim.Budget{MaxQueryCost: 100})
	requireJSON(t, `{"code": "MAX_COST_EXCEEDED", "cost": 761, "maxCost": 100}`, shop.admin(dearQuery, nil).at("errors.0.extensions"))
}

func TestVersionAndClockHeaders(t *testing.T) {
	shop := open(t, shopsim.Options{})
	shop.SetTime(time.Date(2030, time.May, 4, 9, 0, 0, 0, time.UTC))
	header := shop.admin(shopQuery, nil).header
	assert.Equal(t, shopsim.APIVersion, header.Get("X-Shopify-API-Version"))
	assert.Contains(t, header.Get("Date"), "04 May 2030")

	retired := shop.post("/admin/api/2023-01/graphql.json", "X-Shopify-Access-Token", shopsim.AdminToken, shopQuery, nil)
	assert.Equal(t, "2026-01", retired.header.Get("X-Shopify-API-Version"))
	shop.ServeVersion("2027-01")
	assert.Equal(t, "2027-01", shop.admin(shopQuery, nil).header.Get("X-Shopify-API-Version"))
}

func TestFaults(t *testing.T) {
	shop := open(t, shopsim.Options{})
	for _, status := range []int{401, 402, 403, 404, 423, 429, 430, 503} {
		shop.Fail(shopsim.Fault{Status: status})
		assert.Equal(t, status, shop.admin(shopQuery, nil).status)
		assert.Equal(t, http.StatusOK, shop.admin(shopQuery, nil).status)
	}

	shop.ResetLog()
	shop.Fail(shopsim.Fault{Field: "products", Skip: 1, Times: 2})
	for range 4 {
		assert.Nil(t, shop.admin(shopQuery, nil).code())
		shop.admin(`{ aliased: products(first: 1) { nodes { id } } }`, nil)
	}
	var codes []string
	for _, request := range shop.Requests("products") {
		codes = append(codes, request.Code)
	}
	assert.Equal(t, []string{"", "INTERNAL_SERVER_ERROR", "INTERNAL_SERVER_ERROR", ""}, codes)

	named := func(request shopsim.Request) bool { return request.Operation == "Doomed" }
	shop.Fail(shopsim.Fault{Code: "THROTTLED", Match: named, Times: shopsim.Forever})
	for range 3 {
		assert.Equal(t, "THROTTLED", shop.admin("query Doomed "+shopQuery, nil).code())
	}
	assert.Nil(t, shop.admin(shopQuery, nil).code())
	shop.ClearFaults()
	assert.Nil(t, shop.admin("query Doomed "+shopQuery, nil).code())
}

func TestEditBeforeReplyMakesItStale(t *testing.T) {
	shop := open(t, shopsim.Options{})
	product := shop.createProducts("Mug")[0]
	const query = `query($id: ID!) { product(id: $id) { title } }`
	shop.BeforeReply(func(shopsim.Request) { assert.NoError(t, shop.DeleteProduct(product.ID)) })
	assert.Equal(t, "Mug", at(shop.data(query, object{"id": product.GID()}), "product.title"))
	shop.BeforeReply(nil)
	assert.Nil(t, at(shop.data(query, object{"id": product.GID()}), "product"))
	assert.Equal(t, 2, shop.Reads(product.GID()))
}

func TestBadRequests(t *testing.T) {
	shop := open(t, shopsim.Options{})
	assert.Equal(t, http.StatusBadRequest, shop.admin("", nil).status)
	tooMany := strings.Repeat(`"gid://shopify/Product/1" `, 251)
	for query, want := range map[string]string{
		`{ shop { colour } }`:                                   `Cannot query field "colour"`,
		`query($id: ID!) { node(id: $id) { id } }`:              "must be defined",
		`{ products { nodes { id } } }`:                         "first or last",
		`{ products(first: 251) { nodes { id } } }`:             "between 0 and 250",
		`{ products(first: 1, after: "?") { nodes { id } } }`:   "Invalid cursor",
		`{ node(id: "12") { id } }`:                             "Invalid global id",
		`{ product(id: "gid://shopify/Collection/12") { id } }`: "Invalid id",
		`{ nodes(ids: [` + tooMany + `]) { id } }`:              "maximum allowed of 250",
	} {
		assert.Contains(t, shop.admin(query, nil).at("errors.0.message"), want)
	}
}
