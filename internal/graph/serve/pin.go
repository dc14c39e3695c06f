package serve

import (
	"errors"
	"net/http"
	"regexp"

	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/pin"
	"github.com/udl-go/udl/internal/read/refusal"
)

// HeaderPin names the version that a request reads.
const HeaderPin = "X-Udl-Pin"

var pinName = regexp.MustCompile(`^[!-~]{1,200}$`)

// moment returns the version that a request reads: the one that it has pinned, or else the current one.
func (s *Service) moment(r *http.Request) (cache.Moment, error) {
	names, pinned := r.Header[HeaderPin]
	switch {
	case !pinned:
		return s.engine.Nodes.Now(r.Context())
	case !s.mayPin(httpio.Token(r.Header)):
		return cache.Moment{}, badRequest(http.StatusUnauthorized, "X-UDL-Pin needs the read token or the admin token in the header Authorization: Bearer")
	case len(names) > 1 || !pinName.MatchString(names[0]):
		// An empty name is usually a variable that was not set, and ignoring it would let the build mix versions.
		return cache.Moment{}, badRequest(http.StatusBadRequest, "X-UDL-Pin takes one name of 1 to 200 ASCII characters without spaces")
	}
	found, err := s.pins.Use(r.Context(), names[0])
	if err != nil {
		return cache.Moment{}, err
	}
	return s.engine.Nodes.Pinned(r.Context(), found.Version, found.Snapshot)
}

// refusalFor returns nil for a failure that is the server's.
func refusalFor(err error) *httpError {
	if errors.Is(err, cache.ErrSnapshotGone) {
		err = pin.ErrLost
	}
	if ended, ok := errors.AsType[pin.EndedError](err); ok {
		return &httpError{http.StatusGone, refusal.New(refusal.PinExpired, "this pin has ended: %s; build again under a new name", ended)}
	}
	if errors.Is(err, pin.ErrTooMany) {
		return &httpError{http.StatusTooManyRequests, refusal.New(refusal.Limit, "%s; try again when a build has finished", err)}
	}
	refused, _ := errors.AsType[*httpError](err)
	return refused
}
