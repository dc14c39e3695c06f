// Package http is the server's routes, with their authentication and limits.
// routes.go lists them all.
package http

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/graph/serve"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/metrics"
)

// Parts are what the routes answer from.
type Parts struct {
	DB       dbgen.DBTX
	Intake   Intake
	Engine   *jobs.Engine
	Catalog  *catalog.Catalog
	Graph    *serve.Service
	Hub      *feed.Hub
	Exporter *feed.Exporter
	Outbound *outbound.Sender
	Metrics  *metrics.Metrics
	// Instance is this server's id among the running ones.
	Instance string
}

// Server routes requests.
type Server struct {
	parts Parts
	cfg   *config.Config
	log   *slog.Logger

	// public answers on `listen`, and admin on `admin_listen`. Without that they are the same router.
	public *echo.Echo
	admin  *echo.Echo

	webhookBodies *webhookBodies
	sockets       atomic.Int64

	readiness    []Readiness
	shuttingDown atomic.Bool
	// closing ends when draining begins. A handler that never ends by itself must watch it.
	closing    context.Context
	beginClose context.CancelFunc
}

// New returns a server with every route of the table.
func New(cfg *config.Config, log *slog.Logger, parts Parts) *Server {
	s := &Server{cfg: cfg, log: log, parts: parts, webhookBodies: newWebhookBodies(int64(cfg.Limits.WebhookBody))}
	s.closing, s.beginClose = context.WithCancel(context.Background())
	s.public = s.newRouter()
	s.admin = s.public
	if cfg.AdminListen != "" {
		s.admin = s.newRouter()
	}
	for _, route := range s.routes() {
		s.Add(route)
	}
	return s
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
	router.Use(s.measure)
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
