package graph

import (
	"context"
	"fmt"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
)

// Subscriber is what passes between a subscription and its root field. Each change is one execution.
type Subscriber struct {
	// Change is the event to answer with. It is nil in the first execution, which only fills in Arguments.
	Change    *NodeChange
	Arguments NodeChangedArgs
	// Since is the number of the last change that the subscriber is known to have heard of.
	Since int64
	// Unseen is set by the execution if the change does not exist in the subscription's country. Its response must not be sent.
	Unseen bool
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
	return answer(ctx, func(r *request) (_ any, err error) {
		r.subscriber.Arguments = args
		if change := r.subscriber.Change; change != nil {
			r.subscriber.Unseen, err = r.isUnseen(change)
		}
		return r.subscriber.Change, err
	})
}

// subject is the id of the node that reads differently after the change.
func (c *NodeChange) subject() string {
	if model.IsOverlay(c.NodeType) {
		return model.OverlayOwner(c.NodeID)
	}
	return c.NodeID
}

// isUnseen reports a change to a node that the context hides. The exclusion that takes a product away is seen,
// and so is any deletion of a node, since nothing is left to tell where that was sold.
func (r *request) isUnseen(change *NodeChange) (bool, error) {
	subject := change.subject()
	if r.context.lens == nil || !r.context.lens.Covers(subject) || change.Event == feed.Deleted && subject == change.NodeID {
		return false, nil
	}
	shown, err := r.view.Nodes(r.ctx, []string{subject})
	if err != nil || shown[0] != "" {
		return false, err
	}
	if change.NodeType != model.ShopifyExclusion || change.Event == feed.Deleted {
		return true, nil
	}
	asked := dbgen.WasNeverSoldParams{ExclusionID: change.NodeID, Since: r.subscriber.Since}
	tags := []cache.Tag{cache.LocalTag(subject)}
	return cache.Memo(r.ctx, r.view, fmt.Sprint("never sold ", asked), tags, func(ctx context.Context, db dbgen.DBTX) (bool, int, error) {
		never, err := dbgen.New(db).WasNeverSold(ctx, asked)
		return never, 0, err
	})
}

func subscriptionFields() resolverTable {
	return resolverTable{
		"NodeChange.node": computed(func(r *request, _ project.Object, _ noArgs) (node any, err error) {
			if change := r.subscriber.Change; model.IsOverlay(change.NodeType) || change.Event != feed.Deleted {
				return r.load(change.subject())
			}
			return node, nil
		}),
	}
}
