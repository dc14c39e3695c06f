// Package refusal is the errors of a read whose text is meant for the client.
package refusal

import (
	"fmt"

	gqlerrors "github.com/graph-gophers/graphql-go/errors"
)

// The values of an error's extensions.code.
const (
	BadInput        = "BAD_USER_INPUT"
	BadRequest      = "BAD_REQUEST"
	ParseFailed     = "GRAPHQL_PARSE_FAILED"
	Ambiguous       = "AMBIGUOUS"
	NotReady        = "SOURCE_NOT_READY"
	MissingScope    = "MISSING_SCOPE"
	InvalidDocument = "INVALID_DOCUMENT"
	Limit           = "LIMIT_EXCEEDED"
	Unavailable     = "UNAVAILABLE"
	NotPersisted    = "PERSISTED_QUERY_NOT_FOUND"
	PinExpired      = "PIN_EXPIRED"
	Resync          = "RESYNC"
)

// Error is safe to send. Any other error of a read is logged, and its text stays out of the response.
type Error struct {
	Code, Message string
}

// New formats a message.
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// QueryError returns the error as a response lists it.
func (e *Error) QueryError() *gqlerrors.QueryError {
	return &gqlerrors.QueryError{Message: e.Message, Extensions: map[string]any{"code": e.Code}}
}
