package http

import (
	"context"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/graph"
)

// MountSubscriptions takes the WebSocket upgrades at /graphql, ahead of that
// route's token check: a browser's token comes in its first message.
func (s *Server) MountSubscriptions(service *graph.Service, hub *feed.Hub) {
	s.public.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if c.Path() != "/graphql" || !isUpgrade(c.Request()) {
				return next(c)
			}
			if err := s.checkUpgrade(c.Request()); err != nil {
				return err
			}
			byHeader := s.MayRead(socketToken(c.Request()))
			s.serveSocket(c, graph.SocketProtocol, func(ctx context.Context, conn *websocket.Conn) error {
				return service.ServeSocket(ctx, conn, hub, func(token string) bool { return byHeader || s.MayRead(token) })
			})
			return nil
		}
	})
}
