package graph

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/query"
)

const (
	// A response may hold this many values, and bytes of long text, for each object that the limit allows.
	valuesPerObject = 10
	bytesPerObject  = 512
	// largeResponse is the number of objects from which responses take turns.
	largeResponse = 50_000
	// maxReported keeps a damaged catalogue from flooding the list of errors.
	maxReported = 20
)

// request is the state of one execution.
type request struct {
	// ctx is for I/O. The executor's own never ends, since on cancellation it
	// would build an error for every field that is left.
	ctx     context.Context
	abort   context.CancelCauseFunc
	service *Service
	plan    *plan
	view    *cache.View
	// profiles describes the sources, in order of name.
	profiles []model.Profile
	// leftOut names the sources that are stored, but not among the profiles.
	leftOut []string

	objects, values, textBytes atomic.Int64

	largeOnce  sync.Once
	holdsLarge bool

	mu       sync.Mutex
	reported []*clientError
}

type requestKey struct{}

// requestFrom returns the request that a root field belongs to.
func requestFrom(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

// aborted reports that the response will be thrown away. Resolvers then return nothing, so the rest is quick.
func (r *request) aborted() bool { return r.ctx.Err() != nil }

// fieldError returns the error for a root field to return. One that is not the
// client's doing also ends the request, and its text stays out of the response.
func (r *request) fieldError(err error) error {
	if err == nil {
		return nil
	}
	if input, ok := errors.AsType[query.InputError](err); ok {
		return refusal(codeBadInput, "%s", input)
	}
	if refused, ok := errors.AsType[*clientError](err); ok {
		return refused
	}
	r.abort(err)
	return err
}

// report adds an error to the response, for a resolver that cannot return one.
func (r *request) report(err error) {
	refused, ok := errors.AsType[*clientError](r.fieldError(err))
	if !ok {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	known := slices.ContainsFunc(r.reported, func(earlier *clientError) bool { return *earlier == *refused })
	if !known && len(r.reported) < maxReported {
		r.reported = append(r.reported, refused)
	}
}

// charge admits count more objects like the identified node, before they are
// loaded. It reports false once the request has been aborted.
func (r *request) charge(count int64, sampleID string) bool {
	limit := int64(r.service.limits.ResponseObjects)
	objects := r.objects.Add(count)
	values := r.values.Add(count * int64(r.plan.width(r.service.kinds.ofID(sampleID).graphType)))
	switch {
	case objects > limit:
		r.abort(refusal(codeLimit, "the response would hold more than %d objects (limits.response_objects)", limit))
	case values > limit*valuesPerObject && values > maxFields:
		r.abort(refusal(codeLimit, "the response would hold more than %d values (%d times limits.response_objects)",
			limit*valuesPerObject, valuesPerObject))
	case objects > largeResponse:
		r.largeOnce.Do(func() { r.holdsLarge = r.service.large.Acquire(r.ctx, 1) == nil })
	}
	return !r.aborted()
}

// chargeText admits a long text, which few objects suffice to make a response huge with.
func (r *request) chargeText(text string) string {
	if !r.chargeBytes(len(text)) {
		return ""
	}
	return text
}

func (r *request) chargeBytes(count int) bool {
	limit := max(int64(r.service.limits.ResponseObjects)*bytesPerObject, megabyte)
	if r.textBytes.Add(int64(count)) > limit {
		r.abort(refusal(codeLimit, "the response would hold more than %d bytes of text (%d times limits.response_objects)",
			limit, bytesPerObject))
		return false
	}
	return true
}

func (r *request) finish() {
	r.abort(nil)
	if r.holdsLarge {
		r.service.large.Release(1)
	}
}
