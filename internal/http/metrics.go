package http

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/metrics"
)

// MountMetrics serves /metrics and measures every request.
func (s *Server) MountMetrics(m *metrics.Metrics) {
	s.MountAdmin("/metrics", m.Handler(), http.MethodGet)
	s.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			start := time.Now()
			if err := next(c); err != nil {
				c.Error(err)
			}
			// A WebSocket's lifetime is no response time.
			if !c.IsWebSocket() {
				m.Answered(cmp.Or(c.Path(), "unknown"), c.Response().Status, time.Since(start))
			}
			return nil
		}
	})
}
