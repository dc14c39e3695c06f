package http

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/httpio"
)

const (
	feedProtocol = "udl"
	// A browser cannot set headers, and a query string ends up in logs. So it
	// offers a second subprotocol: this, then the token in base64url.
	tokenProtocolPrefix = "udl.token."
)

func (s *Server) feedSocket(c echo.Context) error {
	if err := s.checkUpgrade(c.Request()); err != nil {
		return err
	}
	if !s.MayRead(socketToken(c.Request())) {
		return unauthorized(c, "the read token")
	}
	start, err := feed.ParseSubscribe(c.QueryParams()["types"], c.QueryParam("cursor"))
	if err != nil {
		return refuse(http.StatusBadRequest, err.Error())
	}
	head, err := s.parts.Hub.Head(c.Request().Context())
	if err != nil {
		return err
	}
	return s.serveSocket(c, feedProtocol, func(ctx context.Context, conn *websocket.Conn) error {
		return s.parts.Hub.ServeSocket(ctx, conn, head, start)
	})
}

func (s *Server) checkUpgrade(r *http.Request) error {
	switch {
	case !s.cfg.Remote.WebSockets:
		return refuse(http.StatusNotFound, "WebSockets are off until remote.websockets is true")
	case !isUpgrade(r):
		return refuse(http.StatusUpgradeRequired, "this route needs a WebSocket client")
	case !s.allowsSocketFrom(r):
		return refuse(http.StatusForbidden, "this page's origin is not in cors_origins")
	default:
		return s.checkHost(r)
	}
}

func isUpgrade(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get(echo.HeaderUpgrade), "websocket")
}

// allowsSocketFrom stands in for CORS, which browsers do not apply to WebSockets.
func (s *Server) allowsSocketFrom(r *http.Request) bool {
	origin := r.Header.Get(echo.HeaderOrigin)
	if origin == "" || s.allowsOrigin(origin) {
		return true
	}
	page, err := url.Parse(origin)
	return err == nil && strings.EqualFold(page.Host, r.Host)
}

func socketToken(r *http.Request) string {
	for protocol := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if encoded, ok := strings.CutPrefix(strings.TrimSpace(protocol), tokenProtocolPrefix); ok {
			if token, err := base64.RawURLEncoding.DecodeString(encoded); err == nil {
				return string(token)
			}
		}
	}
	return httpio.Token(r.Header)
}

// serveSocket upgrades a request that passed checkUpgrade, and closes with "going away" at shutdown.
func (s *Server) serveSocket(c echo.Context, protocol string, serve func(context.Context, *websocket.Conn) error) error {
	defer s.sockets.Add(-1)
	if limit := s.cfg.Limits.Sockets; s.sockets.Add(1) > int64(limit) {
		return refuse(http.StatusServiceUnavailable, fmt.Sprintf("%d WebSockets are open on this instance (limits.sockets); try again later", limit))
	}
	conn, err := websocket.Accept(c.Response(), c.Request(), &websocket.AcceptOptions{Subprotocols: []string{protocol}, InsecureSkipVerify: true})
	if err != nil {
		s.log.Debug("refused a WebSocket handshake", "route", c.Request().URL.Path, "error", err)
		return nil
	}
	// Closing fails only when the connection has already gone.
	stop := context.AfterFunc(s.closing, func() { _ = conn.Close(websocket.StatusGoingAway, "the server is shutting down") })
	defer stop()
	err = serve(c.Request().Context(), conn)
	s.log.Debug("a WebSocket ended", "route", c.Request().URL.Path, "reason", err)
	_ = conn.CloseNow()
	return nil
}
