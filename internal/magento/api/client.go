// Package api is the HTTP client for a Magento shop: signed REST reads, GraphQL as a guest, and their errors.
package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/udl-go/udl/internal/config"
)

const (
	requestTimeout = time.Minute
	maxReplyBytes  = 256 << 20
)

// Client makes single attempts: retrying with back-off is done for every source alike.
type Client struct {
	baseURL string
	oauth   config.OAuth
	bearer  config.Secret
	http    *http.Client

	// clockLead is how far the shop's clock is ahead of ours, in nanoseconds.
	clockLead atomic.Int64
}

// New returns a client for a checked configuration.
func New(cfg config.Magento) *Client {
	return &Client{
		baseURL: cfg.BaseURL,
		oauth:   cfg.OAuth,
		bearer:  cfg.BearerToken,
		http: &http.Client{
			Timeout: requestTimeout,
			// A signature holds for one address only, and credentials go nowhere else.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// ShopTime is the time by the shop's clock, which decides its days and stamps its rows.
func (c *Client) ShopTime() time.Time {
	return time.Now().Add(time.Duration(c.clockLead.Load())).UTC()
}

// Get reads a REST route in a store view's scope. path is already escaped.
func (c *Client) Get(ctx context.Context, scope, path string, query url.Values, reply any) error {
	address := c.baseURL + "/rest/" + url.PathEscape(scope) + "/V1/" + path
	if len(query) > 0 {
		address += "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	if c.bearer != "" {
		request.Header.Set("Authorization", "Bearer "+c.bearer.Reveal())
	} else {
		request.Header.Set("Authorization", oauthHeader(c.oauth, request, time.Now()))
	}
	if err := c.do(request, reply); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// ErrQuery means that GraphQL itself answered, with an error.
var ErrQuery = errors.New("the query failed")

// GraphQL asks as a guest. POST gets past the page cache. Some of data may be filled in beside an ErrQuery.
func (c *Client) GraphQL(ctx context.Context, store, query string, variables map[string]any, data any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+"/graphql", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Store", store)
	var reply struct {
		Data   json.RawMessage `json:"data"`
		Errors []queryError    `json:"errors"`
	}
	if err := c.do(request, &reply); err != nil {
		return err
	}
	err = errors.New("the reply has neither data nor errors")
	if len(reply.Data) > 0 && string(reply.Data) != "null" {
		err = json.Unmarshal(reply.Data, data)
	}
	if len(reply.Errors) > 0 {
		return reply.Errors[0]
	}
	return err
}

type queryError struct {
	Message string `json:"message"`
}

func (e queryError) Error() string { return fmt.Sprintf("%v with %.300q", ErrQuery, e.Message) }

func (e queryError) Unwrap() error { return ErrQuery }

func (c *Client) do(request *http.Request, reply any) error {
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "UDL")
	response, err := c.http.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return fmt.Errorf("receive the reply: %w", err)
	}
	body = WithoutBOM(body)
	if response.StatusCode != http.StatusOK {
		return c.refusal(request, response, body)
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		c.clockLead.Store(int64(time.Until(date)))
	}
	if err := json.Unmarshal(body, reply); err != nil {
		return fmt.Errorf("the reply (%s) is not what Magento's API sends: %w", response.Header.Get("Content-Type"), err)
	}
	return nil
}

// WithoutBOM drops the byte order mark that a PHP file saved with one puts before every reply.
func WithoutBOM(body []byte) []byte { return bytes.TrimPrefix(body, []byte("\uFEFF")) }
