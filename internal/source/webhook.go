package source

import (
	"context"
	"errors"
	"net/http"
)

// Receiver is a source that accepts POST /_webhooks/{source}/{handler}.
type Receiver interface {
	Source
	Handlers() map[string]Handler
}

// Handler turns a delivery into changes, which commit before the reply.
type Handler struct {
	// Verify checks the signature. Any error gives 401, and so must the lack
	// of a secret.
	Verify func(delivery Delivery) error
	// Receive usually returns only Marks, since a body is just a hint.
	Receive func(ctx context.Context, mirror Mirror, delivery Delivery) (Changes, error)
	// Writes allows Receive to return content, at the price of waiting for the
	// source's lock.
	Writes bool
}

// Delivery is one webhook request.
type Delivery struct {
	Method string
	// URI is the path and query as they were sent.
	URI    string
	Header http.Header
	Body   []byte
}

// ErrUnverified gives 401 when Receive wraps it, for a check that needs the mirror.
var ErrUnverified = errors.New("bad or missing signature")

// ErrBadDelivery gives 400 with the error's text, when Receive wraps it.
var ErrBadDelivery = errors.New("bad delivery")
