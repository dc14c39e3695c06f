package http

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/outbound"
)

const shownDeliveries = 50

// MountOutboundAdmin serves the state of the outbound webhooks, their delivery log and its replay.
func (s *Server) MountOutboundAdmin(sender *outbound.Sender) {
	routes := outboundAdmin{sender: sender}
	s.admin.GET("/admin/outbound", routes.status, s.requireAdmin)
	s.admin.POST("/admin/outbound/deliveries/:id/replay", routes.replay, s.requireAdmin)
}

type outboundAdmin struct{ sender *outbound.Sender }

func (a outboundAdmin) status(c echo.Context) error {
	targets, err := a.sender.Status(c.Request().Context())
	if err != nil {
		return err
	}
	deliveries, err := a.sender.Deliveries(c.Request().Context(), shownDeliveries)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"targets": targets, "deliveries": deliveries})
}

func (a outboundAdmin) replay(c echo.Context) error {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil {
		return refuse(http.StatusBadRequest, "a delivery's id is a number from GET /admin/outbound")
	}
	delivery, err := a.sender.Replay(c.Request().Context(), id)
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
