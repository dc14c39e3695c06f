package feed

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"
)

const (
	// HeartbeatInterval is below the idle limit of common proxies.
	HeartbeatInterval = 25 * time.Second
	// writeTimeout drops a client that has stopped reading. Its cursor still works.
	writeTimeout = 2 * time.Minute
)

// socket is one /ws connection. A single goroutine writes, so frames keep the order of the log.
type socket struct {
	conn         *websocket.Conn
	subscription *Subscription
	summary      bool
	// catchingUp is set while a caught-up frame is owed.
	catchingUp bool
}

// ServeSocket speaks the /ws protocol until the connection ends. It starts at head unless start has a cursor.
func (h *Hub) ServeSocket(ctx context.Context, conn *websocket.Conn, head Cursor, start Subscribe) error {
	s := &socket{conn: conn, subscription: h.Subscribe(head, start.types)}
	defer s.subscription.Close()
	if start.cursor != nil {
		s.subscribe(start)
	}
	received := make(chan []byte)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return Receive(ctx, conn, received) })
	group.Go(func() error { return s.run(ctx, received) })
	return group.Wait()
}

// Receive passes on a connection's messages until it ends.
func Receive(ctx context.Context, conn *websocket.Conn, into chan<- []byte) error {
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		select {
		case into <- message:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Send writes the parts as one text message, and gives up on a client that has stopped reading.
func Send(ctx context.Context, conn *websocket.Conn, parts ...[]byte) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if len(parts) == 1 {
		return conn.Write(ctx, websocket.MessageText, parts[0])
	}
	message, err := conn.Writer(ctx, websocket.MessageText)
	if err != nil {
		return err
	}
	_, err = (*net.Buffers)(&parts).WriteTo(message)
	return errors.Join(err, message.Close())
}

func (s *socket) run(ctx context.Context, received <-chan []byte) error {
	heartbeat := time.NewTicker(HeartbeatInterval)
	defer heartbeat.Stop()
	err := s.send(ctx, notice{Type: "connected"})
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case message := <-received:
			err = s.answer(ctx, message)
		case <-s.subscription.Ready():
			err = s.forward(ctx)
		case <-heartbeat.C:
			err = s.sendPosition(ctx, "heartbeat")
		}
	}
	return err
}

func (s *socket) answer(ctx context.Context, message []byte) error {
	request, err := parseRequest(message)
	if err != nil {
		return s.send(ctx, notice{Type: "error", Error: err.Error()})
	}
	if request.ping {
		return s.send(ctx, notice{Type: "pong"})
	}
	s.subscribe(request.subscribe)
	types := request.subscribe.types
	if len(types) == 0 {
		types = []string{"*"}
	}
	return s.send(ctx, notice{Type: "subscribed", Data: types})
}

func (s *socket) subscribe(to Subscribe) {
	from := s.subscription.Cursor()
	if to.cursor != nil {
		from = *to.cursor
	}
	s.subscription.Reset(from, to.types)
	s.summary, s.catchingUp = to.summary, true
}

func (s *socket) forward(ctx context.Context) error {
	delivery, err := s.subscription.Next(ctx)
	switch {
	case errors.Is(err, ErrResync):
		return s.skipToPresent(ctx, err)
	case errors.Is(err, ErrWithheld):
		return s.send(ctx, notice{Type: "error", Error: err.Error(), Code: WithheldCode})
	case err != nil:
		return err
	}
	if err := s.sendChanges(ctx, delivery); err != nil || delivery.More || !s.catchingUp {
		return err
	}
	s.catchingUp = false
	return s.sendPosition(ctx, "caught-up")
}

func (s *socket) sendChanges(ctx context.Context, delivery Delivery) error {
	if s.summary && len(delivery.Changes) > 0 {
		return s.sendPosition(ctx, "changed")
	}
	for _, change := range delivery.Changes {
		frame, err := change.Frame(delivery.Base)
		if err != nil {
			return err
		}
		if err := Send(ctx, s.conn, frame); err != nil {
			return err
		}
	}
	return nil
}

// skipToPresent moves to the head of the log before it tells the client to reload. The reload
// then starts after that point, and covers every skipped change.
func (s *socket) skipToPresent(ctx context.Context, reason error) error {
	head, err := s.subscription.hub.Head(ctx)
	if err != nil {
		return err
	}
	s.subscription.Reset(head, s.subscription.types)
	s.catchingUp = false
	return s.send(ctx, notice{Type: "resync", Error: reason.Error()})
}

func (s *socket) sendPosition(ctx context.Context, frameType string) error {
	return s.send(ctx, notice{Type: frameType, Cursor: s.subscription.Cursor().String()})
}

func (s *socket) send(ctx context.Context, n notice) error {
	frame, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return Send(ctx, s.conn, frame)
}
