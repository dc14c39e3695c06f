package http

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/jobs"
)

// Status is the reply of GET /admin/status.
type Status struct {
	Sources []jobs.SourceStatus `json:"sources"`
	Remote  follow.Status       `json:"remote,omitzero"`
}

func (s *Server) status(c echo.Context) error {
	sources, err := jobs.Status(c.Request().Context(), s.parts.DB)
	if err != nil {
		return err
	}
	remote, err := follow.ReadStatus(c.Request().Context(), s.parts.DB)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, Status{Sources: sources, Remote: remote})
}

func (s *Server) requestSync(c echo.Context) error {
	full := c.QueryParams().Has("full")
	if full {
		var err error
		if full, err = strconv.ParseBool(cmp.Or(c.QueryParam("full"), "true")); err != nil {
			return refuse(http.StatusBadRequest, "full must be true or false")
		}
	}
	job, err := jobs.RequestSync(c.Request().Context(), s.parts.DB, c.Param("source"), full)
	return answerQueued(c, job, err)
}

func (s *Server) requestRefresh(c echo.Context) error {
	name, entity := c.Param("source"), c.QueryParam("id")
	if err := s.parts.Engine.CheckEntity(name, entity); err != nil {
		return answerQueued(c, 0, err)
	}
	job, err := jobs.RequestRefresh(c.Request().Context(), s.parts.DB, name, entity)
	return answerQueued(c, job, err)
}

func answerQueued(c echo.Context, job int64, err error) error {
	switch {
	case err == nil:
		return c.JSON(http.StatusAccepted, map[string]any{"queued": true, "jobId": job})
	case errors.Is(err, jobs.ErrUnknownSource):
		return refuse(http.StatusNotFound, err.Error())
	case errors.Is(err, jobs.ErrCannotSync):
		return refuse(http.StatusConflict, err.Error())
	case errors.Is(err, jobs.ErrBadEntity):
		return refuse(http.StatusBadRequest, "id: "+err.Error())
	default:
		return err
	}
}
