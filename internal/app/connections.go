package app

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/pause"
)

const (
	sentinelEvery    = time.Second
	sentinelPatience = 3 * time.Second
	// Keep-alives find a connection that is waiting for a host that has gone, within 20 seconds.
	keepAliveEvery  = 5 * time.Second
	keepAliveProbes = 3
)

// connections holds every socket that this process has open to the database.
type connections struct {
	mu   sync.Mutex
	open map[*trackedConn]bool
}

type trackedConn struct {
	net.Conn
	owner *connections
}

func (c *trackedConn) Close() error {
	c.owner.mu.Lock()
	delete(c.owner.open, c)
	c.owner.mu.Unlock()
	return c.Conn.Close()
}

func (c *connections) track(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		if tcp, ok := conn.(*net.TCPConn); ok {
			// If the system lacks these settings, failoverWatch still finds dead connections.
			_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: true, Idle: keepAliveEvery, Interval: keepAliveEvery, Count: keepAliveProbes})
		}
		tracked := &trackedConn{Conn: conn, owner: c}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.open == nil {
			c.open = map[*trackedConn]bool{}
		}
		c.open[tracked] = true
		return tracked, nil
	}
}

func (c *connections) list() []*trackedConn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.open))
}

// startWatching starts a failoverWatch, which lasts until Close.
func (d *Database) startWatching(ctx context.Context, log *slog.Logger) error {
	settings, err := d.poolSettings("udl sentinel", 1)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() {
		failoverWatch{connections: &d.connections, settings: &settings.ConnConfig.Config, log: log}.run(ctx)
	})
	d.stopWatching = func() {
		cancel()
		running.Wait()
	}
	return nil
}

// failoverWatch pings a sentinel connection. If that stays silent while a new one is answered, the database
// has moved, and whoever waits on an older connection would wait for ever. So they are all closed.
type failoverWatch struct {
	connections *connections
	settings    *pgconn.Config
	log         *slog.Logger
}

func (w failoverWatch) run(ctx context.Context) {
	for ctx.Err() == nil {
		if sentinel, err := pgconn.ConnectConfig(ctx, w.settings); err == nil {
			for err == nil && pause.For(ctx, sentinelEvery) == nil {
				err = w.ping(ctx, sentinel)
			}
			_ = sentinel.Close(ctx)
		}
		_ = pause.For(ctx, sentinelEvery)
	}
}

// ping waits for the sentinel's answer. Even after a new connection has been answered, it waits one more
// period before it closes the old ones, in case the database was only slow.
func (w failoverWatch) ping(ctx context.Context, sentinel *pgconn.PgConn) error {
	older, answer := w.connections.list(), make(chan error, 1)
	go func() { answer <- sentinel.Ping(ctx) }()
	for overtaken := false; ; overtaken = w.newConnectionIsAnswered(ctx) {
		select {
		case err := <-answer:
			return err
		case <-time.After(sentinelPatience):
		}
		if overtaken {
			w.log.Warn("the database's connections went silent, as after a failover; opening new ones")
			for _, conn := range older {
				_ = conn.Close()
			}
			return <-answer
		}
	}
}

func (w failoverWatch) newConnectionIsAnswered(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, sentinelPatience)
	defer cancel()
	conn, err := pgconn.ConnectConfig(ctx, w.settings)
	if err != nil {
		return false
	}
	// A pooler accepts a login without asking Postgres, so only a ping proves that Postgres answers.
	return errors.Join(conn.Ping(ctx), conn.Close(ctx)) == nil
}
