package feed

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
)

// The kinds of change.
const (
	Created = "node:created"
	Updated = "node:updated"
	Deleted = "node:deleted"
)

// Bookkeeping reports whether nodes of a type, such as source profiles, are
// there for followers alone. They are no content, so they start no rebuild.
func Bookkeeping(nodeType string) bool { return strings.HasPrefix(nodeType, "Udl") }

// Change is the latest change of one node. Subscribers share it, so it is read-only.
type Change struct {
	NodeID   string
	NodeType string
	At       time.Time
	// Cursor continues after this change.
	Cursor Cursor
	// Node is the document with its "internal" object, and nil after a deletion.
	Node []byte

	createdSeq int64
	mu         sync.Mutex
	frames     map[string][]byte
}

// Event names the change for a reader that was last up to date at number base.
func (c *Change) Event(base int64) string {
	switch {
	case c.Node == nil:
		return Deleted
	case c.createdSeq > base:
		return Created
	default:
		return Updated
	}
}

// Frame returns the change as a /ws message, encoded once for all subscribers.
func (c *Change) Frame(base int64) ([]byte, error) {
	event := c.Event(base)
	c.mu.Lock()
	defer c.mu.Unlock()
	if frame, ok := c.frames[event]; ok {
		return frame, nil
	}
	frame, err := json.Marshal(struct {
		Type      string          `json:"type"`
		NodeID    string          `json:"nodeId"`
		NodeType  string          `json:"nodeType"`
		Timestamp time.Time       `json:"timestamp"`
		Cursor    string          `json:"cursor"`
		Data      json.RawMessage `json:"data"`
	}{event, c.NodeID, c.NodeType, c.At.UTC(), c.Cursor.String(), c.Node})
	if err != nil {
		return nil, err
	}
	if c.frames == nil {
		c.frames = map[string][]byte{}
	}
	c.frames[event] = frame
	return frame, nil
}

// Internal holds the columns of a node, so that a follower can store the same row.
type Internal struct {
	ID            string `json:"id"`
	Type          string `json:"type"`
	Owner         string `json:"owner"`
	ContentDigest string `json:"contentDigest"`
	Scope         string `json:"scope,omitempty"`
	Entity        string `json:"entity,omitempty"`
	// Shadowed is the document's own field named "internal", if it has one.
	Shadowed json.RawMessage `json:"shadowed,omitempty"`
}

// encodeNode splices "internal" into the stored text, which it rarely has to parse.
func encodeNode(row dbgen.FeedNodesRow) ([]byte, error) {
	meta := Internal{ID: row.ID, Type: row.Type, Owner: row.Source, ContentDigest: row.Digest, Scope: row.Scope, Entity: row.Entity}
	document := row.Data
	if bytes.Contains(document, []byte(`"internal":`)) {
		var fields map[string]json.RawMessage
		err := json.Unmarshal(document, &fields)
		if err != nil {
			return nil, err
		}
		meta.Shadowed = fields["internal"]
		delete(fields, "internal")
		if document, err = json.Marshal(fields); err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(meta)
	if err != nil {
		return nil, err
	}
	separator := ","
	if string(document) == "{}" {
		separator = ""
	}
	return slices.Concat([]byte(`{"internal":`), encoded, []byte(separator), document[1:]), nil
}
