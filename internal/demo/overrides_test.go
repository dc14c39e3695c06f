package demo_test

import (
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/demo"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestTheGuideToOverridesWorksOnTheDemo(t *testing.T) {
	d := startDemo(t, demo.Options{Products: 5, Still: true, DataDir: t.TempDir()})
	send := func(method, path, contentType, body string) apptest.Reply {
		return d.Do(method, path, body, append(apptest.Bearer(d.AdminToken), "Content-Type", contentType)...)
	}
	const form, title = "application/x-www-form-urlencoded", `{ shopifyProduct(handle: "harbour-cotton-tee") { title } }`

	assert.Equal(t, http.StatusUnauthorized, d.Do(http.MethodPost, "/demo/copy?handle=x", "").Status)
	require.Equal(t, http.StatusNoContent, send(http.MethodPost, "/demo/copy", form, "handle=harbour-cotton-tee&title=The+Harbour+Tee").Status)
	d.WaitQuery(title, `{"shopifyProduct":{"title":"The Harbour Tee"}}`)
	assert.Contains(t, d.Admin(http.MethodGet, "/admin/origins?source=shop&handle=harbour-cotton-tee", "").Body,
		`{"field":"name","value":"The Harbour Tee","source":"cms"`)
	require.Equal(t, http.StatusNoContent, send(http.MethodDelete, "/demo/copy?handle=harbour-cotton-tee", form, "").Status)
	d.WaitQuery(title, `{"shopifyProduct":{"title":"Harbour Cotton Tee"}}`)

	guide, err := os.ReadFile("../../docs/guides/override-and-import.md")
	require.NoError(t, err)
	sheet := regexp.MustCompile(`(?s)<<'CSV'\n(.*?)CSV\n`).FindSubmatch(guide)[1]
	assert.JSONEq(t, `{"applied":2,"ignored":0,"rejected":[],"unmatched":1,"ignoredColumns":["Carton"],"ignoredFields":["price.regular"]}`,
		send(http.MethodPost, "/import/supplier/products", "text/csv", string(sheet)).Body)
	assert.JSONEq(t, `{"shopifyProduct":{"tags":["apparel","spring"]}}`, d.Query(`{ shopifyProduct(handle: "harbour-cotton-tee") { tags } }`))
}
