package shopsim

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// logLimit bounds each log, so that a shop can run for days.
const logLimit = 10_000

// Forever is the Times of a fault that lasts until ClearFaults.
const Forever = -1

// Request is one GraphQL request that the shop received.
type Request struct {
	Storefront bool
	Version    string
	UserAgent  string
	Operation  string
	Query      string
	Variables  map[string]any
	// Fields are the names of the top-level fields.
	Fields []string

	// The rest describes the reply, so Fault.Match does not see it.
	Status int
	// Code is the extensions.code of the first error, such as "THROTTLED".
	Code string
	// Cost is the number of points spent.
	Cost int
}

// Fault makes GraphQL requests fail.
type Fault struct {
	// Status is the HTTP status to answer with. Without one the answer is a 200
	// that holds an error with Code, by default "INTERNAL_SERVER_ERROR".
	Status int
	Code   string
	// Field, if set, picks the requests with that top-level field.
	Field string
	// Match, if set, picks requests. It must not call the shop.
	Match func(Request) bool
	// Skip lets that many of them through first.
	Skip int
	// Times is how many fail. The default is one.
	Times int
}

type traffic struct {
	requests      []Request
	reads         map[string]int
	faults        []*Fault
	beforeReply   func(Request)
	servedVersion string
}

// Fail adds a fault.
func (s *Shop) Fail(fault Fault) {
	fault.Times = cmp.Or(fault.Times, 1)
	s.locked(func() { s.traffic.faults = append(s.traffic.faults, &fault) })
}

// ClearFaults removes what is left of every Fault and ExportFault.
func (s *Shop) ClearFaults() {
	s.locked(func() { s.traffic.faults, s.bulk.faults = nil, nil })
}

// BeforeReply calls hook between working out each reply and sending it. The
// hook may block or edit the shop, which makes the reply stale. Nil removes it.
func (s *Shop) BeforeReply(hook func(Request)) {
	s.locked(func() { s.traffic.beforeReply = hook })
}

// ServeVersion answers as that API version, whichever one is asked for.
func (s *Shop) ServeVersion(version string) {
	s.locked(func() { s.traffic.servedVersion = version })
}

// Requests returns the latest requests, oldest first. With fields, it returns
// only those that have one of them at the top level.
func (s *Shop) Requests(fields ...string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := func(field string) bool { return slices.Contains(fields, field) }
	return filter(s.traffic.requests, func(request Request) bool {
		return len(fields) == 0 || slices.ContainsFunc(request.Fields, wanted)
	})
}

// Reads counts how often a global id was looked up at the top level of a query.
func (s *Shop) Reads(gid string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.traffic.reads[gid]
}

// ResetLog forgets the requests, reads and downloads so far.
func (s *Shop) ResetLog() {
	s.locked(func() {
		s.traffic.requests, s.bulk.downloads = nil, nil
		clear(s.traffic.reads)
	})
}

func appendToLog[T any](log []T, entry T) []T {
	return append(log[max(0, len(log)+1-logLimit):], entry)
}

func (t *traffic) takeFault(request Request) *Fault {
	for _, fault := range t.faults {
		switch {
		case fault.Times == 0:
		case fault.Field != "" && !slices.Contains(request.Fields, fault.Field):
		case fault.Match != nil && !fault.Match(request):
		case fault.Skip > 0:
			fault.Skip--
		default:
			fault.Times--
			return fault
		}
	}
	return nil
}

func (f *Fault) graphQLError() *executor.Error {
	if f.Code == "THROTTLED" {
		return executor.Errorf(f.Code, "Throttled")
	}
	return executor.Errorf(cmp.Or(f.Code, "INTERNAL_SERVER_ERROR"),
		"Internal error. Looks like something went wrong on our end.")
}

func refusal(status int) reply {
	messages := map[int]string{
		http.StatusUnauthorized:    "[API] Invalid API key or access token (unrecognized login or wrong password)",
		http.StatusPaymentRequired: "Unavailable Shop",
		http.StatusLocked:          "This shop is unavailable",
	}
	return reply{status, record{"errors": cmp.Or(messages[status], http.StatusText(status), "Request rejected")}}
}
