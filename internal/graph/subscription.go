package graph

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	graphql "github.com/graph-gophers/graphql-go"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/read/cache"
)

// The executor drops an event that waits inside it. So it is never given a
// stream: each change is a subscription of its own, with one event, read at once.

// eventTimeout replaces the executor's limit of a second. limits.query_timeout is the real one.
const eventTimeout = 24 * time.Hour

// outagePatience is how long a subscription outlasts the database in mid-event.
const outagePatience = 5 * time.Minute

// nodeChange resolves NodeChange.
type nodeChange struct {
	Event, NodeType, Timestamp, Cursor string
	NodeID                             nodeID
}

func (c *nodeChange) Node(ctx context.Context) (*anyNode, error) {
	if c.Event == feed.Deleted {
		return nil, nil //nolint:nilnil // null is the answer
	}
	resolver, err := loadOne[member](requestFrom(ctx), string(c.NodeID))
	return asNode(resolver), err
}

type nodeChangedArgs struct {
	Types *[]string
	After *string
}

// exchange is what passes between one execution and the root field.
type exchange struct {
	// change is nil in the execution that only reads the arguments.
	change *nodeChange
	args   nodeChangedArgs
}

type exchangeKey struct{}

func (*root) NodeChanged(ctx context.Context, args nodeChangedArgs) <-chan *nodeChange {
	events := make(chan *nodeChange, 1)
	defer close(events)
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		e.args = args
		if e.change != nil {
			events <- e.change
		}
	}
	return events
}

// operation is a request that came over a WebSocket.
type operation struct {
	service   *Service
	plan      *plan
	name      string
	variables map[string]any
}

func (s *Service) newOperation(p params) (*operation, *clientError) {
	plan, refused := s.planFor(p.Query)
	if refused != nil {
		return nil, refused
	}
	variables, refused := plan.decodeVariables(p.Variables)
	if refused != nil {
		return nil, refused
	}
	return &operation{service: s, plan: plan, name: p.OperationName, variables: variables}, nil
}

func (o *operation) isSubscription() bool { return o.plan.operation(o.name) == ast.Subscription }

// arguments validates a subscription. If it is not valid, the response says why.
func (o *operation) arguments(ctx context.Context) (nodeChangedArgs, *graphql.Response) {
	if err := o.applyDefaults(); err != nil {
		return nodeChangedArgs{}, refusedResponse(refusal(codeBadInput, "a variable's default is not valid: %s", err))
	}
	var e exchange
	invalid := o.exchange(ctx, &e)
	return e.args, invalid
}

// applyDefaults does for a subscription what the executor does only for a query.
func (o *operation) applyDefaults() error {
	document, err := parser.ParseQuery(&ast.Source{Input: o.plan.text})
	if err != nil {
		return err
	}
	definition := document.Operations.ForName(o.name)
	if definition == nil {
		return nil
	}
	defaults := map[string]any{}
	for _, variable := range definition.VariableDefinitions {
		if _, given := o.variables[variable.Variable]; !given && variable.DefaultValue != nil {
			if defaults[variable.Variable], err = variable.DefaultValue.Value(nil); err != nil {
				return err
			}
		}
	}
	// Through JSON they take the Go types that sent variables have.
	encoded, err := json.Marshal(defaults)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, &o.variables)
}

// exchange returns nil if the execution had no event and no error.
func (o *operation) exchange(ctx context.Context, e *exchange) (response *graphql.Response) {
	responses, err := o.service.schema.Subscribe(context.WithValue(ctx, exchangeKey{}, e), o.plan.text, o.name, o.variables)
	if err != nil {
		return refusedResponse(refusal(codeBadRequest, "%s", err))
	}
	for result := range responses {
		response, _ = result.(*graphql.Response)
	}
	return response
}

// resolve calls send with the response to each change of a batch.
func (o *operation) resolve(ctx context.Context, batch feed.Delivery, send func(*graphql.Response) error) error {
	// One reading of the store's version is recent enough for the whole batch.
	var at *cache.Moment
	for _, change := range batch.Changes {
		if feed.Bookkeeping(change.NodeType) {
			continue
		}
		event := &nodeChange{
			Event: change.Event(batch.Base), NodeID: nodeID(change.NodeID), NodeType: change.NodeType,
			Timestamp: change.At.UTC().Format(time.RFC3339Nano), Cursor: change.Cursor.String(),
		}
		attempt := func() (outcome, error) { return o.resolveOne(ctx, at, event) }
		result, err := backoff.Retry(ctx, attempt, backoff.WithMaxElapsedTime(outagePatience))
		if err != nil {
			return fmt.Errorf("resolve a change: %w", err)
		}
		at = &result.moment
		if err := send(result.response); err != nil {
			return err
		}
	}
	return nil
}

func (o *operation) resolveOne(ctx context.Context, at *cache.Moment, event *nodeChange) (outcome, error) {
	if at == nil {
		now, err := o.service.nodes.Now(ctx)
		if err != nil {
			return outcome{}, err
		}
		at = &now
	}
	return o.service.run(ctx, *at, o.plan, func(ctx context.Context) *graphql.Response {
		return cmp.Or(o.exchange(ctx, &exchange{change: event}), &graphql.Response{})
	})
}

// query runs an operation that is not a subscription.
func (o *operation) query(ctx context.Context) (*graphql.Response, error) {
	at, err := o.service.nodes.Now(ctx)
	if err != nil {
		return nil, err
	}
	result, err := o.service.run(ctx, at, o.plan, func(ctx context.Context) *graphql.Response {
		return o.service.schema.Exec(ctx, o.plan.text, o.name, o.variables)
	})
	return result.response, err
}
