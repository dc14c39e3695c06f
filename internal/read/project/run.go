package project

import (
	"context"
	"errors"
	"runtime"
	"slices"

	gqlerrors "github.com/graph-gophers/graphql-go/errors"
	"golang.org/x/sync/semaphore"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/bounded"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/packed"
	"github.com/udl-go/udl/internal/read/refusal"
)

const (
	// MaxErrors keeps a short query from drawing a huge reply, as one that repeats a mistake would.
	MaxErrors = 100
	// maxReported keeps a damaged catalogue from flooding the list of errors.
	maxReported = 20
	// maxRepeated bounds what aliases may multiply, long before the response's own limit would.
	maxRepeated = 16 << 20
	// The memory budget is the largest allowed response plus twice spareBytes: once for
	// other large responses, and once reserved for small ones.
	spareBytes = 32 << 20
	// Runs that load manyNodes or more take turns, because each holds its nodes in memory however small the cache is.
	manyNodes = 50_000
)

// Projector holds what all runs share.
type Projector struct {
	limits config.Limits
	// Memory bounds the responses that are being built or sent.
	Memory  *bounded.Budget
	loaders *semaphore.Weighted
}

// NewProjector returns a projector within the limits.
func NewProjector(limits config.Limits) *Projector {
	return &Projector{
		limits:  limits,
		Memory:  bounded.NewBudget(int(limits.ResponseSize)+2*spareBytes, spareBytes),
		loaders: semaphore.NewWeighted(int64(max(1, runtime.GOMAXPROCS(0)/2))),
	}
}

// ErrAbsent is what Admit returns for a node that is to be taken as not stored.
var ErrAbsent = errors.New("the node is left out")

// Request is what one run answers.
type Request struct {
	Operation *Operation
	Variables map[string]any
	View      *cache.View
	// Host is for the resolvers.
	Host any
	// Admit returns the reason why a node may not be served, if there is one. Nil admits all.
	Admit func(origin model.IDParts) error
	// Entities moves each node out of the data and into $entities.
	Entities bool
	// Extensions is the JSON of the response's member of that name, or empty.
	Extensions string
}

// Response is a finished run.
type Response struct {
	// Body is the whole response but for its errors. It is valid until Release.
	Body   []byte
	Errors []*gqlerrors.QueryError
	out    *output
}

// Release gives the body's memory back.
func (r *Response) Release() {
	if r.out != nil {
		r.out.release()
		r.out = nil
	}
}

// Run is the state of one execution.
//
// It walks the query depth first and writes what is in memory. If it missed anything, it loads all that it missed at
// once and walks again. So a warm response takes one walk, and a cold one a few trips for each level of the query.
type Run struct {
	Request
	*Projector
	ctx    context.Context
	schema *Schema

	bindings []binding
	current  *step
	texts    packed.Texts
	hasTurn  bool
	// failure ends the run. A refusal is sent as the response's only error, and any other failure is a server error.
	failure error

	out output
	walk
}

// walk is what each walk starts afresh.
type walk struct {
	missed            bool
	objects, repeated int
	// values numbers the objects and lists, and nulled has those that an error replaced with null.
	values int
	nulled []int
	// errors have their paths backwards until the end.
	errors   []*gqlerrors.QueryError
	reported []*refusal.Error
	entities *entityTable
}

// Run answers a request. A *refusal.Error means that the response as a whole is refused.
func (p *Projector) Run(ctx context.Context, request Request) (Response, error) {
	r := &Run{
		Request: request, Projector: p, ctx: ctx, schema: request.Operation.schema,
		bindings: make([]binding, request.Operation.bindings), out: newOutput(p.Memory),
	}
	answered := false
	defer func() {
		if r.hasTurn {
			p.loaders.Release(1)
		}
		if !answered {
			r.out.release()
		}
	}()
	if err := r.complete(); err != nil {
		return Response{}, err
	}
	for _, failed := range r.errors {
		slices.Reverse(failed.Path)
	}
	for _, reported := range r.reported {
		r.errors = append(r.errors, reported.QueryError())
	}
	answered = true
	return Response{Body: r.out.bytes, Errors: r.errors, out: new(r.out)}, nil
}

func (r *Run) complete() (err error) {
	var entities *entityTable
	for err == nil {
		r.walkOnce(entities)
		switch {
		case r.failure != nil:
			return r.failure
		case r.missed:
			err = r.load()
		case r.out.uncollected > 0:
			err = r.reserve(r.out.size())
		case r.Entities && entities == nil:
			// The entities form needs a plain walk first, which finds the values that end up null and how much memory to reserve.
			entities = &entityTable{nulled: r.nulled}
			err = r.reserve(min(2*r.out.size()+entityBytes*r.objects+FreeBytes, int(r.limits.ResponseSize)))
		default:
			return nil
		}
	}
	return err
}

func (r *Run) walkOnce(entities *entityTable) {
	r.walk = walk{entities: entities.restart()}
	r.out.reset()
	r.out.write(`{"data":`)
	r.object(&Object{of: r.Operation.root.of}, r.Operation.root)
	if entities != nil {
		r.entities.finish(&r.out)
	}
	if r.Extensions != "" {
		r.out.write(`,"extensions":`)
		r.out.write(r.Extensions)
	}
	r.out.write("}")
	r.checkSize()
}

func (r *Run) load() error {
	if !r.hasTurn && r.View.Held() > manyNodes {
		if err := r.loaders.Acquire(r.ctx, 1); err != nil {
			return err
		}
		r.hasTurn = true
	}
	return r.View.LoadMissed(r.ctx)
}

func (r *Run) reserve(size int) error {
	err := r.out.reserve(r.ctx, size)
	if errors.Is(err, bounded.ErrExhausted) {
		return r.Exhausted()
	}
	return err
}

// Exhausted is the refusal for a response that Memory has no room for.
func (p *Projector) Exhausted() *refusal.Error {
	return refusal.New(refusal.Limit, "other large responses are still being sent, and together they may take little more than %s "+
		"(limits.response_size); try again", p.limits.ResponseSize)
}

// Fail ends the run, unless err is nil. A refusal becomes the only error of a response without data.
func (r *Run) Fail(err error) {
	if r.failure == nil {
		r.failure = err
	}
}

func (r *Run) checkSize() {
	if size := r.out.size() + r.entities.size(); size > int(r.limits.ResponseSize) {
		r.Fail(refusal.New(refusal.Limit, "the response would be larger than %s (limits.response_size)", r.limits.ResponseSize))
	}
}

// Context ends with the request or its time limit.
func (r *Run) Context() context.Context { return r.ctx }

// Count adds objects to those that the response holds.
func (r *Run) Count(objects int) {
	if r.objects += objects; r.objects > r.limits.ResponseObjects {
		r.Fail(refusal.New(refusal.Limit, "the response would hold more than %d objects (limits.response_objects)", r.limits.ResponseObjects))
	}
}

// Report adds an error to the response without failing a field. An error that is no refusal ends the run.
func (r *Run) Report(err error) {
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		r.Fail(err)
		return
	}
	known := slices.ContainsFunc(r.reported, func(earlier *refusal.Error) bool { return *earlier == *refused })
	if !known && len(r.reported) < maxReported {
		r.reported = append(r.reported, refused)
	}
}

// Selects reports whether the query selects a field below the one that is being resolved.
func (r *Run) Selects(name string) bool {
	return slices.ContainsFunc(r.current.branches, func(b branch) bool {
		return slices.ContainsFunc(b.steps, func(s step) bool { return s.source.Name == name })
	})
}
