package source

import (
	"encoding/json"
	"strings"
)

// MaxIDLength keeps a node id well inside the size of a B-tree entry.
const MaxIDLength = 1024

// Node is one stored document. Type and Scope contain no colon.
//
// Postgres derives look-up keys from the top-level fields shopifyId, sku and
// handle (or else urlPath, or else urlKey). "listed":false keeps a node out of
// lists. A Ref or a Shopify reference, at any depth, is indexed in `refs`.
type Node struct {
	Type  string
	Scope string
	Key   string
	Data  json.RawMessage
	// Wants lists the nodes that Data names although they may not be stored.
	// Such a document is kept privately, and what Resolver makes of it is
	// stored, again whenever one of these appears or goes.
	Wants []string
}

// ID returns the id that the node has within the named source.
func (n Node) ID(source string) string { return NodeID(source, n.Type, n.Scope, n.Key) }

// NodeID builds a node's id.
func NodeID(source, nodeType, scope, key string) string {
	return source + ":" + nodeType + ":" + scope + ":" + key
}

// IDParts is what a node id encodes.
type IDParts struct {
	Source, Type, Scope, Key string
}

// SplitID is the reverse of NodeID.
func SplitID(id string) (parts IDParts, ok bool) {
	fields := strings.SplitN(id, ":", 4)
	if len(fields) != 4 {
		return IDParts{}, false
	}
	return IDParts{Source: fields[0], Type: fields[1], Scope: fields[2], Key: fields[3]}, true
}

// Ref is a reference to another node inside a document.
type Ref struct {
	ID string `json:"_ref"`
}
