package catalog_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

const routeConfig = `
read_token: reader-token
limits: {import_body: 4KB}
sources:
  pim: {type: catalog, token: pim-token}
  cms: {type: catalog, token: cms-token, override: [description]}
  erp: {type: catalog}
  old: {type: catalog, token: old-token, paused: true}
  reviews: {type: push}
`

func importAs(s *apptest.Server, token, path, body string, headers ...string) apptest.Reply {
	if token != "" {
		headers = append(headers, apptest.Bearer(token)...)
	}
	return s.Do(http.MethodPost, "/import/"+path, body, headers...)
}

func TestTheRouteTakesOnlyTheSourcesTokenOrTheAdmins(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, routeConfig)
	mug := mugAt(1, `"sku":"mug"`)
	for _, refused := range []struct {
		token, path string
		status      int
	}{
		{"", "pim/products", http.StatusUnauthorized},
		{"reader-token", "pim/products", http.StatusUnauthorized},
		{"cms-token", "pim/products", http.StatusUnauthorized},
		{"", "erp/products", http.StatusUnauthorized},
		{"pim-token", "nobody/products", http.StatusUnauthorized},
		{"pim-token", "pim/orders", http.StatusNotFound},
		{apptest.AdminToken, "nobody/products", http.StatusNotFound},
		{apptest.AdminToken, "reviews/products", http.StatusNotFound},
		{"old-token", "old/products", http.StatusConflict},
	} {
		reply := importAs(s, refused.token, refused.path, mug)
		assert.Equal(t, refused.status, reply.Status, "%+v: %s", refused, reply.Body)
	}
	assert.JSONEq(t, `{"allCatalogProducts":[]}`, s.Query(`{ allCatalogProducts { sku } }`))
	for _, path := range []string{"/admin/status", "/_sync"} {
		assert.Equal(t, http.StatusUnauthorized, s.Do(http.MethodGet, path, "", apptest.Bearer("pim-token")...).Status, path)
	}

	assert.JSONEq(t, `{"applied":1,"ignored":0,"rejected":[]}`, importAs(s, "pim-token", "pim/products", mug).Body)
	assert.JSONEq(t, `{"applied":0,"ignored":1,"rejected":[]}`, importAs(s, apptest.AdminToken, "pim/products", mug).Body)
	assert.JSONEq(t, `{"allCatalogProducts":[{"sku":"mug"}]}`, s.Query(`{ allCatalogProducts { sku } }`))
	assert.Contains(t, s.Get("/import/schema.json").Body, `"productPositions"`)
}

func TestTheReplySaysWhatWasApplied(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, routeConfig)

	reply := importAs(s, "pim-token", "pim/products", "["+mugAt(1, `"sku":"mug"`)+","+mugAt(2, `"name":5`)+"]")
	assert.Equal(t, http.StatusUnprocessableEntity, reply.Status)
	assert.JSONEq(t, `{"applied":1,"ignored":0,"rejected":[{"index":1,"id":"1","error":"name: must be a string, not 5"}]}`, reply.Body)

	reply = importAs(s, "pim-token", "pim/products", mugAt(3, `"name":"Mug"`)+"\n{\"id\":")
	assert.Equal(t, http.StatusBadRequest, reply.Status)
	assert.JSONEq(t, `{"applied":1,"ignored":0,"rejected":[],
		"error":"cannot read the message at index 1, on or after line 2: the body ends too early"}`, reply.Body)

	large := mugAt(4, `"name":"Cup"`) + mugAt(5, `"name":"`+strings.Repeat("x", 5000)+`"`)
	reply = importAs(s, "pim-token", "pim/products", large)
	assert.Equal(t, http.StatusRequestEntityTooLarge, reply.Status)
	assert.JSONEq(t, `{"catalogProduct":{"name":"Mug"}}`, s.Query(`{ catalogProduct(sku: "mug") { name } }`))

	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, err := io.WriteString(packer, large)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	reply = importAs(s, "pim-token", "pim/products", packed.String(), "Content-Encoding", "gzip")
	assert.Equal(t, http.StatusRequestEntityTooLarge, reply.Status)
	assert.Contains(t, reply.Body, "from index 1 on")
	assert.JSONEq(t, `{"catalogProduct":{"name":"Cup"}}`, s.Query(`{ catalogProduct(sku: "mug") { name } }`))

	assert.Equal(t, http.StatusBadRequest, importAs(s, "pim-token", "pim/products", large[:100], "Content-Encoding", "gzip").Status)
}

func TestStatusCountsOverridesThatMatchNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, routeConfig)
	statuses := func() map[string]jobs.SourceStatus {
		var reply struct{ Sources []jobs.SourceStatus }
		require.NoError(t, json.Unmarshal([]byte(s.Admin(http.MethodGet, "/admin/status", "").Body), &reply))
		byName := map[string]jobs.SourceStatus{}
		for _, status := range reply.Sources {
			byName[status.Name] = status
		}
		return byName
	}
	importAs(s, "cms-token", "cms/products", strings.Join(numberedProducts(3, `,"description":"CMS"`), "\n"))
	importAs(s, "pim-token", "pim/products", numberedProducts(1, `,"description":"PIM"`)[0]+mugAt(1, `"enabled":false`))
	assert.EqualValues(t, 2, statuses()["cms"].UnmatchedOverrides)
	assert.Zero(t, statuses()["pim"].UnmatchedOverrides)
	assert.Equal(t, map[string]int64{"CatalogProduct": 1}, statuses()["pim"].Nodes)

	const description = `{ catalogProduct(sku: "sku-0") { description } }`
	assert.JSONEq(t, `{"catalogProduct":{"description":"CMS"}}`, s.Query(description))
	s.RestartWith(strings.Replace(routeConfig, "override:", "enabled: false, override:", 1))
	assert.JSONEq(t, `{"catalogProduct":{"description":"PIM"}}`, s.Query(description))
}

func TestAFollowerServesTheCatalogue(t *testing.T) {
	t.Parallel()
	origin := apptest.Start(t, routeConfig)
	importAs(origin, "pim-token", "pim/products", mugAt(1, `"sku":"mug","name":"Tall mug","categoryIds":[1]`))
	follower := apptest.Start(t, "remote: {url: '"+origin.URL+"', token: reader-token}")
	importAs(origin, "pim-token", "pim/categories", mugAt(1, `"urlPath":"kitchen"`))

	const search = `{ storeViews { code } searchCatalogProducts(text: "tall", category: "kitchen") { nodes { sku } } }`
	const found = `{"storeViews":[{"code":"default"}],"searchCatalogProducts":{"nodes":[{"sku":"mug"}]}}`
	follower.WaitQuery(search, found)
	follower.Restart()
	follower.WaitQuery(search, found)
}
