package serve

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/refusal"
)

const (
	// outagePatience is how long a subscription outlasts the database in mid-event.
	outagePatience = 5 * time.Minute
	// maxSubscriptionVariables is low because a subscription keeps its variables for as long as it runs.
	maxSubscriptionVariables = 64 << 10
)

// operation is a request that came over a WebSocket.
type operation struct {
	engine *graph.Engine
	graph.Request
	// types are those that a subscription asked for, and nil for all.
	types []string
}

// newOperation counts what the operation keeps against the server's allowance, until ctx ends.
func (s *Service) newOperation(ctx context.Context, p params) (*operation, *refusal.Error) {
	plan, refused := s.engine.Plan(p.Query)
	if refused != nil {
		return nil, refused
	}
	o := &operation{engine: s.engine, Request: graph.Request{Plan: plan, Operation: p.OperationName}}
	if o.isSubscription() && len(p.Variables) > maxSubscriptionVariables {
		return nil, refusal.New(refusal.Limit, "the variables of a subscription may take %d KB", maxSubscriptionVariables>>10)
	}
	// Decoded, a list of short values takes many times the room of its text.
	const decodedGrowth = 16
	size := plan.Bytes + decodedGrowth*len(p.Variables)
	if !s.subscriptions.TryTake(size) {
		return nil, refusal.New(refusal.Limit, "the queries and variables of all operations over WebSockets may take %d MB", subscriptionBytes>>20)
	}
	context.AfterFunc(ctx, func() { s.subscriptions.Give(size) })
	o.Variables, refused = plan.Variables(p.OperationName, p.Variables)
	return o, refused
}

func (o *operation) isSubscription() bool { return o.Plan.Is(o.Operation, ast.Subscription) }

// listenTo returns the types to take from the feed: those that were asked for, and the overlays that the context applies to them.
func (o *operation) listenTo(types []string) []string {
	if o.types = types; !slices.ContainsFunc(types, model.IsShopifyType) {
		return types
	}
	if o.Plan.Operation(o.Operation).Directives.ForName(graph.ContextDirective) == nil {
		return append(slices.Clone(types), model.ShopifyExclusion)
	}
	return append(slices.Clone(types), model.ShopifyExclusion, model.ShopifyPrices, model.ShopifyTranslation)
}

func (o *operation) wants(nodeID, nodeType string) bool {
	return o.types == nil || slices.ContainsFunc(model.AffectedTypes(nodeID, nodeType), func(affected string) bool { return slices.Contains(o.types, affected) })
}

// execute reads at a moment, or else now.
func (o *operation) execute(ctx context.Context, at *cache.Moment, subscriber *graph.Subscriber) (result graph.Result, err error) {
	if at == nil {
		at = new(cache.Moment)
		if *at, err = o.engine.Nodes.Now(ctx); err != nil {
			return result, err
		}
	}
	request := o.Request
	request.Subscriber = subscriber
	return o.engine.Execute(ctx, *at, request)
}

// resolve calls send with the response to each change of a delivery.
func (o *operation) resolve(ctx context.Context, delivery feed.Delivery, send func(graph.Result) error) error {
	// One reading of the store's version is recent enough for all of them.
	var at *cache.Moment
	for _, change := range delivery.Changes {
		if feed.Bookkeeping(change.NodeType) || !o.wants(change.NodeID, change.NodeType) {
			continue
		}
		subscriber := &graph.Subscriber{Since: delivery.Base, Change: &graph.NodeChange{
			Event: change.Event(delivery.Base), NodeID: change.NodeID, NodeType: change.NodeType,
			Timestamp: change.At.UTC().Format(time.RFC3339Nano), Cursor: change.Cursor.String(),
		}}
		attempt := func() (graph.Result, error) { return o.execute(ctx, at, subscriber) }
		result, err := backoff.Retry(ctx, attempt, backoff.WithMaxElapsedTime(outagePatience))
		if err != nil {
			return fmt.Errorf("resolve a change: %w", err)
		}
		if result.View != nil {
			at = new(result.View.Moment())
		}
		if subscriber.Unseen {
			result.Release()
		} else if err := send(result); err != nil {
			return err
		}
	}
	return nil
}
