package serve

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	gqlerrors "github.com/graph-gophers/graphql-go/errors"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/graph"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/refusal"
)

// running is one operation on a socket.
type running struct {
	socket *socket
	id     string
	ctx    context.Context
	cancel context.CancelFunc
	// connection is for writes, since cancelling one would close the socket.
	connection context.Context
}

// start fixes a subscription's position before it returns, so a pong to a later ping means that it is live.
func (r *running) start(p params) error {
	o, refused := r.socket.service.newOperation(r.ctx, p)
	if refused != nil {
		return r.refuse(refused)
	}
	if !o.isSubscription() {
		r.work(func() error { return r.query(o) })
		return nil
	}
	var subscriber graph.Subscriber
	first, err := o.execute(r.ctx, nil, &subscriber)
	if err != nil {
		return r.fail(err)
	}
	if first.Release(); len(first.Errors) > 0 {
		return r.endWith(first.Errors)
	}
	from, types, err := r.position(subscriber.Arguments)
	if errors.Is(err, feed.ErrBadCursor) || errors.Is(err, feed.ErrBadTypes) {
		return r.refuse(refusal.New(refusal.BadInput, "%s", err))
	} else if err != nil {
		return r.fail(err)
	}
	r.work(func() error { return r.follow(o, from, o.listenTo(types)) })
	return nil
}

func (r *running) position(args graph.NodeChangedArgs) (from feed.Cursor, types []string, err error) {
	if args.Types != nil {
		if types, err = feed.ParseTypes(*args.Types); err != nil {
			return from, nil, err
		}
	}
	if args.After != nil && *args.After != "" {
		from, err = feed.ParseCursor(*args.After)
	} else {
		from, err = r.socket.hub.Head(r.ctx)
	}
	return from, types, err
}

func (r *running) work(do func() error) {
	r.socket.workers.Go(func() {
		if err := do(); err != nil && r.ctx.Err() == nil {
			// A write that fails closes the connection, which tells the client as well.
			_ = r.fail(err)
		}
	})
}

func (r *running) query(o *operation) error {
	r.socket.executing.Lock()
	defer r.socket.executing.Unlock()
	result, err := o.execute(r.ctx, nil, nil)
	if err != nil {
		return err
	}
	if result.Body == nil {
		return r.endWith(result.Errors)
	}
	if err := r.next(result); err != nil {
		return err
	}
	return r.end("complete")
}

func (r *running) follow(o *operation, from feed.Cursor, types []string) error {
	subscription := r.socket.hub.Subscribe(from, types)
	defer subscription.Close()
	for {
		select {
		case <-r.ctx.Done():
			return nil
		case <-subscription.Ready():
		}
		if err := r.forward(o, subscription); errors.Is(err, feed.ErrResync) {
			return r.refuse(refusal.New(refusal.Resync, "%s", err))
		} else if err != nil {
			return err
		}
	}
}

func (r *running) forward(o *operation, subscription *feed.Subscription) error {
	r.socket.executing.Lock()
	defer r.socket.executing.Unlock()
	delivery, err := subscription.Next(r.ctx)
	if errors.Is(err, feed.ErrWithheld) {
		return r.next(graph.Refused(refusal.New(refusal.NotReady, "%s", err)))
	} else if err != nil {
		return err
	}
	return o.resolve(r.ctx, delivery, r.next)
}

func (r *running) next(result graph.Result) error {
	a, err := newAnswer(result, cache.Moment{})
	if err != nil {
		return err
	}
	defer a.release()
	if err := r.ctx.Err(); err != nil {
		return err
	}
	return r.send("next", a.head, a.body)
}

// fail keeps the cause out of the message.
func (r *running) fail(cause error) error {
	r.socket.service.log.Warn("an operation over a WebSocket failed", "error", cause)
	return r.refuse(refusal.New(refusal.Unavailable, "the server cannot answer now; try again, from the last cursor if this is a subscription"))
}

func (r *running) refuse(refused *refusal.Error) error {
	return r.endWith(graph.Refused(refused).Errors)
}

func (r *running) endWith(faults []*gqlerrors.QueryError) error {
	payload, err := json.Marshal(faults[:min(len(faults), project.MaxErrors)])
	if err != nil {
		return err
	}
	return r.end("error", payload)
}

// end frees the id before it tells the client, which may use it again at once.
func (r *running) end(messageType string, payload ...[]byte) error {
	r.socket.mu.Lock()
	current := r.socket.running[r.id] == r
	if current {
		delete(r.socket.running, r.id)
	}
	r.socket.mu.Unlock()
	r.cancel()
	if !current {
		return nil
	}
	return r.send(messageType, payload...)
}

// send takes the payload as parts that are JSON already, and does not copy them.
func (r *running) send(messageType string, payload ...[]byte) error {
	head, err := json.Marshal(socketMessage{Type: messageType, ID: r.id})
	if err != nil {
		return err
	}
	if payload == nil {
		return feed.Send(r.connection, r.socket.conn, head)
	}
	head = append(head[:len(head)-1], `,"payload":`...)
	return feed.Send(r.connection, r.socket.conn, slices.Concat([][]byte{head}, payload, [][]byte{[]byte("}")})...)
}
