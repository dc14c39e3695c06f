package magentosim

import (
	"io"
	"net/http"
)

// Interceptor sees each REST and GraphQL request first, and may edit the shop.
// It returns a Fault to answer in the shop's place, or nil.
type Interceptor func(route string, r *http.Request) *Fault

// Intercept installs an interceptor. Nil removes it.
func (s *Shop) Intercept(interceptor Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = interceptor
}

// Fault is a canned reply.
type Fault struct {
	Status      int
	ContentType string
	Body        string
}

// ServerError is an uncaught PHP exception.
func ServerError() *Fault {
	return &Fault{http.StatusInternalServerError, "application/json", `{"message":"Internal Error. Details are in the log file."}`}
}

// HTMLPage is what maintenance mode, a CDN or a login wall sends.
func HTMLPage(status int) *Fault {
	return &Fault{status, "text/html", "<!doctype html><title>Back soon</title><h1>Back soon</h1>"}
}

// BareList is the reply to a malformed fields filter.
func BareList() *Fault { return &Fault{http.StatusOK, "application/json", "[]"} }

// intercepted counts the request and reports whether a fault answered it.
func (s *Shop) intercepted(route string, w http.ResponseWriter, r *http.Request) bool {
	s.mu.Lock()
	s.requests[route]++
	interceptor := s.intercept
	w.Header().Set("Date", s.now().Format(http.TimeFormat))
	s.mu.Unlock()
	if interceptor == nil {
		return false
	}
	fault := interceptor(route, r)
	if fault == nil {
		return false
	}
	w.Header().Set("Content-Type", fault.ContentType)
	w.WriteHeader(fault.Status)
	_, _ = io.WriteString(w, fault.Body) // a client that left needs no answer
	return true
}
