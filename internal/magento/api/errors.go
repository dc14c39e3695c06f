package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const bearerAdvice = "since 2.4.4 Magento refuses an integration's token as a Bearer token unless " +
	"oauth/consumer/enable_integration_as_bearer is on; turn that on, or replace bearer_token with the four OAuth values under oauth"

// statusError is a reply other than 200. Messages are translated, so nothing branches on one.
type statusError struct {
	status int
	// fromAPI is false for a page from a web server, a CDN or maintenance mode.
	fromAPI    bool
	message    string
	parameters map[string]Text
	advice     string
}

func (e *statusError) Error() string {
	description := fmt.Sprintf("the shop answered %d %s", e.status, http.StatusText(e.status))
	if e.message != "" {
		description += fmt.Sprintf(" (%.300s)", e.message)
	}
	if e.advice != "" {
		description += ": " + e.advice
	}
	return description
}

// HasStatus reports whether the shop answered with that status.
func HasStatus(err error, status int) bool {
	refused, ok := errors.AsType[*statusError](err)
	return ok && refused.status == status
}

// RouteMissing reports that Magento itself has no such route or entity.
func RouteMissing(err error) bool {
	refused, ok := errors.AsType[*statusError](err)
	return ok && refused.status == http.StatusNotFound && refused.fromAPI
}

// Parameter returns a value that the shop's refusal names, or nothing.
func Parameter(err error, name string) string {
	if refused, ok := errors.AsType[*statusError](err); ok {
		return string(refused.parameters[name])
	}
	return ""
}

func (c *Client) refusal(request *http.Request, response *http.Response, body []byte) *statusError {
	refused := &statusError{status: response.StatusCode}
	var reply struct {
		Message    string          `json:"message"`
		Parameters json.RawMessage `json:"parameters"`
	}
	if json.Unmarshal(body, &reply) == nil && reply.Message != "" {
		refused.fromAPI, refused.message, refused.parameters = true, reply.Message, messageParameters(reply.Parameters)
		for name, value := range refused.parameters {
			refused.message = strings.ReplaceAll(refused.message, "%"+name, string(value))
		}
	}

	resource := string(refused.parameters["resources"])
	location, locationErr := response.Location()
	switch {
	case locationErr == nil:
		refused.advice = fmt.Sprintf("it redirects to %s://%s; set base_url to the address that the shop answers on", location.Scheme, location.Host)
	case response.StatusCode != http.StatusUnauthorized || request.Header.Get("Authorization") == "":
	case c.bearer != "":
		refused.advice = "either the token lacks that resource, or " + bearerAdvice
	case resource != "":
		refused.advice = "grant the integration " + resource + " under System > Integrations, and reauthorize it"
	default:
		refused.advice = "check the four values under oauth, and that base_url has the scheme and host that Magento itself sees"
	}
	return refused
}

// messageParameters reads the values for %name, or a list of those for %1, %2 and so on.
func messageParameters(raw json.RawMessage) map[string]Text {
	named := map[string]Text{}
	var numbered []Text
	if json.Unmarshal(raw, &named) != nil && json.Unmarshal(raw, &numbered) == nil {
		for i, value := range numbered {
			named[strconv.Itoa(i+1)] = value
		}
	}
	return named
}

// withoutAddress drops the URL, whose search criteria run to kilobytes.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("reach the shop: %w", failed.Err)
	}
	return err
}
