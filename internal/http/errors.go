package http

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/labstack/echo/v4"
)

const internalError = "internal error; the server's log has the cause"

// statusClientGone is never seen by a client. It keeps abandoned requests apart in logs and metrics.
const statusClientGone = 499

// refuse returns the error that answers {"error": message}. Any other error that a
// handler returns is logged, and its text stays out of the reply.
func refuse(status int, message string) error {
	return echo.NewHTTPError(status, message)
}

func (s *Server) writeError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	status, message := s.classify(err, c)
	if status == http.StatusServiceUnavailable {
		c.Response().Header().Set(echo.HeaderRetryAfter, "1")
	}
	if err := c.JSON(status, map[string]string{"error": message}); err != nil {
		s.log.Debug("could not send an error", "route", c.Path(), "error", err)
	}
}

func (s *Server) classify(err error, c echo.Context) (status int, message string) {
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		return refusal.Code, fmt.Sprint(refusal.Message)
	}
	switch {
	case errors.Is(c.Request().Context().Err(), context.Canceled):
		return statusClientGone, "the request was cancelled"
	case databaseUnavailable(err):
		s.log.Warn("the database is unavailable", "route", c.Path(), "error", err)
		return http.StatusServiceUnavailable, "the database is unavailable; try again"
	default:
		s.log.Error("request failed", "route", c.Path(), "error", err)
		return http.StatusInternalServerError, internalError
	}
}

// databaseUnavailable recognises the failures that a later attempt may not meet.
func databaseUnavailable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Lost connections, exhausted resources, shutdowns, a lock time-out, and a primary turned standby.
		for _, code := range []string{"08", "53", "57", "55P03", "25006"} {
			if strings.HasPrefix(answer.Code, code) {
				return true
			}
		}
		return false
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, pgconn.ErrConnClosed)
}
