package http

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/feed/follow"
	"github.com/udl-go/udl/internal/instances"
	"github.com/udl-go/udl/internal/jobs"
)

// Status is the reply of GET /admin/status.
type Status struct {
	Sources []jobs.SourceStatus `json:"sources"`
	Remote  follow.Status       `json:"remote,omitzero"`
	// Instances lists the running servers, the newest first, and Instance is the id of the one that answered.
	Instances []instances.Instance `json:"instances"`
	Instance  string               `json:"instance,omitempty"`
}

// ReadStatus needs only the database, so it works with or without a running server.
func ReadStatus(ctx context.Context, db dbgen.DBTX) (status Status, err error) {
	if status.Sources, err = jobs.Status(ctx, db); err != nil {
		return status, err
	}
	if status.Remote, err = follow.ReadStatus(ctx, db); err != nil {
		return status, err
	}
	status.Instances, err = instances.Running(ctx, db)
	return status, err
}

func (s *Server) status(c echo.Context) error {
	status, err := ReadStatus(c.Request().Context(), s.parts.DB)
	if err != nil {
		return err
	}
	status.Instance = s.parts.Instance
	return c.JSON(http.StatusOK, status)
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

func (s *Server) syncJob(c echo.Context) error {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil {
		return refuse(http.StatusBadRequest, "a sync's id is the jobId that queueing it gave")
	}
	job, err := dbgen.New(s.parts.DB).SyncJob(c.Request().Context(), id)
	if errors.Is(err, pgx.ErrNoRows) {
		return refuse(http.StatusNotFound, "there is no such sync")
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]string{"state": job.State, "error": job.Error})
}

func (s *Server) timings(c echo.Context) error {
	span, err := config.ParseDuration(cmp.Or(c.QueryParam("since"), "1h"))
	if err != nil || span < time.Minute {
		return refuse(http.StatusBadRequest, "since must be a minute or more, such as 1h or 7d")
	}
	timings, err := jobs.ReadTimings(c.Request().Context(), s.parts.DB, span)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, timings)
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
