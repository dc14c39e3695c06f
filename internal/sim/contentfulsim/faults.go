package contentfulsim

import "net/http"

type faults struct {
	maxPageSize int
	rateLimited int
	down        bool
	requests    int
	afterRead   func(r *http.Request)
}

// LimitPageSize refuses a request for more entries or assets a page, as Contentful does when they exceed 7 MB.
func (s *Space) LimitPageSize(items int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.maxPageSize = items
}

// RateLimit answers the next requests with 429 and a wait of one second.
func (s *Space) RateLimit(requests int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rateLimited = requests
}

// SetDown makes every request fail with 503, or ends that.
func (s *Space) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

// InvalidateTokens refuses every sync token given out so far, as repointing an environment alias does.
func (s *Space) InvalidateTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.epoch++
}

// AfterRead calls hook between working out each reply and sending it. The hook may edit the space.
func (s *Space) AfterRead(hook func(r *http.Request)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.afterRead = hook
}

// Requests counts the requests so far.
func (s *Space) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}
