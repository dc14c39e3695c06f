package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// The refusals of Receive, beside ErrSuperseded and source.ErrBadDelivery. Any other error is worth a retry by the sender.
var (
	ErrNoHandler = errors.New("no such source or webhook handler")
	ErrSignature = source.ErrUnverified
)

// hintTimeout gets a refusal to the sender within the five seconds that Shopify waits, even if the database hangs.
// A delivery that carries data may be large, and keeps the caller's limit.
const hintTimeout = 4 * time.Second

// Receive verifies a webhook and returns once what it means is committed.
func (e *Engine) Receive(ctx context.Context, name, handlerName string, delivery source.Delivery) error {
	src, ok := e.sources[name]
	if !ok || src.Disabled {
		return ErrNoHandler
	}
	receiver, ok := src.Source.Source.(source.Receiver)
	if !ok {
		return ErrNoHandler
	}
	handler, ok := receiver.Handlers()[handlerName]
	if !ok {
		return ErrNoHandler
	}
	if err := handler.Verify(delivery); err != nil {
		return fmt.Errorf("%w: %w", ErrSignature, err)
	}

	pool := e.config.Pool
	if handler.Writes {
		if err := src.pushes.Acquire(ctx, 1); err != nil {
			return fmt.Errorf("wait for the earlier deliveries: %w", err)
		}
		defer src.pushes.Release(1)
	} else {
		pool = cmp.Or(e.config.HintPool, pool)
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, hintTimeout)
		defer cancel()
	}

	var changes source.Changes
	err := store.Write(ctx, pool, func(tx pgx.Tx) (err error) {
		if handler.Writes {
			if _, err := src.lock(ctx, tx); err != nil {
				return err
			}
			cause := store.Webhook
			if src.puller == nil {
				cause = store.Push
			}
			if err := cause.Set(ctx, tx); err != nil {
				return err
			}
		}
		if changes, err = handler.Receive(ctx, store.NewMirror(tx, receiver), delivery); err != nil {
			return err
		}
		_, err = e.apply(ctx, tx, src, changes, origin{webhook: true})
		return err
	})
	if err != nil || src.puller == nil {
		return err
	}
	e.wakeUps.nudge(batchArgs{subject{name}})
	if changes.WakeFull || changes.NeedsFull {
		e.wakeUps.nudge(syncArgs{subject{name}})
	}
	return nil
}
