package apptest

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// DatabaseProxy stands between a server and Postgres, so that a test can take the database away.
type DatabaseProxy struct {
	// URL reaches the database through the proxy.
	URL string

	t       testing.TB
	address string
	target  string
	cut     context.CancelFunc
	running sync.WaitGroup
	// flowing is write-locked while the proxy is frozen.
	flowing sync.RWMutex
	// epoch counts the calls of Silence.
	epoch atomic.Int64
}

// NewDatabaseProxy starts a proxy that lasts as long as the test.
func NewDatabaseProxy(t testing.TB, databaseURL string) *DatabaseProxy {
	t.Helper()
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	p := &DatabaseProxy{t: t, address: FreeAddress(t), target: address.Host}
	address.Host = p.address
	p.URL = address.String()
	p.Restore()
	t.Cleanup(p.Cut)
	return p
}

// Cut drops every connection and refuses new ones, as a Postgres that has crashed does.
func (p *DatabaseProxy) Cut() {
	p.cut()
	p.running.Wait()
}

// Freeze keeps connections open and passes nothing on, as a host that hangs does. Call thaw before Cut.
func (p *DatabaseProxy) Freeze() (thaw func()) {
	p.flowing.Lock()
	thaw = sync.OnceFunc(p.flowing.Unlock)
	p.t.Cleanup(thaw)
	return thaw
}

// Silence makes the open connections pass nothing on for good, not even that one end has closed. New ones work, as after a failover.
func (p *DatabaseProxy) Silence() { p.epoch.Add(1) }

// Restore undoes Cut.
func (p *DatabaseProxy) Restore() {
	p.t.Helper()
	listener, err := net.Listen("tcp", p.address)
	require.NoError(p.t, err)
	ctx, cut := context.WithCancel(context.Background())
	p.cut = cut
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.relay(ctx, client) })
		}
	})
}

// relay ends on any failure, which the two ends then see for themselves.
func (p *DatabaseProxy) relay(ctx context.Context, client net.Conn) {
	defer func() { _ = client.Close() }()
	database, err := new(net.Dialer).DialContext(ctx, "tcp", p.target)
	if err != nil {
		return
	}
	defer func() { _ = database.Close() }()
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	epoch := p.epoch.Load()
	silenced := func() bool { return p.epoch.Load() != epoch }
	for _, pair := range [][2]net.Conn{{client, database}, {database, client}} {
		p.running.Go(func() {
			_, _ = io.Copy(pair[0], gatedReader{from: pair[1], gate: &p.flowing, silenced: silenced})
			if !silenced() {
				ended()
			}
		})
	}
	<-ctx.Done()
}

// gatedReader holds back what it has read for as long as the gate is write-locked, and ends once it is silenced.
type gatedReader struct {
	from     io.Reader
	gate     *sync.RWMutex
	silenced func() bool
}

func (r gatedReader) Read(buffer []byte) (int, error) {
	count, err := r.from.Read(buffer)
	r.gate.RLock()
	defer r.gate.RUnlock()
	if r.silenced() {
		return 0, io.EOF
	}
	return count, err
}
