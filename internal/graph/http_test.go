package graph_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/graph/serve"
	"github.com/udl-go/udl/internal/read/refusal"
)

const mugTitle = `{ shopifyProduct(handle: "mug") { title } }`

func (in *instance) get(parameters url.Values, headers ...string) reply {
	in.t.Helper()
	r, err := in.send(http.MethodGet, "?"+parameters.Encode(), nil, headers...)
	require.NoError(in.t, err)
	return r
}

const mediaJSON, mediaGraphQL = "application/json", "application/graphql-response+json"

func TestStatusCodes(t *testing.T) {
	t.Parallel()
	in := start(t)
	for _, c := range []struct {
		method, target, body, contentType string
		legacy, modern                    int
	}{
		{method: "POST", body: `{"query": "{ __typename }", "variables": null}`, legacy: 200, modern: 200},
		{method: "POST", body: `{"query": "{"}`, legacy: 200, modern: 400},
		{method: "POST", body: `{"query": "{ nothing }"}`, legacy: 200, modern: 400},
		{method: "POST", body: `{"query": "subscription { __typename }"}`, legacy: 200, modern: 400},
		{method: "POST", body: `{"query": "{ shopifyProduct { id } }"}`, legacy: 200, modern: 200},
		{method: "POST", body: `{"query": "{ __typename }", "variables": []}`, legacy: 400, modern: 400},
		{method: "POST", body: `[{"query": "{ __typename }"}]`, legacy: 400, modern: 400},
		{method: "POST", body: `{}`, legacy: 400, modern: 400},
		{method: "POST", body: `{}`, contentType: "text/plain", legacy: 415, modern: 415},
		{method: "POST", body: strings.Repeat(" ", 1_300_000), legacy: 413, modern: 413},
		{method: "GET", target: "?query=mutation{a}", legacy: 405, modern: 405},
		{method: "GET", target: "?query={__typename}&variables=x", legacy: 400, modern: 400},
		{method: "PUT", legacy: 405, modern: 405},
	} {
		for media, status := range map[string]int{mediaJSON: c.legacy, mediaGraphQL: c.modern} {
			r, err := in.send(c.method, c.target, []byte(c.body), "Accept", media, "Content-Type", cmp.Or(c.contentType, mediaJSON))
			require.NoError(t, err)
			assert.Equal(t, status, r.status, "%s %s%.80s as %s", c.method, c.target, c.body, media)
			assert.Equal(t, media+"; charset=utf-8", r.header.Get("Content-Type"))
			assert.NotEmpty(t, r.header.Get("X-UDL-Version"))
		}
	}
}

func TestOperationAndVariablesByGet(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	const query = `query A($h: String) { shopifyProduct(handle: $h) { title } } query B { __typename }`
	for _, c := range []struct{ operation, variables, want string }{
		{"A", `{"h": "mug"}`, `{"shopifyProduct": {"title": "Mug"}}`},
		{"A", `{"h": "teapot"}`, `{"shopifyProduct": {"title": "Teapot"}}`},
		{"B", `{"h": "teapot"}`, `{"__typename": "Query"}`},
	} {
		r := in.get(url.Values{"query": {query}, "operationName": {c.operation}, "variables": {c.variables}})
		assert.JSONEq(t, c.want, string(r.Data))
	}
}

func TestETagFollowsTheContent(t *testing.T) {
	t.Parallel()
	in, query := start(t).save(smallShop("shop")), url.Values{"query": {mugTitle}}
	before := in.get(query)
	etag := before.header.Get("ETag")

	in.exec(`UPDATE nodes SET data = data || '{"title": "Pot"}' WHERE handle = 'teapot'`)
	unchanged := in.get(query, "If-None-Match", etag)
	assert.Equal(t, http.StatusNotModified, unchanged.status)
	assert.NotEqual(t, before.header.Get("X-UDL-Version"), unchanged.header.Get("X-UDL-Version"))
	assert.Equal(t, int64(1), in.service.Stats().ResponseHits, "an unrelated change keeps the response")
	assert.Equal(t, http.StatusNotModified, startOn(t, in.db, withCaches(0, 0)).get(query, "If-None-Match", etag).status)

	in.exec(`UPDATE nodes SET data = data || '{"title": "Cup"}' WHERE handle = 'mug'`)
	assert.JSONEq(t, `{"shopifyProduct": {"title": "Cup"}}`, string(in.get(query, "If-None-Match", etag).Data))
}

