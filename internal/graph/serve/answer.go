package serve

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

// question is everything in a request that its answer depends on.
type question struct {
	query     [sha256.Size]byte
	operation string
	variables string
	entities  bool
}

// answer is an encoded response.
type answer struct {
	// head has the errors, which are known last and sent first. It is empty when there are none.
	head, body []byte
	// hasData is false when the request was refused before it ran.
	hasData bool
	// etag is empty when there are errors.
	etag    string
	version int64

	// owner holds the memory of an answer that one request has to itself. It is nil once the answer is shared.
	owner     *graph.Result
	footprint cache.Footprint
	compress  sync.Once
	gzipped   []byte
}

func newAnswer(result graph.Result, at cache.Moment) (*answer, error) {
	a := &answer{body: result.Body, hasData: result.Body != nil, version: at.Version.Seq, owner: &result}
	if result.View != nil {
		a.version = result.View.Moment().Version.Seq
	}
	if len(result.Errors) == 0 {
		return a, nil
	}
	listed, err := json.Marshal(result.Errors[:min(len(result.Errors), project.MaxErrors)])
	if err != nil {
		result.Release()
		return nil, fmt.Errorf("encode GraphQL errors: %w", err)
	}
	if a.head = append([]byte(`{"errors":`), listed...); a.hasData {
		a.head, a.body = append(a.head, ','), a.body[1:]
	} else {
		a.body = []byte("}")
	}
	return a, nil
}

// tag gives an answer without errors its ETag. Taken from the content, it is the same on every instance and outlives unrelated changes.
func (a *answer) tag() {
	if a.head == nil {
		digest := xxh3.Hash128(a.body).Bytes()
		a.etag = `W/"` + base64.RawURLEncoding.EncodeToString(digest[:]) + `"`
	}
}

func (a *answer) size() int { return len(a.head) + len(a.body) }

// share copies the answer out of its request's memory, so that it may be kept and sent to others.
func (a *answer) share() {
	if a.body = bytes.Clone(a.body); a.etag != "" {
		a.footprint = a.owner.View.Footprint()
	}
	a.release()
	a.owner = nil
}

func (a *answer) release() {
	if a.owner != nil {
		a.owner.Release()
	}
}
