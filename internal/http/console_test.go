package http_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestTheConsoleShowsDataOnlyForTheAdminToken(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, "read_token: a-token-for-reading\nsources: {pim: {type: catalog}}")
	imported := server.Admin(http.MethodPost, "/import/pim/products", `{"id":1,"modifiedAt":"2026-01-01T00:00:00Z","sku":"mug","name":"Mug"}`)
	require.Equal(t, http.StatusOK, imported.Status)

	for _, path := range []string{"/", "/console/main.js"} {
		page := server.Get(path)
		assert.Equal(t, http.StatusOK, page.Status, path)
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "script-src 'self';")
	}
	for path, method := range map[string]string{"/admin/changes": http.MethodGet, "/admin/origins": http.MethodGet, "/admin/graphql": http.MethodPost} {
		assert.Equal(t, http.StatusUnauthorized, server.Do(method, path, "", apptest.Bearer("a-token-for-reading")...).Status, path)
	}

	type change struct{ Event, NodeType, Label string }
	var shown struct {
		Changes []change
		Origins []catalog.Origin
	}
	for _, path := range []string{"/admin/changes", "/admin/origins?storeView=default&sku=mug"} {
		require.NoError(t, json.Unmarshal([]byte(server.Admin(http.MethodGet, path, "").Body), &shown))
	}
	assert.Equal(t, []change{{"created", "CatalogProduct", "Mug · mug · default"}}, shown.Changes)
	require.NotEmpty(t, shown.Origins)
	assert.Equal(t, "pim", shown.Origins[0].Source)
	assert.Equal(t, http.StatusNotFound, server.Admin(http.MethodGet, "/admin/origins?storeView=default&sku=none", "").Status)
}
