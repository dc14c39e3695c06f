package http

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/httpio"
)

const (
	// stallTimeout drops a client that has stopped reading.
	stallTimeout = 2 * time.Minute
	// downloadTimeout drops one that only trickles.
	downloadTimeout = 2 * time.Hour
)

func (s *Server) export(c echo.Context) error {
	request, err := parseSyncRequest(c.Request().URL.RawQuery)
	if err != nil {
		return refuse(http.StatusBadRequest, err.Error())
	}
	ctx, header := c.Request().Context(), c.Response().Header()
	header.Set(echo.HeaderCacheControl, "no-store")
	compressed := httpio.AcceptsGzip(c.Request())

	err = s.parts.Exporter.Export(ctx, request, compressed, func(document io.Reader, entries int64) error {
		header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
		header.Set(feed.EntriesHeader, strconv.FormatInt(entries, 10))
		header.Add(echo.HeaderVary, echo.HeaderAcceptEncoding)
		if compressed {
			header.Set(echo.HeaderContentEncoding, "gzip")
		}
		c.Response().WriteHeader(http.StatusOK)
		_, err := io.Copy(download{c.Response(), time.Now().Add(downloadTimeout)}, document)
		return err
	})
	switch {
	case err != nil && c.Response().Committed:
		if ctx.Err() == nil {
			s.log.Warn("a /_sync download broke off", "error", err)
		}
		// Cutting the connection is the only way left to say that the document is not whole.
		panic(http.ErrAbortHandler)
	case errors.Is(err, feed.ErrResync):
		return c.JSON(http.StatusGone, map[string]any{"error": err.Error(), "resync": true})
	case errors.Is(err, feed.ErrWithheld):
		header.Set(echo.HeaderRetryAfter, "5")
		return c.JSON(http.StatusServiceUnavailable, map[string]any{"error": err.Error(), "code": feed.WithheldCode})
	case errors.Is(err, feed.ErrBusy):
		return refuse(http.StatusServiceUnavailable, err.Error())
	default:
		return err
	}
}

func parseSyncRequest(rawQuery string) (request feed.Request, err error) {
	// A malformed query is refused. If a badly escaped cursor were just dropped, the client would
	// get a full load, which has no deletions, and take it for a catch-up.
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return request, errors.New("the query string is not percent-encoded correctly")
	}
	if request.Types, err = feed.ParseTypes(query["types"]); err != nil {
		return request, err
	}
	if limit := query.Get("limit"); limit != "" {
		if request.Limit, err = strconv.Atoi(limit); err != nil || request.Limit < 1 {
			return request, errors.New("limit must be a whole number above zero")
		}
	}
	// The cursor wins, so a client may page by adding it to its first request.
	if text := query.Get("cursor"); text != "" {
		cursor, err := feed.ParseCursor(text)
		request.Cursor = &cursor
		return request, err
	}
	if text := query.Get("since"); text != "" {
		request.Since, err = feed.ParseSince(text)
	}
	return request, err
}

// download is a response that gives up on a client that stalls or takes too long.
type download struct {
	response http.ResponseWriter
	deadline time.Time
}

func (d download) Write(data []byte) (int, error) {
	patience := min(stallTimeout, time.Until(d.deadline))
	if err := http.NewResponseController(d.response).SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	return d.response.Write(data)
}
