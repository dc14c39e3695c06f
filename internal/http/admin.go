package http

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/follow"
	"github.com/udl-go/udl/internal/jobs"
)

// MountSyncAdmin serves the routes that mirror udl_resync, udl_refresh and `udl status`.
func (s *Server) MountSyncAdmin(db dbgen.DBTX, engine *jobs.Engine) {
	routes := syncAdmin{db: db, engine: engine}
	s.admin.GET("/admin/status", routes.status, s.requireAdmin)
	s.admin.POST("/admin/sources/:source/sync", routes.sync, s.requireAdmin)
	s.admin.POST("/admin/sources/:source/refresh", routes.refresh, s.requireAdmin)
}

// Status is the reply of GET /admin/status.
type Status struct {
	Sources []jobs.SourceStatus `json:"sources"`
	Remote  follow.Status       `json:"remote,omitzero"`
}

type syncAdmin struct {
	db     dbgen.DBTX
	engine *jobs.Engine
}

func (a syncAdmin) status(c echo.Context) error {
	sources, err := jobs.Status(c.Request().Context(), a.db)
	if err != nil {
		return err
	}
	remote, err := follow.ReadStatus(c.Request().Context(), a.db)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, Status{Sources: sources, Remote: remote})
}

func (a syncAdmin) sync(c echo.Context) error {
	full := c.QueryParams().Has("full")
	if full {
		var err error
		if full, err = strconv.ParseBool(cmp.Or(c.QueryParam("full"), "true")); err != nil {
			return refuse(http.StatusBadRequest, "full must be true or false")
		}
	}
	job, err := jobs.RequestSync(c.Request().Context(), a.db, c.Param("source"), full)
	return answerQueued(c, job, err)
}

func (a syncAdmin) refresh(c echo.Context) error {
	name, entity := c.Param("source"), c.QueryParam("id")
	if err := a.engine.CheckEntity(name, entity); err != nil {
		return answerQueued(c, 0, err)
	}
	job, err := jobs.RequestRefresh(c.Request().Context(), a.db, name, entity)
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
