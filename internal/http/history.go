package http

import (
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/history"
)

const shownChanges = 1000

func (s *Server) history(c echo.Context) error {
	search := history.Search{HandleOrSKU: c.QueryParam("product"), Source: c.QueryParam("source"), Scope: c.QueryParam("scope"), Limit: shownChanges}
	if search.HandleOrSKU == "" {
		return refuse(http.StatusBadRequest, "give product, a handle or a SKU")
	}
	if since := c.QueryParam("since"); since != "" {
		age, err := config.ParseDuration(since)
		if err != nil {
			return refuse(http.StatusBadRequest, "since "+err.Error())
		}
		search.Since = time.Now().Add(-age.Abs())
	}
	found, err := history.Read(c.Request().Context(), s.parts.DB, search)
	if errors.Is(err, history.ErrUnknown) {
		return refuse(http.StatusNotFound, err.Error())
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, found)
}
