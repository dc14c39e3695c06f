package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// ErrExpired means that an export's file is no longer there.
var ErrExpired = errors.New("the export's address has expired")

// Download opens an export's file. The address is signed and on another host,
// so no token goes with the request and the address stays out of errors.
func (c *Client) Download(ctx context.Context, address string) (io.ReadCloser, error) {
	ctx, cancel := context.WithCancel(ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		cancel()
		return nil, errors.New("the export's address is not a URL")
	}
	request.Header.Set("User-Agent", userAgent)
	watchdog := time.AfterFunc(requestTimeout, cancel)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // The download closes it.
	watchdog.Stop()
	if err != nil {
		cancel()
		return nil, &networkError{withoutURL(err)}
	}
	file := &download{body: response.Body, watchdog: watchdog, cancel: cancel}
	switch response.StatusCode {
	case http.StatusOK:
		return file, nil
	case http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return nil, errors.Join(ErrExpired, file.Close())
	default:
		return nil, errors.Join(fmt.Errorf("the export's host answered %d", response.StatusCode), file.Close())
	}
}

// download gives up on a read that stalls, while the whole may take as long as it needs.
type download struct {
	body     io.ReadCloser
	watchdog *time.Timer
	cancel   context.CancelFunc
}

func (d *download) Read(buffer []byte) (int, error) {
	d.watchdog.Reset(requestTimeout)
	defer d.watchdog.Stop()
	return d.body.Read(buffer)
}

func (d *download) Close() error {
	defer d.cancel()
	return d.body.Close()
}
