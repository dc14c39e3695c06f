package graph

import (
	"context"
	"slices"

	"github.com/udl-go/udl/internal/model"
)

// node is embedded in the resolver of every node type.
type node struct {
	ID       nodeID
	Internal *nodeInternal
	// placed is zero in the cached resolver, and set in a request's copy.
	placed placement
}

type nodeInternal struct {
	ID                         nodeID
	Type, Owner, ContentDigest string

	scope string
	kind  *kind
}

type placement struct {
	batch *batch
	index int
}

// member is the resolver of any node.
type member interface{ base() *node }

func (n *node) base() *node { return n }

func (n *node) request() *request { return n.placed.batch.request }

// longText is how a resolver returns a description or the like.
func (n *node) longText(text string) string { return n.request().chargeText(text) }

// anyNode resolves the Node interface. Each node type gives it a method To<Type>.
type anyNode struct {
	ID       nodeID
	Internal *nodeInternal
	resolver member
}

// asNode returns nil for nil.
func asNode(resolver member) *anyNode {
	if resolver == nil {
		return nil
	}
	return &anyNode{ID: resolver.base().ID, Internal: resolver.base().Internal, resolver: resolver}
}

func asNodes(resolvers []member) []*anyNode {
	nodes := make([]*anyNode, len(resolvers))
	for i, resolver := range resolvers {
		nodes[i] = asNode(resolver)
	}
	return nodes
}

// narrow is the body of every To<Type> method.
func narrow[T member](n *anyNode) (T, bool) {
	resolver, ok := n.resolver.(T)
	return resolver, ok
}

func (*root) Node(ctx context.Context, args struct {
	ID     string
	Source *string
},
) (*anyNode, error) {
	r := requestFrom(ctx)
	parts, _ := model.SplitID(args.ID)
	if args.Source != nil {
		if _, err := r.sources(args.Source); err != nil || *args.Source != parts.Source {
			return nil, err
		}
	}
	if slices.Contains(r.leftOut, parts.Source) {
		return asNode(nil), nil
	}
	resolver, err := loadOne[member](r, args.ID)
	return asNode(resolver), err
}
