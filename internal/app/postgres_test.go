package app_test

import (
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestADatabaseThatIsNotUTF8IsRefusedAtStart(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(pgtest.Superuser(t, pgtest.EmptyURL(t)))
	require.NoError(t, err)
	admin := pgtest.Connect(t, address.String())
	address.Path += "_latin"
	feedtest.Exec(t, admin, "CREATE DATABASE "+address.Path[1:]+" TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
	defer feedtest.Exec(t, admin, "DROP DATABASE "+address.Path[1:]+" WITH (FORCE)")
	cfg := config.Default()
	cfg.DatabaseURL = config.Secret(address.String())

	_, err = app.Open(t.Context(), cfg, discard)

	require.ErrorContains(t, err, "its encoding is LATIN1")
}

// asPooler forwards to a database and makes up the process id at login, as PgBouncer does. It records what clients send.
func asPooler(t *testing.T, databaseURL string, sent io.Writer) string {
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		assert.NoError(t, listener.Close())
		running.Wait()
	})
	target := address.Host
	running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			database, err := net.Dial("tcp", target)
			if !assert.NoError(t, err) {
				return
			}
			running.Go(func() {
				_, _ = io.Copy(database, io.TeeReader(client, sent))
				_ = database.Close()
			})
			running.Go(func() {
				forwardWithAnotherPID(client, database)
				_ = client.Close()
			})
		}
	})
	options := address.Query()
	options.Set("sslmode", "disable")
	address.Host, address.RawQuery = listener.Addr().String(), options.Encode()
	return address.String()
}

func forwardWithAnotherPID(client io.Writer, database io.Reader) {
	const backendKeyData = 'K'
	for header := make([]byte, 5); header[0] != backendKeyData; {
		if _, err := io.ReadFull(database, header); err != nil {
			return
		}
		body := make([]byte, binary.BigEndian.Uint32(header[1:])-4)
		if _, err := io.ReadFull(database, body); err != nil {
			return
		}
		if header[0] == backendKeyData {
			body[0] = 0x7f
		}
		_, _ = client.Write(append(header[:5:5], body...))
	}
	_, _ = io.Copy(client, database)
}

func TestBehindAPoolerNothingListensAndSocketsAreCapped(t *testing.T) {
	t.Parallel()
	var sent apptest.Output
	server := apptest.StartOn(t, asPooler(t, pgtest.URL(t), &sent), "remote: {websockets: true}\nlimits: {sockets: 1}")
	socket, _, err := websocket.Dial(t.Context(), server.URL+"/ws", nil) //nolint:bodyclose // the socket owns it
	require.NoError(t, err)
	defer func() { _ = socket.CloseNow() }()

	feedtest.Put(t, server.DB, "s:Note::1", `{}`)
	for frame := []byte{}; !strings.Contains(string(frame), "s:Note::1"); {
		_, frame, err = socket.Read(t.Context())
		require.NoError(t, err)
	}
	server.WaitSQL("SELECT EXISTS (SELECT FROM river_job WHERE kind = 'purge' AND state = 'completed')")
	assert.False(t, strings.Contains(sent.String(), "LISTEN"))

	refused := server.Do(http.MethodGet, "/graphql", "", "Upgrade", "websocket")
	assert.Equal(t, http.StatusServiceUnavailable, refused.Status)
	assert.Contains(t, refused.Body, "limits.sockets")
}
