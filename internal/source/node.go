package source

import (
	"encoding/json"

	"github.com/udl-go/udl/internal/model"
)

// Node is one stored document. Type and Scope contain no colon.
//
// Postgres derives look-up keys from the top-level fields shopifyId, sku and
// handle (or else urlPath, or else urlKey). "listed":false keeps a node out of
// lists. A model.Ref or a Shopify reference, at any depth, is indexed in `refs`.
type Node struct {
	Type  string
	Scope string
	Key   string
	Data  json.RawMessage
	// Wants lists the nodes that Data refers to but that may not be stored, such as a hidden product. Data is then kept privately, and
	// the Resolver's version of it is stored. That is done again whenever one of these nodes appears or goes.
	Wants []string
}

// ID returns the id that the node has within the named source.
func (n Node) ID(source string) string { return model.NodeID(source, n.Type, n.Scope, n.Key) }