func TestErrorsAreNotCached(t *testing.T) {
	t.Parallel()
	in := start(t)
	for range 2 {
		r := in.expectError(`{ shopifyProduct { id } }`, refusal.BadInput, "give one")
		assert.Empty(t, r.header.Get("ETag"))
		assert.Equal(t, "no-store", r.header.Get("Cache-Control"))
	}
	assert.Zero(t, in.service.Stats().ResponseHits)
}

func TestGzip(t *testing.T) {
	t.Parallel()
	in := start(t)
	const query = `{ __schema { types { name description } } }`
	plain := in.ask(query, nil, "Accept-Encoding", "br, gzip;q=0")
	require.Empty(t, plain.header.Get("Content-Encoding"))
	for range 2 {
		reader, err := gzip.NewReader(bytes.NewReader(in.ask(query, nil, "Accept-Encoding", "br, gzip;q=0.5").body))
		require.NoError(t, err)
		body, err := io.ReadAll(reader)
		require.NoError(t, err)
		assert.Equal(t, plain.body, body)
	}
}

func TestPersistedQueries(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	extensions := []string{fmt.Sprintf(`{"persistedQuery": {"version": 1, "sha256Hash": "%x"}}`, sha256.Sum256([]byte(mugTitle)))}

	assert.Equal(t, http.StatusBadRequest, in.get(url.Values{"extensions": extensions, "query": {"{ __typename }"}}).status)
	assert.Equal(t, http.StatusBadRequest, in.get(url.Values{"extensions": {`{"persistedQuery": {"version": 1}}`}}).status)
	assert.Equal(t, "PersistedQueryNotFound", in.get(url.Values{"extensions": extensions}).Errors[0].Message)
	registered := in.get(url.Values{"extensions": extensions, "query": {mugTitle}})
	require.Empty(t, registered.Errors)
	assert.Equal(t, registered.body, in.get(url.Values{"extensions": extensions}).body)
}

func TestIdenticalMissesExecuteOnce(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	var clients errgroup.Group
	require.NoError(t, pgx.BeginFunc(t.Context(), in.db, func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), "LOCK TABLE product_index")
		for range 8 {
			clients.Go(func() error {
				r, err := in.tryAsk(`{ allShopifyProducts { handle } }`, nil)
				assert.Contains(t, string(r.Data), "teapot")
				return err
			})
		}
		require.Eventually(t, func() bool { return in.service.Stats().ResponseMisses > 0 }, time.Minute, time.Millisecond)
		return err
	}))
	require.NoError(t, clients.Wait())
	assert.Equal(t, int64(1), in.service.Stats().ResponseMisses)
}

func TestNothingIsServedFromMemoryWithoutTheDatabase(t *testing.T) {
	t.Parallel()
	in := start(t).save(smallShop("shop"))
	require.Empty(t, in.ask(mugTitle, nil).Errors)
	in.db.Close()
	assert.Equal(t, http.StatusServiceUnavailable, in.expectError(mugTitle, refusal.Unavailable, "database").status)
}

func TestExplorerPinsEveryAsset(t *testing.T) {
	t.Parallel()
	response := httptest.NewRecorder()
	serve.GraphiQL(serve.SchemaStarter)(response, httptest.NewRequest(http.MethodGet, "/graphiql", nil))
	page := response.Body.String()
	assert.Contains(t, response.Header().Get("Content-Type"), "text/html")
	assert.Positive(t, strings.Count(page, `="https://`))
	assert.Equal(t, strings.Count(page, `="https://`), strings.Count(page, `integrity="sha384-`))
}
