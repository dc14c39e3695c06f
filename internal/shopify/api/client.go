// Package api speaks HTTP to Shopify's Admin and Storefront GraphQL APIs: it
// authenticates, keeps within the cost budget, retries and explains refusals.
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
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/source"
)

const (
	requestTimeout = time.Minute
	// Faults get few tries, since a look-up holds its source's lock and the
	// caller retries anyway. Being throttled is routine, so it gets many.
	maxFaults    = 4
	maxThrottles = 30
	maxRetryWait = 30 * time.Second
	// Shopify gives the strictest limits to automated traffic that does not name itself.
	userAgent = "UDL"
)

// Options has one of ClientID with ClientSecret, AdminToken and StorefrontToken.
type Options struct {
	BaseURL         string
	Version         string
	ClientID        string
	ClientSecret    string
	AdminToken      string
	StorefrontToken string
}

// Client is safe for concurrent use, and its callers share one cost budget.
type Client struct {
	options       Options
	http          *http.Client
	grant         grant
	pacer         pacer
	servedVersion atomic.Pointer[string]
	// privateToken says which kind the Storefront token is taken for.
	privateToken atomic.Bool
}

// New returns a client. It sends nothing yet.
func New(options Options) *Client {
	client := &Client{
		options: options,
		http: &http.Client{
			// A redirect would carry the token's header to another host.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	client.privateToken.Store(looksPrivate(options.StorefrontToken))
	return client
}

// Request is one GraphQL operation.
type Request struct {
	Query     string         `json:"query"`
	Variables map[string]any `json:"variables,omitempty"`
	// Background leaves half of the budget to other requests, so that a sweep
	// never delays a webhook's look-up.
	Background bool `json:"-"`
	// Divisible means that the caller can ask for less, so a time-out is not retried as it is.
	Divisible bool `json:"-"`
}

// ServedVersion is the API version named by the latest reply, if any.
func (c *Client) ServedVersion() string {
	if version := c.servedVersion.Load(); version != nil {
		return *version
	}
	return ""
}

// Do decodes the reply's data into out and returns the time on Shopify's
// clock. With a *QueryError, out holds whatever data came beside the errors.
func (c *Client) Do(ctx context.Context, request Request, out any) (time.Time, error) {
	reply, err := c.sendWithRetries(ctx, request)
	if len(reply.Data) > 0 {
		if decodeErr := json.Unmarshal(reply.Data, out); decodeErr != nil {
			return reply.date, errors.Join(err, fmt.Errorf("read Shopify's reply: %w", decodeErr))
		}
	}
	return reply.date, err
}

type reply struct {
	Data       json.RawMessage `json:"data"`
	Errors     []Problem       `json:"errors"`
	Extensions struct {
		Cost   *cost `json:"cost"`
		Search []struct {
			Warnings []struct{ Field, Message string } `json:"warnings"`
		} `json:"search"`
	} `json:"extensions"`
	date time.Time
}

func (c *Client) sendWithRetries(ctx context.Context, request Request) (reply, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier, pauses.MaxInterval = 100*time.Millisecond, 2, 2*time.Second
	faults, throttles, renewed := 0, 0, false
	for {
		used, err := c.credential(ctx)
		var answer reply
		if err == nil {
			answer, err = c.send(ctx, request, used)
		}
		var refusal *StatusError
		errors.As(err, &refusal)
		switch {
		case err == nil || ctx.Err() != nil || request.Divisible && TooHeavy(err):
			return answer, err
		case refusal != nil && !renewed && c.replaceCredential(used, refusal.Status):
			renewed = true
			continue
		case HasCode(err, codeThrottled) && throttles < maxThrottles:
			throttles++
		case transient(err) && faults < maxFaults-1:
			faults++
		default:
			return answer, err
		}
		delay := pauses.NextBackOff()
		if refusal != nil {
			delay = max(delay, min(refusal.retryAfter, maxRetryWait))
		}
		if HasCode(err, codeThrottled) || (refusal != nil && refusal.Status == http.StatusTooManyRequests) {
			source.Throttled(ctx, delay)
		}
		if err := pause.For(ctx, delay); err != nil {
			return reply{}, err
		}
	}
}

func (c *Client) send(ctx context.Context, request Request, used credential) (answer reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return answer, fmt.Errorf("encode a request to Shopify: %w", err)
	}
	settle, err := c.pacer.reserve(ctx, request)
	if err != nil {
		return answer, err
	}
	defer func() { settle(answer.Extensions.Cost) }()

	header := http.Header{"Content-Type": {"application/json"}}
	header.Set(used.header, used.token)
	response, content, err := c.post(ctx, c.path(), header, body)
	if err != nil {
		return answer, err
	}
	if response.status != http.StatusOK {
		return answer, newStatusError(response)
	}
	if version := response.header.Get("X-Shopify-API-Version"); version != "" {
		c.servedVersion.Store(&version)
	}
	if err := json.Unmarshal(content, &answer); err != nil {
		return reply{}, &networkError{fmt.Errorf("the reply is not GraphQL: %w", err)}
	}
	if answer.date, err = http.ParseTime(response.header.Get("Date")); err != nil {
		return reply{}, &networkError{errors.New("the reply has no Date header")}
	}
	return answer, answer.err()
}

func (r reply) err() error {
	if len(r.Errors) > 0 {
		return &QueryError{Problems: r.Errors}
	}
	if len(r.Data) == 0 || string(r.Data) == "null" {
		return &networkError{errors.New("the reply has neither data nor errors")}
	}
	// Shopify ignores a filter that it does not know, and returns everything.
	for _, search := range r.Extensions.Search {
		if len(search.Warnings) > 0 {
			warning := search.Warnings[0]
			return fmt.Errorf("the search filter %q was ignored by Shopify: %s; check api_version", warning.Field, warning.Message)
		}
	}
	return nil
}

func (c *Client) path() string {
	path := "/api/" + c.options.Version + "/graphql.json"
	if c.options.StorefrontToken == "" {
		return "/admin" + path
	}
	return path
}

type responseHead struct {
	status int
	header http.Header
}

func (h responseHead) retryAfter() time.Duration {
	seconds, err := strconv.ParseFloat(h.header.Get("Retry-After"), 64)
	if err != nil {
		return 0
	}
	return time.Duration(seconds * float64(time.Second))
}

func (c *Client) post(ctx context.Context, path string, header http.Header, body []byte) (responseHead, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.options.BaseURL+path, bytes.NewReader(body))
	if err != nil {
		return responseHead{}, nil, fmt.Errorf("address Shopify: %w", withoutURL(err))
	}
	request.Header = header
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", userAgent)
	response, err := c.http.Do(request)
	if err != nil {
		return responseHead{}, nil, &networkError{withoutURL(err)}
	}
	content, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return responseHead{}, nil, &networkError{err}
	}
	return responseHead{status: response.StatusCode, header: response.Header}, content, nil
}

// withoutURL keeps signed addresses out of errors.
func withoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}
