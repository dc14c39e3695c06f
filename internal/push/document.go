package push

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/udl-go/udl/internal/source"
)

// Document is a free-form node as it is stored. The payload sits under its own
// key, where a field such as "listed" or "handle" means nothing to the store.
type Document struct {
	NodeID string `json:"nodeId"`
	Data   any    `json:"data"`
}

// NewNode returns the node that GraphQL serves as a PushedNode. Data must encode as an object.
func NewNode(nodeType, nodeID string, data any) (source.Node, error) {
	document, err := json.Marshal(Document{NodeID: nodeID, Data: data})
	if err != nil {
		return source.Node{}, fmt.Errorf("encode %s %s: %w", nodeType, nodeID, err)
	}
	return source.Node{Type: nodeType, Key: nodeID, Data: document}, nil
}

// Decode reads a stored document, keeping every digit of its numbers.
func Decode(stored []byte) (Document, error) {
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.UseNumber()
	var document Document
	err := decoder.Decode(&document)
	return document, err
}
