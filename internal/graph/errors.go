package graph

import (
	"fmt"

	graphql "github.com/graph-gophers/graphql-go"
	gqlerrors "github.com/graph-gophers/graphql-go/errors"
)

// The values of an error's extensions.code.
const (
	codeBadInput        = "BAD_USER_INPUT"
	codeBadRequest      = "BAD_REQUEST"
	codeParseFailed     = "GRAPHQL_PARSE_FAILED"
	codeAmbiguous       = "AMBIGUOUS"
	codeNotReady        = "SOURCE_NOT_READY"
	codeInvalidDocument = "INVALID_DOCUMENT"
	codeLimit           = "LIMIT_EXCEEDED"
	codeUnavailable     = "UNAVAILABLE"
	codeNotPersisted    = "PERSISTED_QUERY_NOT_FOUND"
)

// clientError is an error whose text is meant for the client.
type clientError struct {
	code, message string
}

func refusal(code, format string, args ...any) *clientError {
	return &clientError{code: code, message: fmt.Sprintf(format, args...)}
}

func (e *clientError) Error() string { return e.message }

// Extensions is read by the executor.
func (e *clientError) Extensions() map[string]any { return map[string]any{"code": e.code} }

func (e *clientError) queryError() *gqlerrors.QueryError {
	return &gqlerrors.QueryError{Message: e.message, Extensions: e.Extensions()}
}

func refusedResponse(refused *clientError) *graphql.Response {
	return &graphql.Response{Errors: []*gqlerrors.QueryError{refused.queryError()}}
}
