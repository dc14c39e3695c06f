package http

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/feed/outbound"
)

const shownDeliveries = 50

func (s *Server) outboundStatus(c echo.Context) error {
	targets, err := s.parts.Outbound.Status(c.Request().Context())
	if err != nil {
		return err
	}
	deliveries, err := s.parts.Outbound.Deliveries(c.Request().Context(), shownDeliveries)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"targets": targets, "deliveries": deliveries})
}

func (s *Server) outboundTargets(c echo.Context) error {
	targets, err := s.parts.Outbound.Status(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"targets": targets})
}

func (s *Server) delivery(c echo.Context) error { return answerDelivery(c, s.parts.Outbound.Delivery) }

func (s *Server) replay(c echo.Context) error { return answerDelivery(c, s.parts.Outbound.Replay) }

func answerDelivery(c echo.Context, byID func(context.Context, int64) (outbound.Delivery, error)) error {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil {
		return refuse(http.StatusBadRequest, "a delivery's id is a number from GET /admin/outbound")
	}
	delivery, err := byID(c.Request().Context(), id)
	switch {
	case errors.Is(err, outbound.ErrNoDelivery):
		return refuse(http.StatusNotFound, err.Error())
	case errors.Is(err, feed.ErrWithheld):
		return refuse(http.StatusServiceUnavailable, feed.ErrWithheld.Error())
	case err != nil:
		return err
	default:
		return c.JSON(http.StatusOK, delivery)
	}
}
