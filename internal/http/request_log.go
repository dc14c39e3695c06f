package http

import (
	"time"

	"github.com/labstack/echo/v4"
)

// logRequest leaves out the query string and the headers, where tokens and variables travel.
func (s *Server) logRequest(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		s.log.Info("request",
			"method", c.Request().Method,
			"path", c.Request().URL.Path,
			"status", c.Response().Status,
			"bytes", c.Response().Size,
			"duration", time.Since(start).Round(time.Microsecond),
		)
		return nil
	}
}
