package shopsim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// APIVersion is the version whose schema the shop follows.
const APIVersion = "2026-10"

const maxRequestBytes = 4 << 20

func supportedVersions() []string { return []string{"2026-01", "2026-04", "2026-07", APIVersion} }

type reply struct {
	status int
	body   any
}

// envelope is the body of a GraphQL reply.
type envelope struct {
	Data       json.RawMessage   `json:"data,omitempty"`
	Errors     []*executor.Error `json:"errors,omitempty"`
	Extensions record            `json:"extensions,omitempty"`
}

func (r reply) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r.body) // It fails only when the client has gone.
}

// withFraction writes a whole number as Shopify writes a float: 100.0.
func withFraction(number int) json.Number { return json.Number(strconv.Itoa(number) + ".0") }

func (s *Shop) serveAdmin(w http.ResponseWriter, r *http.Request) {
	s.serveGraphQL(w, r, s.admin)
}

func (s *Shop) serveStorefront(w http.ResponseWriter, r *http.Request) {
	s.serveGraphQL(w, r, s.storefront)
}

func (s *Shop) serveGraphQL(w http.ResponseWriter, r *http.Request, schema *executor.Schema) {
	var body struct {
		Query         string         `json:"query"`
		OperationName string         `json:"operationName"`
		Variables     map[string]any `json:"variables"`
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	decoder.UseNumber()
	if err := decoder.Decode(&body); err != nil || body.Query == "" {
		reply{http.StatusBadRequest, record{"errors": record{"query": "Required parameter missing or invalid"}}}.send(w)
		return
	}
	c := call{header: r.Header, Request: Request{
		Storefront: schema == s.storefront,
		Version:    r.PathValue("version"),
		UserAgent:  r.UserAgent(),
		Query:      body.Query,
		Variables:  body.Variables,
	}}
	if c.plan, c.invalid = schema.Prepare(body.Query, body.OperationName, body.Variables); c.invalid == nil {
		c.Operation, c.Fields = c.plan.Name, c.plan.RootFields()
	}

	var answer reply
	var hook func(Request)
	s.locked(func() {
		answer = s.answer(&c)
		c.note(answer)
		s.traffic.requests = appendToLog(s.traffic.requests, c.Request)
		w.Header().Set("X-Shopify-API-Version", s.versionFor(c.Version))
		hook = s.traffic.beforeReply
	})
	if hook != nil {
		hook(c.Request)
	}
	answer.send(w)
}

// call is a request on its way through the shop.
type call struct {
	Request
	header  http.Header
	plan    *executor.Plan
	invalid *executor.Error
}

func (c *call) note(answer reply) {
	c.Status = answer.status
	if body, ok := answer.body.(envelope); ok && len(body.Errors) > 0 {
		c.Code, _ = body.Errors[0].Extensions["code"].(string)
	}
}

// versionFor answers an unknown or retired version as the oldest supported one.
func (s *Shop) versionFor(asked string) string {
	if supported := supportedVersions(); !slices.Contains(supported, asked) {
		asked = supported[0]
	}
	return cmp.Or(s.traffic.servedVersion, asked)
}

func (s *Shop) answer(c *call) reply {
	if !s.authorized(c.header, c.Storefront) {
		return refusal(http.StatusUnauthorized)
	}
	problem := c.invalid
	if fault := s.traffic.takeFault(c.Request); fault != nil {
		if fault.Status != 0 && fault.Status != http.StatusOK {
			return refusal(fault.Status)
		}
		problem = fault.graphQLError()
	}
	switch {
	case problem != nil:
		return reply{http.StatusOK, envelope{Errors: []*executor.Error{problem}}}
	case c.Storefront:
		result := c.plan.Run(s.newView(c))
		return reply{http.StatusOK, envelope{Data: result.Data, Errors: result.Errors}}
	}
	return reply{http.StatusOK, s.runWithinBudget(c)}
}

func (s *Shop) runWithinBudget(c *call) envelope {
	requested := c.plan.Cost()
	if problem := s.throttle.refusal(requested); problem != nil {
		return envelope{Errors: []*executor.Error{problem}, Extensions: record{"cost": s.throttle.report(requested, nil)}}
	}
	v := s.newView(c)
	result := c.plan.Run(v)
	c.Cost = min(result.Cost, requested)
	s.throttle.available -= float64(c.Cost)
	extensions := record{"cost": s.throttle.report(requested, c.Cost)}
	if len(v.searchWarnings) > 0 {
		extensions["search"] = v.searchWarnings
	}
	return envelope{Data: result.Data, Errors: result.Errors, Extensions: extensions}
}
