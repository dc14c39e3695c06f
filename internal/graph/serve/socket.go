package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/read/refusal"
)

// SocketProtocol is the WebSocket subprotocol that ServeSocket speaks.
const SocketProtocol = "graphql-transport-ws"

// The protocol's close codes.
const (
	closeBadRequest     websocket.StatusCode = 4400
	closeUnauthorized   websocket.StatusCode = 4401
	closeForbidden      websocket.StatusCode = 4403
	closeWrongProtocol  websocket.StatusCode = 4406
	closeInitTimeout    websocket.StatusCode = 4408
	closeDuplicateID    websocket.StatusCode = 4409
	closeSecondInitSent websocket.StatusCode = 4429
)

const (
	initTimeout   = 10 * time.Second
	maxOperations = 100
	maxIDLength   = 1 << 10
)

// socketMessage is a frame in either direction.
type socketMessage struct {
	Type    string          `json:"type"`
	ID      string          `json:"id,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// socket is one graphql-transport-ws connection.
type socket struct {
	service *Service
	hub     *feed.Hub
	conn    *websocket.Conn
	mayRead func(token string) bool

	acknowledged bool
	workers      sync.WaitGroup
	// executing lets one operation at a time build and send a response, so a stalled client holds only one.
	executing sync.Mutex

	mu      sync.Mutex
	running map[string]*running
}

// ServeSocket runs a client's operations until its connection ends. mayRead
// judges the token in connection_init, which may be empty.
func (s *Service) ServeSocket(ctx context.Context, conn *websocket.Conn, hub *feed.Hub, mayRead func(token string) bool) error {
	k := &socket{service: s, hub: hub, conn: conn, mayRead: mayRead, running: map[string]*running{}}
	if conn.Subprotocol() != SocketProtocol {
		return k.close(closeWrongProtocol, "use the subprotocol "+SocketProtocol)
	}
	defer k.workers.Wait()
	received := make(chan []byte)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return feed.Receive(ctx, conn, received) })
	group.Go(func() error { return k.run(ctx, received) })
	return group.Wait()
}

func (k *socket) run(ctx context.Context, received <-chan []byte) (err error) {
	heartbeat := time.NewTicker(feed.HeartbeatInterval)
	defer heartbeat.Stop()
	initDeadline := time.After(initTimeout)
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case frame := <-received:
			err = k.handle(ctx, frame)
		case <-heartbeat.C:
			err = k.send(ctx, socketMessage{Type: "ping"})
		case <-initDeadline:
			if !k.acknowledged {
				err = k.close(closeInitTimeout, "Connection initialisation timeout")
			}
		}
	}
	return err
}

func (k *socket) handle(ctx context.Context, frame []byte) error {
	var message socketMessage
	if json.Unmarshal(frame, &message) != nil {
		return k.close(closeBadRequest, "a message must be a JSON object with a type")
	}
	switch message.Type {
	case "connection_init":
		return k.acknowledge(ctx, message.Payload)
	case "ping":
		return k.send(ctx, socketMessage{Type: "pong"})
	case "pong":
		return nil
	case "subscribe":
		return k.subscribe(ctx, message)
	case "complete":
		k.cancel(message.ID)
		return nil
	default:
		return k.close(closeBadRequest, "unknown type of message")
	}
}

func (k *socket) acknowledge(ctx context.Context, payload json.RawMessage) error {
	if k.acknowledged {
		return k.close(closeSecondInitSent, "Too many initialisation requests")
	}
	if !k.mayRead(initToken(payload)) {
		return k.close(closeForbidden, "Forbidden: send the read token as connectionParams.token")
	}
	k.acknowledged = true
	k.conn.SetReadLimit(2*int64(k.service.limits.QuerySize) + variablesAllowance)
	return k.send(ctx, socketMessage{Type: "connection_ack"})
}

// initToken looks in the places where clients put a token, in any letter case.
func initToken(payload json.RawMessage) string {
	var sent struct {
		Token, Authorization string
		Headers              struct{ Authorization string }
	}
	// A payload of another shape simply holds no token.
	_ = json.Unmarshal(payload, &sent)
	token := cmp.Or(sent.Token, sent.Authorization, sent.Headers.Authorization)
	return cmp.Or(httpio.Bearer(token), token)
}

func (k *socket) subscribe(ctx context.Context, message socketMessage) error {
	if !k.acknowledged {
		return k.close(closeUnauthorized, "Unauthorized")
	}
	var p params
	if message.ID == "" || len(message.ID) > maxIDLength || json.Unmarshal(message.Payload, &p) != nil || p.Query == "" {
		return k.close(closeBadRequest, "subscribe needs an id of up to 1 KB, and a payload with a query")
	}
	r := &running{socket: k, id: message.ID}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.connection = ctx

	k.mu.Lock()
	_, duplicate := k.running[r.id]
	k.running[r.id] = r
	count := len(k.running)
	k.mu.Unlock()
	switch {
	case duplicate:
		return k.close(closeDuplicateID, fmt.Sprintf("Subscriber for %.20s already exists", r.id))
	case count > maxOperations:
		return r.refuse(refusal.New(refusal.Limit, "a connection may run %d operations at once", maxOperations))
	default:
		return r.start(p)
	}
}

func (k *socket) cancel(id string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if r, ok := k.running[id]; ok {
		r.cancel()
		delete(k.running, id)
	}
}

func (k *socket) send(ctx context.Context, message socketMessage) error {
	frame, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return feed.Send(ctx, k.conn, frame)
}

// close never returns nil, so that the connection's loop ends.
func (k *socket) close(code websocket.StatusCode, reason string) error {
	return errors.Join(websocket.CloseError{Code: code, Reason: reason}, k.conn.Close(code, reason))
}
