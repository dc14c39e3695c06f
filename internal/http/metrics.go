package http

import (
	"cmp"
	"time"

	"github.com/labstack/echo/v4"
)

func (s *Server) measure(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		// A WebSocket's lifetime is no response time.
		if !c.IsWebSocket() {
			s.parts.Metrics.Answered(cmp.Or(c.Path(), "unknown"), c.Response().Status, time.Since(start))
		}
		return nil
	}
}
