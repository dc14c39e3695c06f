package graph

import (
	"context"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/project"
)

// Subscriber is what passes between a subscription and its root field. Each change is one execution.
type Subscriber struct {
	// Change is the event to answer with. It is nil in the first execution, which only fills in Arguments.
	Change    *NodeChange
	Arguments NodeChangedArgs
}

// NodeChangedArgs are the arguments of nodeChanged.
type NodeChangedArgs struct {
	Types *[]string
	After *string
}

// NodeChange is one entry of the change feed.
type NodeChange struct {
	Event, NodeID, NodeType, Timestamp, Cursor string
}

func (*root) NodeChanged(ctx context.Context, args NodeChangedArgs) bool {
	return answer(ctx, func(r *request) (any, error) {
		r.subscriber.Arguments = args
		return r.subscriber.Change, nil
	})
}

func subscriptionFields() resolverTable {
	return resolverTable{
		"NodeChange.node": computed(func(r *request, _ project.Object, _ noArgs) (node any, err error) {
			if change := r.subscriber.Change; model.IsOverlay(change.NodeType) {
				return r.load(model.OverlayOwner(change.NodeID))
			} else if change.Event != feed.Deleted {
				return r.load(change.NodeID)
			}
			return node, nil
		}),
	}
}
