package chaos_test

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

// reader keeps a copy of the nodes' digests by the feed alone. It never starts again: no fault here may cost it its position.
type reader struct {
	cursor string

	mu      sync.Mutex
	digests map[string]string
}

func (r *reader) copied() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.digests)
}

func (w *world) startFeedReaders() map[string]*reader {
	var everything feedtest.Document
	require.NoError(w.t, json.Unmarshal([]byte(w.servers[0].WaitStatus("/_sync", http.StatusOK).Body), &everything))
	readers := map[string]*reader{}
	for name, read := range map[string]func(context.Context, *reader, *instance){"/ws": w.readSocket, "/_sync": w.readPage} {
		r := &reader{cursor: everything.Cursor, digests: map[string]string{}}
		everything.ApplyTo(r.digests)
		readers[name] = r
		server := w.servers[0]
		w.repeat(100*time.Millisecond, func(ctx context.Context) {
			server = w.other(server)
			read(ctx, r, server)
		})
	}
	return readers
}

// readPage asks for pages small enough to split transactions.
func (w *world) readPage(_ context.Context, r *reader, server *instance) {
	reply, err := server.Try(http.MethodGet, server.URL+"/_sync?limit=40&cursor="+r.cursor, "", apptest.Bearer(readToken)...)
	if err != nil || reply.Status != http.StatusOK {
		assert.NotEqual(w.t, http.StatusGone, reply.Status, "the feed lost the position %s", r.cursor)
		return
	}
	var page feedtest.Document
	if !assert.NoError(w.t, json.Unmarshal([]byte(reply.Body), &page)) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	page.ApplyTo(r.digests)
	r.cursor = page.Cursor
}

// readSocket returns when the connection fails.
func (w *world) readSocket(ctx context.Context, r *reader, server *instance) {
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + readToken}}}
	conn, _, err := websocket.Dial(ctx, server.URL+"/ws?cursor="+r.cursor, options) //nolint:bodyclose // Dial closes it
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	w.tally.add("traffic: feed connections", 1)
	for {
		var frame feedtest.Frame
		if wsjson.Read(ctx, conn, &frame) != nil {
			return
		}
		w.applyFrame(r, frame)
	}
}

func (w *world) applyFrame(r *reader, frame feedtest.Frame) {
	assert.NotEqual(w.t, "resync", frame.Type, "the feed lost the position %s", r.cursor)
	if strings.HasPrefix(frame.NodeID, "shop:ShopifyProduct:") && frame.Type != "node:deleted" {
		var product titled
		assert.NoError(w.t, json.Unmarshal(frame.Data, &product))
		w.titles.saw("the feed", product)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	assert.NoError(w.t, frame.ApplyTo(r.digests))
	if frame.Cursor != "" {
		r.cursor = frame.Cursor
	}
}
