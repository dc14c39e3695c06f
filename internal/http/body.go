package http

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/config"
)

// bodyTimeout keeps a client that stalls in mid-body from holding its memory for ever.
const bodyTimeout = time.Minute

// readBody returns the whole body, or a 413 that names the setting.
func readBody(c echo.Context, limit config.Size, setting string) ([]byte, error) {
	request := c.Request()
	if request.ContentLength > int64(limit) {
		return nil, tooLarge(limit, setting)
	}
	connection := http.NewResponseController(c.Response())
	// A recorder in a test has no deadlines, and a dead connection fails the read anyway.
	_ = connection.SetReadDeadline(time.Now().Add(bodyTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, int64(limit)))
	if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
		return nil, tooLarge(limit, setting)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the body ended early or arrived too slowly")
	}
	_ = connection.SetReadDeadline(time.Time{})
	return body, nil
}

func tooLarge(limit config.Size, setting string) error {
	return refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %s (%s)", limit, setting))
}
