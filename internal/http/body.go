package http

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/httpio"
)

// readBody returns the whole body, or a 413 that names the setting.
func readBody(c echo.Context, limit config.Size, setting string) ([]byte, error) {
	body, err := httpio.ReadBody(c.Response().Writer, c.Request(), int64(limit))
	if errors.Is(err, httpio.ErrTooLarge) {
		return nil, tooLarge(limit, setting)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, err.Error())
	}
	return body, nil
}

func tooLarge(limit config.Size, setting string) error {
	return refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %s (%s)", limit, setting))
}
