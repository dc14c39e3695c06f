package http

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
)

// Intake verifies a webhook and returns once it is stored.
type Intake interface {
	Receive(ctx context.Context, name, handler string, delivery source.Delivery) error
}

// receiveWebhook needs no token, since each source checks its own signatures.
func (s *Server) receiveWebhook(c echo.Context) error {
	if !s.cfg.Remote.Webhooks.Listen {
		return refuse(http.StatusNotFound, "webhooks are off (remote.webhooks.listen)")
	}
	if configured, found := s.cfg.Sources.Find(c.Param("source")); !found || !configured.Base().Enabled {
		return s.answerWebhook(c, jobs.ErrNoHandler)
	}
	// net/http inspects the original request's body to decide whether to drain it. So the counting wrapper goes on a copy of the request.
	request := c.Request().WithContext(c.Request().Context())
	counted := s.webhookBodies.track(c.Response().Writer, request.Body)
	defer counted.release()
	request.Body = counted
	c.SetRequest(request)
	body, err := readBody(c, s.cfg.Limits.WebhookBody, "limits.webhook_body")
	if err := counted.arrived(); err != nil {
		c.Response().Header().Set(echo.HeaderConnection, "close")
		return refuse(http.StatusServiceUnavailable, err.Error())
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(request.Context(), s.cfg.Limits.QueryTimeout)
	defer cancel()
	delivery := source.Delivery{Method: request.Method, URI: request.RequestURI, Header: request.Header, Body: body}
	return s.answerWebhook(c, s.parts.Intake.Receive(ctx, c.Param("source"), c.Param("handler"), delivery))
}

func (s *Server) answerWebhook(c echo.Context, err error) error {
	switch {
	case err == nil:
		return c.JSON(http.StatusAccepted, map[string]bool{"queued": true})
	case errors.Is(err, jobs.ErrNoHandler):
		return refuse(http.StatusNotFound, jobs.ErrNoHandler.Error())
	case errors.Is(err, jobs.ErrSignature):
		// The operator learns which check failed; the sender does not.
		s.log.Warn("webhook refused", "source", c.Param("source"), "error", err)
		return refuse(http.StatusUnauthorized, jobs.ErrSignature.Error())
	case errors.Is(err, jobs.ErrSuperseded):
		return refuse(http.StatusConflict, jobs.ErrSuperseded.Error())
	case errors.Is(err, source.ErrBadDelivery):
		return refuse(http.StatusBadRequest, err.Error())
	default:
		return err
	}
}
