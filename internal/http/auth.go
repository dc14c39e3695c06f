package http

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/httpio"
)

// MayRead reports whether a token, which may be empty, is enough to read the catalogue.
func (s *Server) MayRead(token string) bool {
	return s.cfg.ReadToken == "" || s.cfg.ReadToken.Matches(token) || s.cfg.AdminToken.Matches(token)
}

func (s *Server) requireRead(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.checkHost(c.Request()); err != nil {
			return err
		}
		if !s.MayRead(httpio.Token(c.Request().Header)) {
			return unauthorized(c, "the read token")
		}
		return next(c)
	}
}

func (s *Server) requireAdmin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if s.cfg.AdminToken == "" {
			return refuse(http.StatusNotFound, "this route is off until admin_token is set")
		}
		if !s.cfg.AdminToken.Matches(httpio.Token(c.Request().Header)) {
			return unauthorized(c, "the admin token")
		}
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		return next(c)
	}
}

// unauthorized is the 401 for a route that needs the named token.
func unauthorized(c echo.Context, needed string) error {
	c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	return refuse(http.StatusUnauthorized, "send "+needed+" in the header Authorization: Bearer")
}
