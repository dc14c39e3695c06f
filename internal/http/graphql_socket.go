package http

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/graph/serve"
)

// graphQLByGet checks the token itself, because a browser's WebSocket sends it in its first message.
func (s *Server) graphQLByGet(c echo.Context) error {
	if !isUpgrade(c.Request()) {
		return s.requireRead(echo.WrapHandler(s.parts.Graph))(c)
	}
	if err := s.checkUpgrade(c.Request()); err != nil {
		return err
	}
	if c.Request().Header.Get(serve.HeaderPin) != "" {
		return refuse(http.StatusBadRequest, "a WebSocket reads the current version; send X-UDL-Pin with GET or POST")
	}
	byHeader := s.MayRead(socketToken(c.Request()))
	return s.serveSocket(c, serve.SocketProtocol, func(ctx context.Context, conn *websocket.Conn) error {
		return s.parts.Graph.ServeSocket(ctx, conn, s.parts.Hub, func(token string) bool { return byHeader || s.MayRead(token) })
	})
}
