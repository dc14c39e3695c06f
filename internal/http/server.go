// Package http is the server's routes, with their authentication and limits.
// Each group of routes has a file and a Mount method.
package http

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/udl-go/udl/internal/config"
)

// Server routes requests. Mount everything before Serve.
type Server struct {
	cfg *config.Config
	log *slog.Logger

	// public answers on `listen`, and admin on `admin_listen`. Without that they are the same router.
	public *echo.Echo
	admin  *echo.Echo

	readiness    []Readiness
	shuttingDown atomic.Bool
	// closing ends when draining begins. A handler that never ends by itself must watch it.
	closing    context.Context
	beginClose context.CancelFunc
}

// New returns a server with /health and /ready.
func New(cfg *config.Config, log *slog.Logger) *Server {
	s := &Server{cfg: cfg, log: log}
	s.closing, s.beginClose = context.WithCancel(context.Background())
	s.public = s.newRouter()
	s.admin = s.public
	s.mountProbes(s.public)
	if cfg.AdminListen != "" {
		s.admin = s.newRouter()
		s.mountProbes(s.admin)
	}
	return s
}

// Use adds middleware to every route, such as one that measures requests.
func (s *Server) Use(middleware echo.MiddlewareFunc) {
	s.public.Use(middleware)
	if s.admin != s.public {
		s.admin.Use(middleware)
	}
}

// MountRead serves a handler on `listen`, behind the read token.
func (s *Server) MountRead(path string, handler http.Handler, methods ...string) {
	s.public.Match(methods, path, echo.WrapHandler(handler), s.requireRead)
}

// MountOpen serves a handler on `listen` with no token: it holds no data, or checks a token itself.
func (s *Server) MountOpen(path string, handler http.Handler, methods ...string) {
	s.public.Match(methods, path, echo.WrapHandler(handler))
}

// MountAdmin serves a handler on the admin address, behind the admin token.
func (s *Server) MountAdmin(path string, handler http.Handler, methods ...string) {
	s.admin.Match(methods, path, echo.WrapHandler(handler), s.requireAdmin)
}

func (s *Server) newRouter() *echo.Echo {
	router := echo.New()
	router.HTTPErrorHandler = s.writeError
	if s.cfg.Log.Requests {
		router.Use(s.logRequest)
	}
	router.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc: func(c echo.Context, err error, stack []byte) error {
			s.log.Error("request panicked", "route", c.Path(), "error", err, "stack", string(stack))
			return refuse(http.StatusInternalServerError, internalError)
		},
	}))
	router.Use(noSniff)
	if len(s.cfg.CORSOrigins) > 0 {
		router.Use(s.cors())
	}
	return router
}

// noSniff keeps browsers from reading a shop's text, echoed in JSON, as a page.
func noSniff(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
		return next(c)
	}
}

// cors never allows credentials, so another site cannot act with an administrator's cookie.
func (s *Server) cors() echo.MiddlewareFunc {
	const preflightSeconds = 7200
	settings := middleware.CORSConfig{
		AllowOriginFunc: func(origin string) (bool, error) { return s.allowsOrigin(origin), nil },
		AllowMethods:    []string{http.MethodGet, http.MethodPost},
		ExposeHeaders:   []string{"ETag", "X-UDL-Version"},
		MaxAge:          preflightSeconds,
	}
	return middleware.CORSWithConfig(settings)
}

func (s *Server) allowsOrigin(origin string) bool {
	return slices.Contains(s.cfg.CORSOrigins, origin) || slices.Contains(s.cfg.CORSOrigins, "*")
}
