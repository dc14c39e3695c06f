package serve

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"

	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/read/refusal"
)

// variablesAllowance is what a request may hold besides its query text.
const variablesAllowance = megabyte

// params are the parameters of a GraphQL-over-HTTP request.
type params struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`
	Extensions    struct {
		PersistedQuery *struct {
			Version int    `json:"version"`
			Hash    string `json:"sha256Hash"`
		} `json:"persistedQuery"`
	} `json:"extensions"`
}

// httpError is a request that is not GraphQL over HTTP, or cannot be served now.
type httpError struct {
	status int
	reason *refusal.Error
}

func (e *httpError) Error() string { return e.reason.Message }

func badRequest(status int, format string, args ...any) *httpError {
	return &httpError{status, refusal.New(refusal.BadRequest, format, args...)}
}

func (s *Service) readParams(w http.ResponseWriter, r *http.Request) (params, *httpError) {
	var p params
	var err *httpError
	switch r.Method {
	case http.MethodGet:
		err = p.fromURL(r)
	case http.MethodPost:
		// JSON may double a query's size with escapes.
		err = p.fromBody(w, r, 2*int64(s.limits.QuerySize)+variablesAllowance)
	default:
		w.Header().Set("Allow", "GET, POST")
		err = badRequest(http.StatusMethodNotAllowed, "use GET or POST")
	}
	if err != nil {
		return p, err
	}
	if len(p.Variables) > 0 && p.Variables[0] != '{' && string(p.Variables) != "null" {
		return p, badRequest(http.StatusBadRequest, "variables must be a JSON object")
	}
	if p.Extensions.PersistedQuery != nil {
		return p, s.usePersisted(&p)
	}
	if p.Query == "" {
		return p, badRequest(http.StatusBadRequest, "the parameter query is missing; /graphiql is the explorer")
	}
	return p, nil
}

func (p *params) fromURL(r *http.Request) *httpError {
	values := r.URL.Query()
	p.Query, p.OperationName = values.Get("query"), values.Get("operationName")
	if text := values.Get("variables"); text != "" && json.Unmarshal([]byte(text), &p.Variables) != nil {
		return badRequest(http.StatusBadRequest, "variables must be a JSON object")
	}
	if text := values.Get("extensions"); text != "" && json.Unmarshal([]byte(text), &p.Extensions) != nil {
		return badRequest(http.StatusBadRequest, "extensions must be a JSON object")
	}
	return nil
}

func (p *params) fromBody(w http.ResponseWriter, r *http.Request, limit int64) *httpError {
	if contentType := r.Header.Get("Content-Type"); contentType != mediaJSON {
		media, options, err := mime.ParseMediaType(contentType)
		if charset := options["charset"]; err != nil || media != mediaJSON || charset != "" && !strings.EqualFold(charset, "utf-8") {
			return badRequest(http.StatusUnsupportedMediaType, "send the header Content-Type: application/json, and a body in UTF-8")
		}
	}
	body, err := httpio.ReadBody(w, r, limit)
	if errors.Is(err, httpio.ErrTooLarge) {
		return &httpError{http.StatusRequestEntityTooLarge,
			refusal.New(refusal.Limit, "the body is larger than %d bytes (twice limits.query_size, and 1 MB of variables)", limit)}
	}
	if err != nil {
		return badRequest(http.StatusBadRequest, "%s", err)
	}

	err = json.Unmarshal(body, p)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "it"), mismatch.Value)
	}
	if err != nil {
		return badRequest(http.StatusBadRequest, `the body must be a JSON object such as {"query":"{ … }"}: %s`, err)
	}
	return nil
}

// usePersisted follows Apollo's protocol for automatic persisted queries: a
// client sends a hash alone, and on being told that it is unknown, the text too.
func (s *Service) usePersisted(p *params) *httpError {
	extension := p.Extensions.PersistedQuery
	decoded, err := hex.DecodeString(extension.Hash)
	if err != nil || len(decoded) != sha256.Size || extension.Version != 1 {
		return badRequest(http.StatusBadRequest, "persistedQuery needs version 1 and a hexadecimal sha256Hash")
	}
	hash := [sha256.Size]byte(decoded)
	if p.Query == "" {
		var known bool
		if p.Query, known = s.persisted.Get(hash); !known {
			return &httpError{http.StatusOK, refusal.New(refusal.NotPersisted, "PersistedQueryNotFound")}
		}
		return nil
	}
	if sha256.Sum256([]byte(p.Query)) != hash {
		return badRequest(http.StatusBadRequest, "persistedQuery.sha256Hash is not the hash of the query")
	}
	if len(p.Query) <= int(s.limits.QuerySize) {
		const overhead = 256
		s.persisted.Set(hash, p.Query, len(p.Query)+overhead)
	}
	return nil
}
