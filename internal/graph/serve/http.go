package serve

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/graph/plan"
	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

const (
	mediaJSON    = "application/json"
	mediaGraphQL = "application/graphql-response+json"

	headerVersion   = "X-Udl-Version"
	headerNormalize = "X-Udl-Normalize"
)

// ServeHTTP answers GET and POST as the GraphQL-over-HTTP specification says.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p, malformed := s.readParams(w, r)
	at, err := s.moment(r)
	if err == nil {
		w.Header().Set(headerVersion, strconv.FormatInt(at.Version.Seq, 10))
		if malformed != nil {
			s.refuse(w, r, malformed)
			return
		}
		err = s.serve(w, r, at, p)
	}
	if refused := refusalFor(err); refused != nil {
		s.refuse(w, r, refused)
	} else if err != nil && r.Context().Err() == nil {
		s.log.Error("a GraphQL request failed", "error", err)
		w.Header().Set("Retry-After", "1")
		s.refuse(w, r, &httpError{http.StatusServiceUnavailable,
			refusal.New(refusal.Unavailable, "the database could not be read; the server's log has the cause")})
	}
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request, at cache.Moment, p params) error {
	form := r.Header.Get(headerNormalize)
	if form != "" && !strings.EqualFold(form, "entities") {
		s.refuse(w, r, badRequest(http.StatusBadRequest, "the header X-UDL-Normalize takes only the value entities"))
		return nil
	}
	plan, refused := s.engine.Plan(p.Query)
	if refused != nil {
		s.refuse(w, r, &httpError{refusalStatus(r), refused})
		return nil
	}
	if r.Method == http.MethodGet && plan.Is(p.OperationName, ast.Mutation) {
		w.Header().Set("Allow", http.MethodPost)
		s.refuse(w, r, badRequest(http.StatusMethodNotAllowed, "GET cannot run a mutation, and the schema has none"))
		return nil
	}

	q := question{query: plan.Hash, operation: p.OperationName, variables: string(p.Variables), entities: form != ""}
	a, version, err := s.responses.get(r.Context(), q, at, func() (*answer, error) { return s.answer(r.Context(), at, plan, q) })
	if err != nil {
		return err
	}
	defer a.release()
	if version != at.Version.Seq {
		w.Header().Set(headerVersion, strconv.FormatInt(version, 10))
	}
	// A shared answer may be dropped from the cache while a slow client still holds it.
	if a.owner == nil && a.size() > project.FreeBytes {
		if s.engine.Memory.Take(r.Context(), a.size()) != nil {
			s.refuse(w, r, &httpError{http.StatusOK, s.engine.Exhausted()})
			return nil
		}
		defer s.engine.Memory.Give(a.size())
	}
	status := http.StatusOK
	if !a.hasData {
		status = refusalStatus(r)
	}
	s.write(w, r, status, a)
	return nil
}

// answer executes a question that the response cache does not hold.
func (s *Service) answer(ctx context.Context, at cache.Moment, p *plan.Plan, q question) (*answer, error) {
	variables, refused := p.Variables(q.operation, []byte(q.variables))
	if refused == nil && p.Is(q.operation, ast.Subscription) {
		refused = refusal.New(refusal.BadRequest, "a subscription needs a WebSocket with the protocol graphql-transport-ws")
	}
	if refused != nil {
		return newAnswer(graph.Refused(refused), at)
	}
	result, err := s.engine.Execute(ctx, at, graph.Request{Plan: p, Operation: q.operation, Variables: variables, Entities: q.entities})
	if err != nil {
		return nil, err
	}
	a, err := newAnswer(result, at)
	if err == nil {
		a.tag()
	}
	return a, err
}

// refusalStatus is for a well-formed request that never ran. Older clients read errors only from a 200.
func refusalStatus(r *http.Request) int {
	if httpio.Accepts(r, "Accept", mediaGraphQL) {
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (s *Service) refuse(w http.ResponseWriter, r *http.Request, refused *httpError) {
	a, err := newAnswer(graph.Refused(refused.reason), cache.Moment{})
	if err != nil {
		http.Error(w, refused.reason.Message, refused.status)
		return
	}
	s.write(w, r, refused.status, a)
}
