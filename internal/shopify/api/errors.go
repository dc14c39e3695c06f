package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Codes of GraphQL errors that callers act on.
const (
	CodeAccessDenied = "ACCESS_DENIED"
	CodeTooCostly    = "MAX_COST_EXCEEDED"

	codeThrottled = "THROTTLED"
	codeInternal  = "INTERNAL_SERVER_ERROR"
	codeTimeout   = "TIMEOUT"

	statusSecurityRejection = 430
)

// Problem is one entry of a reply's errors.
type Problem struct {
	Message    string `json:"message"`
	Path       []any  `json:"path"`
	Extensions struct {
		Code string `json:"code"`
	} `json:"extensions"`
}

// QueryError holds the errors that came inside a 200.
type QueryError struct {
	Problems []Problem
}

func (e *QueryError) Error() string {
	first := e.Problems[0]
	text := "Shopify answered: " + first.Message
	switch first.Extensions.Code {
	case CodeAccessDenied:
		return text + " (give the app that access scope, then release and reinstall it)"
	case codeThrottled:
		return text + " (something else is using up this app's API budget; give UDL an app of its own)"
	case "":
		return text
	default:
		return text + " (" + first.Extensions.Code + ")"
	}
}

// HasCode reports whether err is a QueryError with a problem of that code.
func HasCode(err error, code string) bool {
	failure, ok := errors.AsType[*QueryError](err)
	return ok && slices.ContainsFunc(failure.Problems, func(p Problem) bool { return p.Extensions.Code == code })
}

// StatusError is a reply other than 200.
type StatusError struct {
	Status     int
	retryAfter time.Duration
}

func newStatusError(head responseHead) *StatusError {
	return &StatusError{Status: head.status, retryAfter: head.retryAfter()}
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("Shopify answered %d: %s", e.Status, e.advice())
}

func (e *StatusError) advice() string {
	switch e.Status {
	case http.StatusUnauthorized:
		return "the access token is wrong, revoked or expired; check the credentials, and that the app is still installed on the shop. " +
			"A pasted token may last only a day or an hour: give client_id and client_secret, and it is renewed"
	case http.StatusPaymentRequired:
		return "the shop is frozen; its owner must pay the outstanding bill in Shopify's admin"
	case http.StatusForbidden:
		return "the app may not use this API; check its access scopes, and that the token is of the kind that the config names"
	case http.StatusNotFound:
		return "there is no such shop; check store_domain and api_url"
	case http.StatusLocked:
		return "the shop is locked; its owner must contact Shopify's support"
	case http.StatusTooManyRequests:
		return "too many requests; it will be tried again"
	case statusSecurityRejection:
		return "the request was taken for a bot's; with the Storefront API, use a private token"
	}
	switch {
	case e.Status >= http.StatusInternalServerError:
		return "a fault on Shopify's side; it will be tried again"
	case e.Status < http.StatusBadRequest:
		return "a redirect, which is not followed; set store_domain to the shop's myshopify.com domain"
	default:
		return "the request was refused; check api_version and api_url"
	}
}

type networkError struct {
	cause error
}

func (e *networkError) Error() string { return "no answer from Shopify: " + e.cause.Error() }
func (e *networkError) Unwrap() error { return e.cause }

// TooHeavy reports whether asking for less may succeed where this request did not.
func TooHeavy(err error) bool {
	refusal, refused := errors.AsType[*StatusError](err)
	unanswered, silent := errors.AsType[*networkError](err)
	return HasCode(err, CodeTooCostly) || HasCode(err, codeTimeout) ||
		refused && (refusal.Status == http.StatusGatewayTimeout || refusal.Status == http.StatusRequestTimeout) ||
		silent && errors.Is(unanswered, context.DeadlineExceeded)
}

// transient reports whether the same request may succeed in a moment.
func transient(err error) bool {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Status == http.StatusTooManyRequests || refusal.Status == statusSecurityRejection ||
			refusal.Status >= http.StatusInternalServerError
	}
	var unanswered *networkError
	return errors.As(err, &unanswered) || HasCode(err, codeInternal) || HasCode(err, codeTimeout)
}
