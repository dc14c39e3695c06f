package apptest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Client talks to one server over HTTP. Its methods fail the test when a request cannot be made.
type Client struct {
	URL        string
	AdminURL   string
	ReadToken  string
	AdminToken string

	t    testing.TB
	http *http.Client
}

// NewClient returns a client for the server at url.
func NewClient(t testing.TB, url string) *Client {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}, Timeout: Patience}
	t.Cleanup(client.CloseIdleConnections)
	return &Client{URL: url, AdminURL: url, AdminToken: AdminToken, t: t, http: client}
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Try sends a request to a full URL, and suits a server that may be down. Headers come as name, value pairs.
func (c *Client) Try(method, url, body string, headers ...string) (Reply, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Reply{}, err
	}
	text, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: string(text)}, errors.Join(err, response.Body.Close())
}

// Do sends a request with no token but what the headers hold.
func (c *Client) Do(method, path, body string, headers ...string) Reply {
	c.t.Helper()
	reply, err := c.Try(method, c.URL+path, body, headers...)
	require.NoError(c.t, err)
	return reply
}

// Get sends a GET with the read token.
func (c *Client) Get(path string) Reply {
	c.t.Helper()
	return c.Do(http.MethodGet, path, "", Bearer(c.ReadToken)...)
}

// Admin sends a request to the admin address, with the admin token.
func (c *Client) Admin(method, path, body string) Reply {
	c.t.Helper()
	reply, err := c.Try(method, c.AdminURL+path, body, Bearer(c.AdminToken)...)
	require.NoError(c.t, err)
	return reply
}

// Bearer returns the header pair that carries a token, or none for an empty one.
func Bearer(token string) []string {
	if token == "" {
		return nil
	}
	return []string{"Authorization", "Bearer " + token}
}

// Result is a GraphQL response.
type Result struct {
	Data   json.RawMessage
	Errors []struct {
		Message    string
		Extensions struct{ Code string }
	}
}

// TryGraphQL runs an operation. Only a failure below GraphQL is an error.
func (c *Client) TryGraphQL(query string, variables map[string]any) (Result, error) {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return Result{}, err
	}
	reply, err := c.Try(http.MethodPost, c.URL+"/graphql", string(body), Bearer(c.ReadToken)...)
	if err != nil {
		return Result{}, err
	}
	var result Result
	if err := json.Unmarshal([]byte(reply.Body), &result); err != nil || result.Data == nil && result.Errors == nil {
		return Result{}, fmt.Errorf("not a GraphQL response: %d %s", reply.Status, reply.Body)
	}
	return result, nil
}

// GraphQL runs an operation whose result may hold errors.
func (c *Client) GraphQL(query string, variables map[string]any) Result {
	c.t.Helper()
	result, err := c.TryGraphQL(query, variables)
	require.NoError(c.t, err)
	return result
}

// Query runs an operation that must succeed, and returns its data as JSON.
func (c *Client) Query(query string) string {
	c.t.Helper()
	result := c.GraphQL(query, nil)
	require.Empty(c.t, result.Errors)
	return string(result.Data)
}

// QueryInto runs an operation that must succeed, and decodes its data.
func (c *Client) QueryInto(query string, data any) {
	c.t.Helper()
	require.NoError(c.t, json.Unmarshal([]byte(c.Query(query)), data))
}
