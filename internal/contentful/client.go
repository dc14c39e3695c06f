package contentful

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/source"
)

const (
	requestTimeout = time.Minute
	maxTries       = 6
	// A look-up holds the source's lock, so a longer wait is left to the job's own retry.
	maxRetryTime = 90 * time.Second
)

// client reads the Content Delivery API.
type client struct {
	http       *http.Client
	base       string
	token      config.Secret
	firstRetry time.Duration
}

func newClient(cfg config.Contentful) *client {
	return &client{
		http:       &http.Client{Timeout: requestTimeout},
		base:       cfg.APIURL + "/spaces/" + url.PathEscape(cfg.SpaceID) + "/environments/" + url.PathEscape(cfg.Environment),
		token:      cfg.AccessToken,
		firstRetry: 200 * time.Millisecond,
	}
}

// apiError is a reply other than 200.
type apiError struct {
	status  int
	message string
}

func (e *apiError) Error() string {
	text := fmt.Sprintf("Contentful answered %d", e.status)
	if e.message != "" {
		text += ": " + e.message
	}
	switch e.status {
	case http.StatusUnauthorized:
		return text + " (access_token must be a Content Delivery API token of this space)"
	case http.StatusForbidden, http.StatusNotFound:
		return text + " (check space_id, environment and api_url, and that the API key may read this environment)"
	default:
		return text
	}
}

// isRefusal reports a 400: the same request will never succeed.
func isRefusal(err error) bool {
	var reply *apiError
	return errors.As(err, &reply) && reply.status == http.StatusBadRequest
}

// get reads one resource, waiting out rate limits and passing faults.
func get[T any](ctx context.Context, c *client, path string, query url.Values) (T, error) {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = c.firstRetry
	reply, err := backoff.Retry(ctx, func() (T, error) {
		var reply T
		err := c.try(ctx, path+"?"+query.Encode(), &reply)
		return reply, err
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(maxRetryTime),
		backoff.WithNotify(func(err error, wait time.Duration) {
			if reply, ok := errors.AsType[*apiError](err); ok && reply.status == http.StatusTooManyRequests {
				source.Throttled(ctx, wait)
			}
		}))
	if err != nil {
		return reply, fmt.Errorf("read %s: %w", strings.TrimPrefix(path, "/"), err)
	}
	return reply, nil
}

func (c *client) try(ctx context.Context, target string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+target, nil)
	if err != nil {
		return backoff.Permanent(withoutURL(err))
	}
	request.Header.Set("Authorization", "Bearer "+c.token.Reveal())
	request.Header.Set("User-Agent", "UDL")
	response, err := c.http.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return failure(response)
	}
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	if err := decoder.Decode(reply); err != nil {
		return fmt.Errorf("decode the reply: %w", err)
	}
	return nil
}

// failure describes a failed request and tells the retry loop what to do about it.
func failure(response *http.Response) error {
	failed := &apiError{status: response.StatusCode}
	var body struct{ Message string }
	if json.NewDecoder(response.Body).Decode(&body) == nil {
		failed.message = body.Message
	}
	if failed.status == http.StatusTooManyRequests {
		if seconds, err := strconv.Atoi(response.Header.Get("X-Contentful-RateLimit-Reset")); err == nil && seconds > 0 {
			return fmt.Errorf("%w: %w", failed, backoff.RetryAfter(seconds))
		}
		return failed
	}
	if failed.status >= http.StatusInternalServerError {
		return failed
	}
	return backoff.Permanent(failed)
}

// withoutURL keeps the sync token out of an error's text.
func withoutURL(err error) error {
	var failed *url.Error
	if errors.As(err, &failed) {
		return failed.Err
	}
	return err
}
