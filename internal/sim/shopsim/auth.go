package shopsim

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// AllScopes lists every access scope that the shop checks.
func AllScopes() []string {
	return []string{
		"read_products", "read_inventory", "read_locations", "read_files", "read_publications", "read_markets",
		"unauthenticated_read_product_inventory", "read_locales", "read_translations",
		"read_content", "read_online_store_navigation", "read_legal_policies", "read_metaobjects", "read_metaobject_definitions",
		"read_purchase_options",
	}
}

type access struct {
	scopes []string
	// granted maps each token of the client-credentials grant to its expiry.
	granted map[string]time.Time
	grants  int
}

// SetScopes replaces the app's access scopes.
func (s *Shop) SetScopes(scopes ...string) {
	s.locked(func() { s.access.scopes = slices.Clone(scopes) })
}

// RevokeScopes takes access scopes away from the app.
func (s *Shop) RevokeScopes(scopes ...string) {
	s.locked(func() {
		s.access.scopes = filter(s.access.scopes, func(scope string) bool { return !slices.Contains(scopes, scope) })
	})
}

// ExpireTokens ends every granted token now. AdminToken stays valid.
func (s *Shop) ExpireTokens() {
	s.locked(func() { clear(s.access.granted) })
}

// TokenGrants counts the tokens granted so far.
func (s *Shop) TokenGrants() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.access.grants
}

func (s *Shop) authorized(header http.Header, storefront bool) bool {
	if storefront {
		return header.Get("X-Shopify-Storefront-Access-Token") == StorefrontToken ||
			header.Get("Shopify-Storefront-Private-Token") == StorefrontPrivateToken
	}
	token := header.Get("X-Shopify-Access-Token")
	return token == AdminToken || s.now().Before(s.access.granted[token])
}

type grantRequest struct {
	GrantType    string `json:"grant_type"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
}

func readGrant(r *http.Request) (grant grantRequest, err error) {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		err = json.NewDecoder(r.Body).Decode(&grant)
		return grant, err
	}
	err = r.ParseForm()
	return grantRequest{r.PostForm.Get("grant_type"), r.PostForm.Get("client_id"), r.PostForm.Get("client_secret")}, err
}

func (s *Shop) serveTokenGrant(w http.ResponseWriter, r *http.Request) {
	refuse := func(code, description string) {
		reply{http.StatusBadRequest, record{"error": code, "error_description": description}}.send(w)
	}
	switch grant, err := readGrant(r); {
	case err != nil:
		refuse("invalid_request", "The request body cannot be read")
	case grant.GrantType != "client_credentials":
		refuse("unsupported_grant_type", "The grant type is not supported")
	case grant.ClientID != ClientID || grant.ClientSecret != ClientSecret:
		refuse("invalid_client", "Missing or invalid client credentials")
	default:
		reply{http.StatusOK, s.grantToken()}.send(w)
	}
}

func (s *Shop) grantToken() record {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := "shpat_" + strings.ToLower(rand.Text())
	s.access.granted[token] = s.now().Add(s.options.TokenLifetime)
	s.access.grants++
	return record{
		"access_token": token,
		"scope":        strings.Join(s.access.scopes, ","),
		"expires_in":   int(s.options.TokenLifetime.Seconds()),
	}
}
