package graph

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"sync"

	graphql "github.com/graph-gophers/graphql-go"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/read/cache"
)

// maxErrors keeps a short query from drawing a huge reply, as one that repeats a mistake would.
const maxErrors = 100

// question is everything in a request that its answer depends on.
type question struct {
	query     [sha256.Size]byte
	operation string
	variables string
	entities  bool
}

// answer is an encoded response. It may be shared between requests.
type answer struct {
	body []byte
	// hasData is false when the request was refused before it ran.
	hasData bool
	// etag is empty when there are errors.
	etag      string
	version   int64
	footprint cache.Footprint

	compress sync.Once
	gzipped  []byte
}

// answer executes a question that the response cache does not hold.
func (s *Service) answer(ctx context.Context, at cache.Moment, p *plan, q question) (*answer, error) {
	variables, refused := p.decodeVariables([]byte(q.variables))
	if refused != nil {
		return refusedAnswer(at, refused)
	}
	if p.operation(q.operation) == ast.Subscription {
		return refusedAnswer(at, refusal(codeBadRequest, "a subscription needs a WebSocket with the protocol graphql-transport-ws"))
	}
	if q.entities {
		return s.answerWithEntities(ctx, at, p, q.operation, variables)
	}
	result, err := s.run(ctx, at, p, func(ctx context.Context) *graphql.Response {
		return s.schema.Exec(ctx, p.text, q.operation, variables)
	})
	if err != nil {
		return nil, err
	}
	return encodeAnswer(result, nil)
}

func refusedAnswer(at cache.Moment, refused *clientError) (*answer, error) {
	return encodeAnswer(outcome{response: refusedResponse(refused), moment: at}, nil)
}

// encodeAnswer joins parts that are JSON already, which an encoder would scan again.
func encodeAnswer(result outcome, entities []byte) (*answer, error) {
	var members [][]byte
	response := result.response
	if len(response.Errors) > 0 {
		encoded, err := json.Marshal(response.Errors[:min(len(response.Errors), maxErrors)])
		if err != nil {
			return nil, fmt.Errorf("encode GraphQL errors: %w", err)
		}
		members = append(members, []byte(`,"errors":`), encoded)
	}
	if len(response.Data) > 0 {
		members = append(members, []byte(`,"data":`), response.Data)
	}
	if entities != nil {
		members = append(members, []byte(`,"$entities":`), entities)
	}
	body := bytes.Join(append(members, []byte("}")), nil)
	body[0] = '{'

	a := &answer{body: body, hasData: len(response.Data) > 0, version: result.moment.Version.Seq, footprint: result.footprint}
	if len(response.Errors) == 0 {
		// Taken from the content, it is the same on every instance and outlives unrelated changes.
		const etagBytes = 18
		digest := sha256.Sum256(body)
		a.etag = `W/"` + base64.RawURLEncoding.EncodeToString(digest[:etagBytes]) + `"`
	}
	return a, nil
}
