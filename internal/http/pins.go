package http

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/pin"
)

func (s *Server) listPins(c echo.Context) error {
	pins, err := pin.List(c.Request().Context(), s.parts.DB)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"pins": pins})
}

// deletePin takes the rest of the path, since a build's name may hold a branch's slashes.
func (s *Server) deletePin(c echo.Context) error {
	name := strings.TrimPrefix(c.Request().URL.Path, "/admin/pins/")
	deleted, err := pin.Delete(c.Request().Context(), s.parts.DB, model.CleanText(name))
	if err != nil {
		return err
	}
	if !deleted {
		return refuse(http.StatusNotFound, "there is no such pin")
	}
	return c.JSON(http.StatusOK, map[string]bool{"deleted": true})
}
