package magentosim

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ask(shop *Shop, request *http.Request) (status int, body string) {
	recorder := httptest.NewRecorder()
	shop.ServeHTTP(recorder, request)
	return recorder.Code, recorder.Body.String()
}

func TestListsHaveMagentosTraps(t *testing.T) {
	t.Parallel()
	const page = "searchCriteria[pageSize]=2&searchCriteria[sortOrders][0][field]=entity_id&searchCriteria[sortOrders][0][direction]=ASC&"
	for name, c := range map[string]struct {
		settings    Settings
		query, want string
	}{
		"page zero is page one": {query: page + "searchCriteria[currentPage]=0&fields=items[id],total_count", want: `{"items":[{"id":1},{"id":2}],"total_count":9}`},
		"no items become null":  {query: page + "searchCriteria[currentPage]=9&fields=items[id]", want: `{"items":null}`},
		"the last page repeats": {settings: Settings{RepeatLastPage: true}, query: page + "searchCriteria[currentPage]=9&fields=items[id]", want: `{"items":[{"id":9}]}`},
		"a space spoils fields": {query: page + "fields=items[id,%20sku]", want: `[]`},
		"a page over the limit": {settings: Settings{MaxPageSize: 1}, query: page, want: `{"message":"Maximum SearchCriteria pageSize is %max","parameters":{"max":1}}`},
		"an unknown field":      {query: "searchCriteria[filter_groups][0][filters][0][field]=id", want: `{"message":"The \"%name\" attribute name is invalid.","parameters":{"name":"id"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := New(Generate(3))
			shop.Configure(func(s *Settings) { *s, s.AllowBearer = c.settings, true })
			request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/rest/de/V1/products?"+c.query, nil)
			request.Header.Set("Authorization", "Bearer "+AccessToken)
			_, body := ask(shop, request)
			assert.JSONEq(t, c.want, body)
		})
	}
}

// The signature was computed apart from this package, over x[2] before x[10].
func TestOAuthSortsNaturallyAndTakesEachNonceOnce(t *testing.T) {
	t.Parallel()
	shop := New(Empty())
	status := func(query string) int {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://shop.test/rest/all/V1/store/websites?"+query, nil)
		request.Header.Set("Authorization", `OAuth oauth_consumer_key="`+ConsumerKey+`",oauth_token="`+AccessToken+
			`",oauth_nonce="once",oauth_timestamp="1700000000",oauth_signature_method="HMAC-SHA256",oauth_signature="`+
			url.QueryEscape("Pa61PcUwovQkbqQWUz3FDn5tM1svThUEb8LIkIhFT9U=")+`"`)
		code, _ := ask(shop, request)
		return code
	}
	assert.Equal(t, http.StatusUnauthorized, status("x[10]=a+b&x[2]=c"))
	assert.Equal(t, http.StatusOK, status("x[10]=a%20b&x[2]=c"))
	assert.Equal(t, http.StatusUnauthorized, status("x[10]=a%20b&x[2]=c"))
}

func TestGraphQLRefusesUnknownFieldsWithStatusOK(t *testing.T) {
	t.Parallel()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/graphql", strings.NewReader(`{"query":"{products{items{cost}}}"}`))
	status, body := ask(New(Empty()), request)
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, body, `Cannot query field \"cost\"`)
}

func TestPlaceholderImagesKeepTheFileNameAsText(t *testing.T) {
	t.Parallel()
	_, body := ask(New(Empty()), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/media/catalog/product/%3Cb%3E.svg", nil))
	assert.Contains(t, body, ">&lt;b&gt;</text>")
}

func TestTradeAnnouncesItsPriceChanges(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	events := make(chan string, 1)
	subscriber := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.Len(t, r.Header.Get("X-Magento-Signature"), 64)
		events <- string(body)
		stop()
	}))
	t.Cleanup(subscriber.Close)
	shop := New(Generate(3))
	before := shop.Products()[0].Price

	require.NoError(t, shop.Trade(ctx, time.Millisecond, Subscriber{URL: subscriber.URL, Secret: "s"}))
	assert.Contains(t, <-events, `"price":`+strconv.FormatFloat(before+1, 'f', -1, 64))
}
