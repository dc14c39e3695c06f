package graph

import (
	"context"
	"encoding/json"
	"errors"

	graphql "github.com/graph-gophers/graphql-go"

	"github.com/udl-go/udl/internal/read/cache"
)

// outcome is one execution's response, and what it was computed from.
type outcome struct {
	response  *graphql.Response
	moment    cache.Moment
	footprint cache.Footprint
}

// run executes a plan within the limits, on one version of the store that is
// no older than at. execute must pass its context to the schema, and may be
// called twice. An error is the server's failure or the end of ctx.
func (s *Service) run(ctx context.Context, at cache.Moment, p *plan, execute func(context.Context) *graphql.Response) (outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, s.limits.QueryTimeout)
	defer cancel()

	var result outcome
	var failure error
	err := s.nodes.Read(ctx, at, func(view *cache.View) {
		result.response, failure = s.attempt(ctx, view, p, execute)
		result.moment, result.footprint = view.Moment(), view.Footprint()
	})
	if err == nil {
		err = failure
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = refusal(codeLimit, "the query ran for more than %s (limits.query_timeout)", s.limits.QueryTimeout)
	}
	if refused, ok := errors.AsType[*clientError](err); ok {
		response := refusedResponse(refused)
		response.Data = json.RawMessage("null")
		return outcome{response: response, moment: at}, nil
	}
	return result, err
}

func (s *Service) attempt(ctx context.Context, view *cache.View, p *plan, execute func(context.Context) *graphql.Response) (*graphql.Response, error) {
	r := &request{service: s, plan: p, view: view}
	r.ctx, r.abort = context.WithCancelCause(ctx)
	defer r.finish()

	if err := r.loadProfiles(); err != nil {
		return nil, err
	}
	response := execute(context.WithValue(context.WithoutCancel(ctx), requestKey{}, r))
	if r.aborted() {
		return nil, context.Cause(r.ctx)
	}
	for _, failure := range response.Errors {
		// The executor drops a field whose argument a scalar refuses, and runs the rest.
		if refused, ok := errors.AsType[*clientError](failure.Err); ok && failure.ResolverError == nil {
			return refusedResponse(refused), nil
		}
	}
	for _, reported := range r.reported {
		response.Errors = append(response.Errors, reported.queryError())
	}
	return response, nil
}

// decodeVariables takes a JSON object, null or nothing.
func (p *plan) decodeVariables(encoded []byte) (map[string]any, *clientError) {
	if len(encoded) == 0 {
		return map[string]any{}, nil
	}
	variables, ok := unmarshalVariables(encoded)
	if !ok {
		return nil, refusal(codeBadRequest, "variables must be a JSON object")
	}
	if nestedTooDeeply(variables, 0) {
		return nil, valueTooDeep()
	}
	return variables, p.checkArguments(variables)
}
