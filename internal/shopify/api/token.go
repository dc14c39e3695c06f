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

func (c *Client) token(ctx context.Context) (string, error) {
	if c.options.ClientID == "" {
		return cmp.Or(c.options.AdminToken, c.options.StorefrontToken), nil
	}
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
		return "", 0, errors.New("the app and the shop belong to different organisations; create the app in the Dev Dashboard of the shop's own organisation")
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
