package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// grant holds the token that the client credentials were exchanged for.
type grant struct {
	mutex   sync.Mutex
	token   string
	renewAt time.Time
}

// forget drops a token that was refused, unless another request has already replaced it.
func (g *grant) forget(token string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.token == token {
		g.token = ""
	}
}

const (
	adminHeader   = "X-Shopify-Access-Token"
	publicHeader  = "X-Shopify-Storefront-Access-Token"
	privateHeader = "Shopify-Storefront-Private-Token"
)

// credential is a token and the header that carries it.
type credential struct{ header, token string }

// looksPrivate is only a first guess: public tokens are bare hex, and private ones have had several prefixes.
func looksPrivate(storefrontToken string) bool {
	return strings.Trim(storefrontToken, "0123456789abcdef") != ""
}

func (c *Client) credential(ctx context.Context) (credential, error) {
	switch {
	case c.options.StorefrontToken != "" && c.privateToken.Load():
		return credential{privateHeader, c.options.StorefrontToken}, nil
	case c.options.StorefrontToken != "":
		return credential{publicHeader, c.options.StorefrontToken}, nil
	case c.options.ClientID == "":
		return credential{adminHeader, c.options.AdminToken}, nil
	}
	token, err := c.grantedToken(ctx)
	return credential{adminHeader, token}, err
}

// replaceCredential reports whether, after a refusal, there is another to try.
func (c *Client) replaceCredential(refused credential, status int) bool {
	switch {
	case c.options.StorefrontToken != "" && (status == http.StatusUnauthorized || status == http.StatusForbidden):
		c.privateToken.Store(refused.header != privateHeader)
		return true
	case c.options.ClientID != "" && status == http.StatusUnauthorized:
		c.grant.forget(refused.token)
		return true
	}
	return false
}

func (c *Client) grantedToken(ctx context.Context) (string, error) {
	c.grant.mutex.Lock()
	defer c.grant.mutex.Unlock()
	if c.grant.token == "" || time.Now().After(c.grant.renewAt) {
		token, lifetime, err := c.requestToken(ctx)
		if err != nil {
			return "", fmt.Errorf("get an access token: %w", err)
		}
		c.grant.token, c.grant.renewAt = token, time.Now().Add(lifetime*9/10)
	}
	return c.grant.token, nil
}

func (c *Client) requestToken(ctx context.Context) (token string, lifetime time.Duration, err error) {
	form := url.Values{
		"grant_type":    {"client_credentials"},
		"client_id":     {c.options.ClientID},
		"client_secret": {c.options.ClientSecret},
	}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	response, content, err := c.post(ctx, "/admin/oauth/access_token", header, []byte(form.Encode()))
	switch {
	case err != nil:
		return "", 0, err
	case bytes.Contains(content, []byte("shop_not_permitted")):
		return "", 0, errors.New("the app and the shop belong to different organisations; " +
			"the shop's owner, or a user with the Apps Developer role, must create the app in the shop's own Dev Dashboard, which collaborators cannot open")
	case response.status == http.StatusBadRequest || response.status == http.StatusUnauthorized:
		return "", 0, errors.New("the client credentials were refused; check client_id and client_secret, and that the app is installed on the shop")
	case response.status != http.StatusOK:
		return "", 0, newStatusError(response)
	}
	var granted struct {
		AccessToken string `json:"access_token"`
		ExpiresIn   int64  `json:"expires_in"`
	}
	if err := json.Unmarshal(content, &granted); err != nil || granted.AccessToken == "" {
		return "", 0, &networkError{errors.New("the reply holds no token")}
	}
	return granted.AccessToken, cmp.Or(time.Duration(granted.ExpiresIn)*time.Second, time.Hour), nil
}
