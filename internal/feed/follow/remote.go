package follow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/model"
)

// stallTimeout ends a download over a connection that has died silently, as when a laptop slept.
const stallTimeout = 2 * time.Minute

var errStalled = fmt.Errorf("the remote sent nothing for %s", stallTimeout)

// remote is the server being followed.
type remote struct {
	url    string
	header http.Header
	client *http.Client
}

func newRemote(settings config.Remote) *remote {
	header := http.Header{"User-Agent": {"UDL"}}
	if settings.Token != "" {
		header.Set("Authorization", "Bearer "+settings.Token.Reveal())
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSHandshakeTimeout: 15 * time.Second, IdleConnTimeout: 30 * time.Second}
	return &remote{url: settings.URL, header: header, client: &http.Client{Transport: transport}}
}

// fetch calls read with a /_sync document as it arrives.
func (r *remote) fetch(ctx context.Context, query url.Values, read func(*document) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url+"/_sync?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header = r.header.Clone()
	response, err := r.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach the remote: %w", failure.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusal(response)
	}
	// The count only feeds a progress bar, which does without.
	total, _ := strconv.ParseInt(response.Header.Get(feed.EntriesHeader), 10, 64)
	return read(&document{decoder: json.NewDecoder(watched{response.Body, watchdog}), total: total})
}

func refusal(response *http.Response) error {
	var body struct{ Error string }
	// A proxy's error page leaves only the status.
	_ = json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&body)
	switch response.StatusCode {
	case http.StatusGone:
		return feed.ErrResync
	case http.StatusUnauthorized:
		return errors.New("the remote answered 401: set remote.token to its read_token")
	case http.StatusNotFound:
		return errors.New("the remote has no /_sync: check that remote.url is the address of a UDL server")
	default:
		return fmt.Errorf("the remote answered %d %q", response.StatusCode, body.Error)
	}
}

// profiles returns the remote's sources, without downloading their data.
func (r *remote) profiles(ctx context.Context) (profiles []model.Profile, err error) {
	err = r.fetch(ctx, url.Values{"types": {model.ProfileType}}, func(d *document) error {
		for {
			entry, err := d.next()
			if errors.Is(err, errEnd) {
				return nil
			} else if err != nil {
				return err
			}
			var profile model.Profile
			if err := json.Unmarshal(entry.node, &profile); err != nil {
				return fmt.Errorf("decode a source profile of the remote: %w", err)
			}
			profiles = append(profiles, profile)
		}
	})
	return profiles, err
}

// watched puts off a watchdog with every read.
type watched struct {
	body     io.Reader
	watchdog *time.Timer
}

func (w watched) Read(into []byte) (int, error) {
	w.watchdog.Reset(stallTimeout)
	return w.body.Read(into)
}
