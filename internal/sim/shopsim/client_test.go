package shopsim_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	adminPath      = "/admin/api/" + shopsim.APIVersion + "/graphql.json"
	storefrontPath = "/api/" + shopsim.APIVersion + "/graphql.json"
	patience       = time.Minute
	pollInterval   = 2 * time.Millisecond
)

type object = map[string]any

// testShop is a shop and a minimal client for it.
type testShop struct {
	*shopsim.Shop
	t testing.TB
}

func open(t *testing.T, options shopsim.Options) testShop {
	t.Helper()
	t.Parallel()
	return testShop{shopsim.New(t, options), t}
}

type response struct {
	status int
	header http.Header
	body   object
}

func (s testShop) post(path, header, token, query string, variables object) response {
	s.t.Helper()
	payload, err := json.Marshal(object{"query": query, "variables": variables})
	require.NoError(s.t, err)
	request, err := http.NewRequest(http.MethodPost, s.URL()+path, bytes.NewReader(payload))
	require.NoError(s.t, err)
	request.Header.Set(header, token)
	return s.send(request)
}

func (s testShop) send(request *http.Request) response {
	s.t.Helper()
	answer, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer answer.Body.Close()
	result := response{status: answer.StatusCode, header: answer.Header}
	require.NoError(s.t, json.NewDecoder(answer.Body).Decode(&result.body))
	return result
}

func (s testShop) admin(query string, variables object) response {
	s.t.Helper()
	return s.post(adminPath, "X-Shopify-Access-Token", shopsim.AdminToken, query, variables)
}

func (s testShop) storefront(query string, variables object) response {
	s.t.Helper()
	return s.post(storefrontPath, "X-Shopify-Storefront-Access-Token", shopsim.StorefrontToken, query, variables)
}

// data runs an Admin query that must succeed.
func (s testShop) data(query string, variables object) any {
	s.t.Helper()
	answer := s.admin(query, variables)
	require.Nil(s.t, answer.body["errors"])
	return answer.body["data"]
}

func (r response) at(path string) any { return at(r.body, path) }

func (r response) code() any { return r.at("errors.0.extensions.code") }

// at follows a dotted path. A key applied to a list is applied to each item.
func at(value any, path string) any {
	if path == "" {
		return value
	}
	step, rest, _ := strings.Cut(path, ".")
	switch typed := value.(type) {
	case object:
		return at(typed[step], rest)
	case []any:
		if index, err := strconv.Atoi(step); err == nil && index < len(typed) {
			return at(typed[index], rest)
		}
		each := []any{}
		for _, item := range typed {
			each = append(each, at(item, path))
		}
		return each
	}
	return nil
}

func requireJSON(t *testing.T, want string, got any) {
	t.Helper()
	encoded, err := json.Marshal(got)
	require.NoError(t, err)
	require.JSONEq(t, want, string(encoded))
}

func (s testShop) createProducts(titles ...string) []*shopsim.Product {
	products := make([]*shopsim.Product, len(titles))
	for i, title := range titles {
		products[i] = s.CreateProduct(shopsim.Product{Title: title})
	}
	return products
}

func (s testShop) search(query string) any {
	s.t.Helper()
	found := s.data(`query($q: String) { products(first: 250, query: $q) { nodes { title } } }`, object{"q": query})
	return at(found, "products.nodes.title")
}

func (s testShop) startExport(query string) any {
	s.t.Helper()
	return at(s.data(`mutation($query: String!) {
		bulkOperationRunQuery(query: $query) { bulkOperation { id status objectCount } userErrors { field message code } }
	}`, object{"query": query}), "bulkOperationRunQuery")
}

func (s testShop) pollExport(started any) any {
	s.t.Helper()
	return at(s.data(`query($id: ID!) { bulkOperation(id: $id) {
		status errorCode completedAt objectCount rootObjectCount fileSize url partialDataUrl
	} }`, object{"id": at(started, "bulkOperation.id")}), "bulkOperation")
}

func (s testShop) awaitExport(started any) any {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		for _, export := range s.Exports() {
			if export.GID() == at(started, "bulkOperation.id") {
				return !export.Active()
			}
		}
		return false
	}, patience, pollInterval)
	return s.pollExport(started)
}

func (s testShop) get(url any) (status int, body []byte, err error) {
	s.t.Helper()
	address, ok := url.(string)
	require.True(s.t, ok, "no URL")
	answer, err := http.Get(address)
	require.NoError(s.t, err)
	defer answer.Body.Close()
	body, err = io.ReadAll(answer.Body)
	return answer.StatusCode, body, err
}

func (s testShop) download(url any) []any {
	s.t.Helper()
	status, body, err := s.get(url)
	require.NoError(s.t, err)
	require.Equal(s.t, http.StatusOK, status)
	var lines []any
	for text := range bytes.Lines(body) {
		var line any
		require.NoError(s.t, json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	return lines
}

func (s testShop) export(query string) []any {
	s.t.Helper()
	return s.download(at(s.awaitExport(s.startExport(query)), "url"))
}
