package http

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// readyTimeout is below the patience of most load balancers.
const readyTimeout = 3 * time.Second

// Readiness reports which of the things that it names are ready. An error means that the database did not answer.
type Readiness func(ctx context.Context) (map[string]bool, error)

// AddReadiness makes /ready wait for check too.
func (s *Server) AddReadiness(check Readiness) { s.readiness = append(s.readiness, check) }

func health(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.JSON(http.StatusOK, map[string]any{"status": "ok", "timestamp": time.Now().UTC()})
}

func (s *Server) ready(c echo.Context) error {
	status, checks := s.checkReadiness(c.Request().Context())
	code := http.StatusServiceUnavailable
	if status == "ready" {
		code = http.StatusOK
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.JSON(code, map[string]any{"status": status, "checks": checks})
}

func (s *Server) checkReadiness(ctx context.Context) (status string, checks map[string]bool) {
	if s.shuttingDown.Load() {
		return "shutting_down", map[string]bool{}
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	status, checks = "ready", map[string]bool{"database": true}
	for _, check := range s.readiness {
		results, err := check(ctx)
		if err != nil {
			s.log.Warn("not ready", "error", err)
			return "unavailable", map[string]bool{"database": false}
		}
		for name, ready := range results {
			checks[name] = ready
			if !ready {
				status = "initializing"
			}
		}
	}
	return status, checks
}
