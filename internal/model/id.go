// Package model is what writers and readers of nodes agree on: ids, references, the built-in types and storable text.
// It imports nothing of UDL's. Its subpackages hold the documents of the built-in types.
package model

import (
	"cmp"
	"strings"
)

// MaxIDLength keeps a node id well inside the size of a B-tree entry.
const MaxIDLength = 1024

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

// CompareIDs puts ids that end in a number in the order of that number.
func CompareIDs(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
