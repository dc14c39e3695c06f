package follow

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/pause"
)

const (
	// silenceLimit allows for one late heartbeat.
	silenceLimit = 2*feed.HeartbeatInterval + 10*time.Second
	// frameLimit admits a change that was sent before the remote read our subscription.
	frameLimit = 64 << 20
)

// doorbell holds a WebSocket to the remote only to learn when to fetch. The
// changes come from /_sync, compressed and in whole transactions.
type doorbell struct {
	remote      *remote
	logger      *slog.Logger
	connected   atomic.Bool
	rung        chan struct{}
	reconnected chan struct{}
}

func newDoorbell(remote *remote, logger *slog.Logger) *doorbell {
	return &doorbell{remote: remote, logger: logger, rung: make(chan struct{}, 1), reconnected: make(chan struct{}, 1)}
}

// listen keeps trying a remote that has WebSockets off, which may turn them on.
func (d *doorbell) listen(ctx context.Context) {
	delays := newBackOff()
	for {
		start := time.Now()
		err := d.listenOnce(ctx)
		if d.connected.Swap(false) && time.Since(start) > pollInterval {
			delays.Reset()
		}
		if pause.For(ctx, delays.NextBackOff()) != nil {
			return
		}
		d.logger.Debug("polling, for want of a WebSocket to the remote", "error", err)
	}
}

func (d *doorbell) listenOnce(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silenceLimit, cancel)
	defer watchdog.Stop()

	options := &websocket.DialOptions{HTTPClient: d.remote.client, HTTPHeader: d.remote.header}
	conn, _, err := websocket.Dial(ctx, d.remote.url+"/ws", options) //nolint:bodyclose // Dial closes it
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // nothing is waiting to be sent
	conn.SetReadLimit(frameLimit)
	if err := wsjson.Write(ctx, conn, map[string]any{"type": "subscribe", "data": "*", "summary": true}); err != nil {
		return err
	}
	for {
		var frame struct{ Type string }
		if err := wsjson.Read(ctx, conn, &frame); err != nil {
			return err
		}
		watchdog.Reset(silenceLimit)
		if frame.Type == "caught-up" {
			d.connected.Store(true)
			d.logger.Debug("following by WebSocket")
			ring(d.reconnected)
		}
		if frame.Type != "heartbeat" {
			ring(d.rung)
		}
	}
}

func ring(bell chan<- struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}
