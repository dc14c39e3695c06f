package api_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	shopQuery   = `query Shop { shop { currencyCode } }`
	costlyQuery = `query Costly { products(first: 250) { nodes { id variants(first: 250) { nodes { id } } } } }`
)

func adminClient(url string) *api.Client {
	return api.New(api.Options{BaseURL: url, Version: shopsim.APIVersion, AdminToken: shopsim.AdminToken})
}

func grantClient(url, secret string) *api.Client {
	return api.New(api.Options{BaseURL: url, Version: shopsim.APIVersion, ClientID: shopsim.ClientID, ClientSecret: secret})
}

func send(t *testing.T, client *api.Client, query string) error {
	_, err := client.Do(t.Context(), api.Request{Query: query}, &struct{}{})
	return err
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func answering(t *testing.T, status int, body string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, err := io.WriteString(w, body)
		assert.NoError(t, err)
	})
}

func TestPassingFaultsAreRetried(t *testing.T) {
	t.Parallel()
	for _, fault := range []shopsim.Fault{{Status: 429}, {Status: 430}, {Status: 503}, {Code: "THROTTLED"}, {Code: "INTERNAL_SERVER_ERROR"}} {
		shop := shopsim.New(t, shopsim.Options{})
		shop.Fail(fault)
		require.NoError(t, send(t, adminClient(shop.URL()), shopQuery))
		assert.Len(t, shop.Requests(), 2)
	}
}

func TestRefusalsSayWhatToDoAndAreNotRetried(t *testing.T) {
	t.Parallel()
	for status, advice := range map[int]string{
		400: "api_version", 401: "pasted token", 402: "frozen", 403: "scopes", 404: "store_domain", 423: "locked",
	} {
		shop := shopsim.New(t, shopsim.Options{})
		shop.Fail(shopsim.Fault{Status: status})
		require.ErrorContains(t, send(t, adminClient(shop.URL()), shopQuery), advice)
		assert.Len(t, shop.Requests(), 1)
	}
}

func TestErrorsInsideA200KeepTheirCodes(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{Budget: shopsim.Budget{MaxQueryCost: 50}})
	shop.RevokeScopes("read_files")
	client := adminClient(shop.URL())

	assert.True(t, api.HasCode(send(t, client, costlyQuery), api.CodeTooCostly))
	denied := send(t, client, `{ files(first: 1) { nodes { id } } }`)
	assert.True(t, api.HasCode(denied, api.CodeAccessDenied))
	require.ErrorContains(t, denied, "access scope")
	require.ErrorContains(t, send(t, client, `{ products(first: 1, query: "updatd_at:>1") { nodes { id } } }`), "was ignored")
}

func TestReplyThatIsNoResultIsAnError(t *testing.T) {
	t.Parallel()
	for _, body := range []string{`<html>Maintenance</html>`, `{"data":null}`} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			require.ErrorContains(t, send(t, adminClient(answering(t, http.StatusOK, body)), shopQuery), "no answer from Shopify")
		})
	}
}

func TestGoroutinesShareOneBudgetAndAreNotThrottled(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.Generate(shopsim.Catalog{Products: 60, Variants: 5})
	shop.SetBudget(shopsim.Budget{Maximum: 400, RestoreRate: 1000})
	client := adminClient(shop.URL())
	require.NoError(t, send(t, client, costlyQuery))

	var group errgroup.Group
	for range 30 {
		group.Go(func() error { return send(t, client, costlyQuery) })
	}
	require.NoError(t, group.Wait())

	// Replies can overtake each other, which makes the figures slightly old.
	throttled := slices.DeleteFunc(shop.Requests(), func(r shopsim.Request) bool { return r.Code != "THROTTLED" })
	assert.Less(t, len(throttled), 5)
}

func TestBudgetSpentElsewhereIsWaitedOut(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{Budget: shopsim.Budget{Maximum: 400, RestoreRate: 200}})
	shop.DrainBudget()
	require.NoError(t, send(t, adminClient(shop.URL()), costlyQuery))
	assert.LessOrEqual(t, len(shop.Requests()), 2)
}

func TestGrantedTokenIsSharedAndRenewedWhenRefused(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	client := grantClient(shop.URL(), shopsim.ClientSecret)
	for grants := 1; grants <= 2; grants++ {
		var group errgroup.Group
		for range 5 {
			group.Go(func() error { return send(t, client, shopQuery) })
		}
		require.NoError(t, group.Wait())
		assert.Equal(t, grants, shop.TokenGrants())
		shop.ExpireTokens()
	}
}

func TestRefusedGrantNamesTheCauseAndNotTheSecret(t *testing.T) {
	t.Parallel()
	for advice, url := range map[string]string{
		"client_secret":       shopsim.New(t, shopsim.Options{}).URL(),
		"Apps Developer role": answering(t, http.StatusBadRequest, "<p>Oauth error shop_not_permitted</p>"),
		"no such shop":        answering(t, http.StatusNotFound, ""),
	} {
		err := send(t, grantClient(url, "mistyped"), shopQuery)
		require.ErrorContains(t, err, advice)
		assert.NotContains(t, err.Error(), "mistyped")
	}
}

func TestTokenIsNotCarriedThroughARedirect(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
	})
	require.ErrorContains(t, send(t, adminClient(url), shopQuery), "redirect")
}

func TestEachKindOfStorefrontTokenGoesInItsOwnHeader(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	shop.SetTime(time.Date(2031, 3, 4, 12, 0, 0, 0, time.UTC))
	for _, token := range []string{shopsim.StorefrontToken, shopsim.StorefrontPrivateToken} {
		client := api.New(api.Options{BaseURL: shop.URL(), Version: shopsim.APIVersion, StorefrontToken: token})
		now, err := client.Do(t.Context(), api.Request{Query: `{ products(first: 1) { nodes { id } } }`}, &struct{}{})
		require.NoError(t, err)
		assert.Equal(t, 2031, now.Year())
	}
	assert.Len(t, shop.Requests(), 2)
}

func TestAPrivateTokenThatLooksPublicIsFoundOutOnce(t *testing.T) {
	t.Parallel()
	var refused atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Shopify-Storefront-Private-Token") == "" {
			refused.Add(1)
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, err := io.WriteString(w, `{"data":{}}`)
		assert.NoError(t, err)
	})
	client := api.New(api.Options{BaseURL: url, Version: shopsim.APIVersion, StorefrontToken: "0123abcd"})
	require.NoError(t, send(t, client, shopQuery))
	require.NoError(t, send(t, client, shopQuery))
	assert.EqualValues(t, 1, refused.Load())
}

func TestRequestsNameTheProgram(t *testing.T) {
	t.Parallel()
	shop := shopsim.New(t, shopsim.Options{})
	require.NoError(t, send(t, adminClient(shop.URL()), shopQuery))
	assert.Equal(t, "UDL", shop.Requests()[0].UserAgent)
}

func TestFailedDownloadKeepsTheSignedAddressToItself(t *testing.T) {
	t.Parallel()
	dropping := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for url, expired := range map[string]bool{answering(t, 403, ""): true, answering(t, 500, ""): false, dropping: false, "://": false} {
		_, err := adminClient(url).Download(t.Context(), url+"/file?Signature=signed")
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "signed")
		assert.Equal(t, expired, errors.Is(err, api.ErrExpired))
	}
}
