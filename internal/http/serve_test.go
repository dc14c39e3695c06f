package http_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/app/apptest"
)

func TestShutdownLetsARunningRequestFinish(t *testing.T) {
	t.Parallel()
	s := newBareServer(t, "shutdown_delay: 0s")
	entered, release := make(chan struct{}), make(chan struct{})
	s.MountOpen("/slow", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		close(entered)
		<-release
		fmt.Fprint(w, "cancelled: ", r.Context().Err() != nil)
	}), http.MethodGet)
	listener, err := net.Listen("tcp", apptest.FreeAddress(t))
	require.NoError(t, err)
	client := apptest.NewClient(t, "http://"+listener.Addr().String())
	ctx, stop := context.WithCancel(t.Context())
	served, slow := make(chan error), make(chan apptest.Reply)
	go func() { served <- s.Serve(ctx, listener, nil) }()
	go func() {
		reply, err := client.Try(http.MethodGet, client.URL+"/slow", "")
		assert.NoError(t, err)
		slow <- reply
	}()
	<-entered

	stop()

	apptest.Eventually(t, func() error {
		if _, err := client.Try(http.MethodGet, client.URL+"/health", ""); err == nil {
			return errors.New("new requests are still taken")
		}
		return nil
	})
	assert.JSONEq(t, `{"status":"shutting_down","checks":{}}`, record(s.Handler(), http.MethodGet, "/ready", nil).Body.String())
	close(release)
	assert.Equal(t, "cancelled: false", (<-slow).Body)
	require.NoError(t, <-served)
}
