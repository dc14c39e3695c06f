package graph

import (
	"context"
	"encoding/json"
	"errors"

	graphql "github.com/graph-gophers/graphql-go"

	"github.com/udl-go/udl/internal/feed"
)

// codeResync ends a subscription whose position the log does not cover.
const codeResync = "RESYNC"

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
	o, refused := r.socket.service.newOperation(p)
	if refused != nil {
		return r.refuse(refused)
	}
	if !o.isSubscription() {
		r.work(func() error { return r.query(o) })
		return nil
	}
	args, invalid := o.arguments(r.ctx)
	if invalid != nil {
		return r.end("error", invalid.Errors)
	}
	from, types, err := r.position(args)
	if errors.Is(err, feed.ErrBadCursor) || errors.Is(err, feed.ErrBadTypes) {
		return r.refuse(refusal(codeBadInput, "%s", err))
	} else if err != nil {
		return r.fail(err)
	}
	r.work(func() error { return r.follow(o, from, types) })
	return nil
}

func (r *running) position(args nodeChangedArgs) (from feed.Cursor, types []string, err error) {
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
	response, err := o.query(r.ctx)
	if err != nil {
		return err
	}
	if len(response.Data) == 0 {
		return r.end("error", response.Errors)
	}
	if err := r.next(response); err != nil {
		return err
	}
	return r.end("complete", nil)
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
			return r.refuse(refusal(codeResync, "%s", err))
		} else if err != nil {
			return err
		}
	}
}

func (r *running) forward(o *operation, subscription *feed.Subscription) error {
	r.socket.executing.Lock()
	defer r.socket.executing.Unlock()
	batch, err := subscription.Next(r.ctx)
	if errors.Is(err, feed.ErrWithheld) {
		return r.next(refusedResponse(refusal(codeNotReady, "%s", err)))
	} else if err != nil {
		return err
	}
	return o.resolve(r.ctx, batch, r.next)
}

func (r *running) next(response *graphql.Response) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	return r.send("next", response)
}

// fail keeps the cause out of the message.
func (r *running) fail(cause error) error {
	r.socket.service.log.Warn("an operation over a WebSocket failed", "error", cause)
	return r.refuse(refusal(codeUnavailable, "the server cannot answer now; try again, from the last cursor if this is a subscription"))
}

func (r *running) refuse(refused *clientError) error {
	return r.end("error", refusedResponse(refused).Errors)
}

// end frees the id before it tells the client, which may use it again at once.
func (r *running) end(messageType string, payload any) error {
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
	return r.send(messageType, payload)
}

func (r *running) send(messageType string, payload any) (err error) {
	message := socketMessage{Type: messageType, ID: r.id}
	if payload != nil {
		if message.Payload, err = json.Marshal(payload); err != nil {
			return err
		}
	}
	return r.socket.send(r.connection, message)
}
