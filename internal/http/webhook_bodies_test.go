package http_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestAWebhookForAnUnknownSourceIsNotRead(t *testing.T) {
	t.Parallel()
	reply := record(newBareServer(t, "").Handler(), http.MethodPost, "/_webhooks/nobody/sync", iotest.ErrReader(assert.AnError))
	assert.Equal(t, http.StatusNotFound, reply.Code)
}

func TestUnfinishedWebhooksAreCutOffAndRealOnesPass(t *testing.T) {
	t.Parallel()
	const limit, senders, fitting = 1 << 20, 30, 8
	s := newBareServer(t, "limits: {webhook_body: 1MB}")
	s.intake = func(string, string, source.Delivery) error { return nil }
	server := httptest.NewServer(s.Handler())
	t.Cleanup(server.Close)

	ended := make(chan struct{}, senders)
	for range senders {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, conn.Close()) })
		go func() {
			fmt.Fprintf(conn, "POST /_webhooks/shop/sync HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", limit, make([]byte, limit-1))
			// The refusal may be lost when the server closes a connection that has unread bytes.
			if line, err := bufio.NewReader(conn).ReadString('\n'); err == nil {
				assert.Contains(t, line, "503")
			}
			ended <- struct{}{}
		}()
	}
	apptest.Eventually(t, func() error {
		if open := senders - len(ended); open > fitting {
			return fmt.Errorf("%d unfinished bodies are held", open)
		}
		return nil
	})

	client := apptest.NewClient(t, server.URL)
	for _, size := range []int{100, limit / 2, limit / 2} {
		assert.Equal(t, http.StatusAccepted, client.Do(http.MethodPost, "/_webhooks/shop/sync", strings.Repeat("x", size)).Status)
	}
}
