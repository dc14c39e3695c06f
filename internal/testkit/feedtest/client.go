package feedtest

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

// Node is the part of a node that identifies it.
type Node struct {
	Internal struct{ ID, Type, Owner, ContentDigest string }
}

// Document is a reply of /_sync.
type Document struct {
	Updated    []Node
	Deleted    []struct{ NodeID, NodeType, DeletedAt string }
	Cursor     string
	ServerTime string
	HasMore    bool
}

// Sync fetches /_sync with a query string, which must succeed.
func Sync(t testing.TB, server *apptest.Server, query string) Document {
	t.Helper()
	reply := server.Get("/_sync?" + query)
	require.Equal(t, http.StatusOK, reply.Status, reply.Body)
	var document Document
	require.NoError(t, json.Unmarshal([]byte(reply.Body), &document))
	return document
}

// IDs lists the updated nodes, then the deleted ones with a minus in front.
func (d Document) IDs() []string {
	var ids []string
	for _, node := range d.Updated {
		ids = append(ids, node.Internal.ID)
	}
	for _, deletion := range d.Deleted {
		ids = append(ids, "-"+deletion.NodeID)
	}
	return ids
}

// ApplyTo updates a copy that has the form of Stored.
func (d Document) ApplyTo(replica map[string]string) {
	for _, node := range d.Updated {
		replica[node.Internal.ID] = node.Internal.ContentDigest
	}
	for _, deletion := range d.Deleted {
		delete(replica, deletion.NodeID)
	}
}

// Frame is a message of the server's on /ws.
type Frame struct {
	Type, NodeID, NodeType, Timestamp, Cursor, Error, Code string
	Data                                                   json.RawMessage
}

// ApplyTo updates a copy that has the form of Stored, if the frame is a change.
func (f Frame) ApplyTo(replica map[string]string) error {
	switch f.Type {
	case "node:deleted":
		delete(replica, f.NodeID)
	case "node:created", "node:updated":
		var node Node
		if err := json.Unmarshal(f.Data, &node); err != nil {
			return err
		}
		replica[f.NodeID] = node.Internal.ContentDigest
	}
	return nil
}

// Socket is a WebSocket client. Its methods fail the test when the connection does.
type Socket struct {
	Conn *websocket.Conn
	t    testing.TB
}

// Dial connects to a URL, and drops the connection when the test ends.
func Dial(t testing.TB, url string, protocols ...string) *Socket {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{Subprotocols: protocols}) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &Socket{Conn: conn, t: t}
}

// Connect opens /ws with a query string, and reads the greeting.
func Connect(t testing.TB, server *apptest.Server, query string) *Socket {
	t.Helper()
	socket := Dial(t, server.URL+"/ws?"+query)
	socket.Expect("connected")
	return socket
}

// Send writes a text frame.
func (s *Socket) Send(text string) {
	s.t.Helper()
	require.NoError(s.t, s.Conn.Write(s.t.Context(), websocket.MessageText, []byte(text)))
}

// TryRead decodes the next frame.
func (s *Socket) TryRead(into any) error {
	ctx, cancel := context.WithTimeout(s.t.Context(), apptest.Patience)
	defer cancel()
	return wsjson.Read(ctx, s.Conn, into)
}

// Next returns the next frame that is no heartbeat.
func (s *Socket) Next() Frame {
	s.t.Helper()
	for {
		var frame Frame
		require.NoError(s.t, s.TryRead(&frame))
		if frame.Type != "heartbeat" {
			return frame
		}
	}
}

// Expect requires the next frame to have a type and, if one is given, to be about a node.
func (s *Socket) Expect(frameType string, nodeID ...string) Frame {
	s.t.Helper()
	frame := s.Next()
	require.Equal(s.t, frameType, frame.Type, "%+v", frame)
	for _, id := range nodeID {
		require.Equal(s.t, id, frame.NodeID)
	}
	return frame
}
