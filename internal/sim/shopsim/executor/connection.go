package executor

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"sort"
)

const defaultMaxPage = 250

// Key places a node in its connection. A cursor holds a key rather than an
// offset, so paging carries on correctly when earlier nodes go away.
type Key struct {
	Number int64  `json:"last_number,omitempty"`
	Text   string `json:"last_value,omitempty"`
	ID     int64  `json:"last_id"`
}

// Compare orders keys by number, text and id.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Number, other.Number), cmp.Compare(k.Text, other.Text), cmp.Compare(k.ID, other.ID))
}

// Connection is what the resolver of a connection field returns: all of its
// nodes, in ascending order of key. The executor cuts the page.
type Connection struct {
	Len int
	At  func(i int) any
	// Key may be nil, which keys each node by its position.
	Key func(i int) Key
	// MaxPage is the largest first or last. Zero means 250.
	MaxPage int
	// MaxDepth, if set, refuses a page that reaches past that many nodes.
	MaxDepth int
}

// Slice is a connection over items in their given order.
func Slice[T any](items []T) *Connection {
	return &Connection{Len: len(items), At: func(i int) any { return items[i] }}
}

func (c *Connection) key(i int) Key {
	if c.Key == nil {
		return Key{Number: int64(i)}
	}
	return c.Key(i)
}

// ordered is a connection in the direction that the caller asked for.
type ordered struct {
	*Connection
	reverse bool
}

func (o ordered) index(i int) int {
	if o.reverse {
		return o.Len - 1 - i
	}
	return i
}

// seek counts the nodes before a cursor, and with them its own when past is set.
func (o ordered) seek(cursor string, past bool) (int, *Error) {
	var key Key
	decoded, err := base64.StdEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(decoded, &key) != nil {
		return 0, Errorf("BAD_REQUEST", "Invalid cursor for current pagination sort.")
	}
	return sort.Search(o.Len, func(i int) bool {
		order := o.key(o.index(i)).Compare(key)
		if o.reverse {
			order = -order
		}
		return order > 0 || (order == 0 && !past)
	}), nil
}

func (o ordered) bounds(args Args) (from, to int, problem *Error) {
	first, hasFirst := args.Int("first")
	last, hasLast := args.Int("last")
	limit := cmp.Or(o.MaxPage, defaultMaxPage)
	switch {
	case hasFirst == hasLast:
		return 0, 0, Errorf("BAD_REQUEST", "you must provide one of first or last")
	case min(first, last) < 0 || max(first, last) > limit:
		return 0, 0, Errorf("BAD_REQUEST", "first and last must be between 0 and %d", limit)
	}
	to = o.Len
	if after := args.String("after"); after != "" {
		if from, problem = o.seek(after, true); problem != nil {
			return 0, 0, problem
		}
	}
	if before := args.String("before"); before != "" {
		if to, problem = o.seek(before, false); problem != nil {
			return 0, 0, problem
		}
	}
	to = max(from, to)
	if hasFirst {
		return from, min(to, from+first), nil
	}
	return max(from, to-last), to, nil
}

type page struct {
	Nodes    []any
	Edges    []edge
	PageInfo pageInfo
}

type edge struct {
	Node   any
	Cursor cursor
}

type pageInfo struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *cursor
}

// cursor is encoded only when a query selects it.
type cursor Key

// MarshalJSON writes the key as a base64 string.
func (c cursor) MarshalJSON() ([]byte, error) {
	key, err := json.Marshal(Key(c))
	if err != nil {
		return nil, err
	}
	return json.Marshal(key)
}

func (c *Connection) page(args Args) (*page, *Error) {
	nodes := ordered{c, args.Bool("reverse")}
	from, to, problem := nodes.bounds(args)
	if problem != nil {
		return nil, problem
	}
	if c.MaxDepth > 0 && to > c.MaxDepth {
		return nil, Errorf("BAD_REQUEST",
			"Platform limit for pagination (%d items) exceeded. Use filters to narrow the results.", c.MaxDepth)
	}
	cut := &page{PageInfo: pageInfo{HasNextPage: to < c.Len, HasPreviousPage: from > 0}}
	for i := from; i < to; i++ {
		node := c.At(nodes.index(i))
		cut.Nodes = append(cut.Nodes, node)
		cut.Edges = append(cut.Edges, edge{Node: node, Cursor: cursor(c.key(nodes.index(i)))})
	}
	if to > from {
		cut.PageInfo.StartCursor = &cut.Edges[0].Cursor
		cut.PageInfo.EndCursor = &cut.Edges[to-from-1].Cursor
	}
	return cut, nil
}
