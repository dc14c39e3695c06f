package httpio

import (
	"errors"
	"io"
	"net/http"
	"time"
)

// BodyTimeout keeps a client that stalls in mid-body from holding its memory for ever.
const BodyTimeout = time.Minute

// The failures of ReadBody. The text of ErrIncomplete is fit for the client.
var (
	ErrTooLarge   = errors.New("the body is too large")
	ErrIncomplete = errors.New("the body ended early or arrived too slowly")
)

// ReadBody returns a whole body of at most limit bytes, which must arrive within BodyTimeout.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, ErrTooLarge
	}
	setReadDeadline(w, time.Now().Add(BodyTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
		return nil, ErrTooLarge
	}
	if err != nil {
		return nil, ErrIncomplete
	}
	setReadDeadline(w, time.Time{})
	return body, nil
}

// StreamBody returns a body that may take any time as a whole, but gives up on a sender that stalls for BodyTimeout.
func StreamBody(w http.ResponseWriter, r *http.Request) io.Reader { return stream{w, r.Body} }

type stream struct {
	response http.ResponseWriter
	body     io.Reader
}

func (s stream) Read(buffer []byte) (int, error) {
	setReadDeadline(s.response, time.Now().Add(BodyTimeout))
	defer setReadDeadline(s.response, time.Time{})
	return s.body.Read(buffer)
}

func setReadDeadline(w http.ResponseWriter, deadline time.Time) {
	// A recorder in a test has no deadlines, and a dead connection fails the read anyway.
	_ = http.NewResponseController(w).SetReadDeadline(deadline)
}
