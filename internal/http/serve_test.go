package http_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestShutdownLetsARunningRequestFinish(t *testing.T) {
	t.Parallel()
	s := newBareServer(t, "shutdown_delay: 0s")
	entered, release := make(chan struct{}), make(chan struct{})
	s.Add(udlhttp.Route{Methods: "GET", Path: "/slow", Access: udlhttp.Open, Handler: func(c echo.Context) error {
		close(entered)
		<-release
		return c.String(http.StatusOK, fmt.Sprint("cancelled: ", c.Request().Context().Err() != nil))
	}})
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
