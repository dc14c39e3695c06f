package graph

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/read/cache"
)

const (
	mediaJSON    = "application/json"
	mediaGraphQL = "application/graphql-response+json"

	headerVersion   = "X-Udl-Version"
	headerNormalize = "X-Udl-Normalize"

	// A smaller body fits in one packet either way.
	minCompressed = 1400
	// slowestDownload is the bytes a second that a client must manage.
	slowestDownload = 100 << 10
)

// ServeHTTP answers GET and POST as the GraphQL-over-HTTP specification says.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p, malformed := s.readParams(w, r)
	at, err := s.nodes.Now(r.Context())
	if err == nil {
		w.Header().Set(headerVersion, strconv.FormatInt(at.Version.Seq, 10))
		if malformed != nil {
			s.refuse(w, r, malformed)
			return
		}
		err = s.serve(w, r, at, p)
	}
	if err != nil && r.Context().Err() == nil {
		s.log.Error("a GraphQL request failed", "error", err)
		w.Header().Set("Retry-After", "1")
		s.refuse(w, r, &httpError{http.StatusServiceUnavailable,
			refusal(codeUnavailable, "the database could not be read; the server's log has the cause")})
	}
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request, at cache.Moment, p params) error {
	form := r.Header.Get(headerNormalize)
	if form != "" && !strings.EqualFold(form, "entities") {
		s.refuse(w, r, badRequest(http.StatusBadRequest, "the header X-UDL-Normalize takes only the value entities"))
		return nil
	}
	plan, refused := s.planFor(p.Query)
	if refused != nil {
		s.refuse(w, r, &httpError{refusalStatus(r), refused})
		return nil //nolint:nilerr // the client has its answer
	}
	if r.Method == http.MethodGet && plan.operation(p.OperationName) == ast.Mutation {
		w.Header().Set("Allow", http.MethodPost)
		s.refuse(w, r, badRequest(http.StatusMethodNotAllowed, "GET cannot run a mutation, and the schema has none"))
		return nil
	}

	q := question{query: plan.hash, operation: p.OperationName, variables: string(p.Variables), entities: form != ""}
	a, version, err := s.responses.get(r.Context(), q, at, func() (*answer, error) { return s.answer(r.Context(), at, plan, q) })
	if err != nil {
		return err
	}
	if version != at.Version.Seq {
		w.Header().Set(headerVersion, strconv.FormatInt(version, 10))
	}
	status := http.StatusOK
	if !a.hasData {
		status = refusalStatus(r)
	}
	s.write(w, r, status, a)
	return nil
}

// refusalStatus is for a well-formed request that never ran. Older clients read errors only from a 200.
func refusalStatus(r *http.Request) int {
	if httpio.Accepts(r, "Accept", mediaGraphQL) {
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (s *Service) refuse(w http.ResponseWriter, r *http.Request, refused *httpError) {
	a, err := refusedAnswer(cache.Moment{}, refused.clientError)
	if err != nil {
		http.Error(w, refused.message, refused.status)
		return
	}
	s.write(w, r, refused.status, a)
}

func (s *Service) write(w http.ResponseWriter, r *http.Request, status int, a *answer) {
	header := w.Header()
	header.Add("Vary", "Accept, Accept-Encoding, X-UDL-Normalize")
	if a.etag == "" {
		header.Set("Cache-Control", "no-store")
	} else {
		header.Set("Cache-Control", "no-cache")
		header.Set("Etag", a.etag)
		if strings.Contains(r.Header.Get("If-None-Match"), strings.TrimPrefix(a.etag, "W/")) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}

	header.Set("Content-Type", mediaJSON+"; charset=utf-8")
	if httpio.Accepts(r, "Accept", mediaGraphQL) {
		header.Set("Content-Type", mediaGraphQL+"; charset=utf-8")
	}
	body := a.body
	if len(body) >= minCompressed && httpio.AcceptsGzip(r) {
		a.compress.Do(func() { a.gzipped = s.gzip(a.body) })
		header.Set("Content-Encoding", "gzip")
		body = a.gzipped
	}
	if len(body) > megabyte {
		// A client that stops reading must not hold this memory for ever. A dead connection fails the write anyway.
		patience := httpio.BodyTimeout + time.Duration(len(body)/slowestDownload)*time.Second
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience))
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	if _, err := w.Write(body); err != nil {
		s.log.Debug("could not send a GraphQL response", "error", err)
	}
}

func (s *Service) gzip(body []byte) []byte {
	var compressed bytes.Buffer
	writer, reused := s.gzipWriters.Get().(*gzip.Writer)
	if !reused {
		// Only an unknown level is an error.
		writer, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
	}
	writer.Reset(&compressed)
	// Writing to memory cannot fail.
	_, _ = writer.Write(body)
	_ = writer.Close()
	writer.Reset(nil)
	s.gzipWriters.Put(writer)
	return bytes.Clone(compressed.Bytes())
}
