package feed

import (
	"encoding/json"
	"errors"
	"fmt"
)

var errBadFrame = errors.New(`a frame must be JSON such as {"type":"subscribe","data":["ShopifyProduct"],"cursor":"…"} or {"type":"ping"}`)

// notice is any /ws frame of the server's but a change.
type notice struct {
	Type   string   `json:"type"`
	Data   []string `json:"data,omitempty"`
	Cursor string   `json:"cursor,omitempty"`
	Error  string   `json:"error,omitempty"`
	Code   string   `json:"code,omitempty"`
}

// Subscribe is what a /ws client asks to receive.
type Subscribe struct {
	types  []string
	cursor *Cursor
	// summary replaces each run of changes by one "changed" frame, for a client that fetches them from /_sync.
	summary bool
}

// ParseSubscribe reads types and a cursor, either of which may be empty.
func ParseSubscribe(types []string, cursor string) (to Subscribe, err error) {
	if to.types, err = ParseTypes(types); err != nil || cursor == "" {
		return to, err
	}
	from, err := ParseCursor(cursor)
	to.cursor = &from
	return to, err
}

// request is a client's frame: a ping, or else a subscription.
type request struct {
	ping      bool
	subscribe Subscribe
}

func parseRequest(message []byte) (request, error) {
	var frame struct {
		Type    string          `json:"type"`
		Data    json.RawMessage `json:"data"`
		Cursor  string          `json:"cursor"`
		Summary bool            `json:"summary"`
	}
	if json.Unmarshal(message, &frame) != nil {
		return request{}, errBadFrame
	}
	if frame.Type == "ping" {
		return request{ping: true}, nil
	}
	if frame.Type != "subscribe" {
		return request{}, fmt.Errorf("unknown type %.40q: %w", frame.Type, errBadFrame)
	}
	// The types are one name or a list of them.
	types := []string{"*"}
	if frame.Data != nil && json.Unmarshal(frame.Data, &types[0]) != nil && json.Unmarshal(frame.Data, &types) != nil {
		return request{}, ErrBadTypes
	}
	subscribe, err := ParseSubscribe(types, frame.Cursor)
	subscribe.summary = frame.Summary
	return request{subscribe: subscribe}, err
}
