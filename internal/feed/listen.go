package feed

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/store"
)

// listenCheck is how long the connection may be silent before it is tested.
const listenCheck = 30 * time.Second

// listen wakes the hub on each commit. It only shortens the wait for the next
// poll, so nothing is lost while it reconnects.
func (h *Hub) listen(ctx context.Context) {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.MaxInterval = 100*time.Millisecond, 15*time.Second
	for {
		err := h.listenOnce(ctx, delays.Reset)
		if pause.For(ctx, delays.NextBackOff()) != nil {
			return
		}
		h.logger.Debug("listening for changes again", "error", err)
	}
}

func (h *Hub) listenOnce(ctx context.Context, connected func()) (err error) {
	conn, err := pgx.ConnectConfig(ctx, h.log.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	for {
		// Repeating LISTEN also tests whether a silent connection is still alive.
		listenCtx, cancel := context.WithTimeout(ctx, listenCheck)
		_, err := conn.Exec(listenCtx, "LISTEN "+store.ChangesChannel)
		cancel()
		if err != nil {
			return err
		}
		connected()
		for err == nil {
			h.nudge()
			waitCtx, cancel := context.WithTimeout(ctx, listenCheck)
			_, err = conn.WaitForNotification(waitCtx)
			cancel()
		}
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}
