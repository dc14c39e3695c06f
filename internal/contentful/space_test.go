package contentful

import (
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	sim "github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

const webhookSecret = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

var (
	english = sim.Locale{Code: "en-US"}
	german  = sim.Locale{Code: "de-DE", Fallback: "en-US"}
)

func storyType(extra ...sim.Field) sim.ContentType {
	return sim.ContentType{ID: "story", Fields: append([]sim.Field{
		{ID: "title", Type: "Symbol", Localized: true},
		{ID: "sku", Type: "Symbol"},
	}, extra...)}
}

// newSpace returns a space in English and German with the type "story", and a source that reads it.
func newSpace(t *testing.T) (*sim.Space, *Source) {
	t.Helper()
	space := sim.New(english, german)
	space.SetContentType(storyType())
	server := httptest.NewServer(space)
	t.Cleanup(server.Close)
	return space, sourceAt(server.URL)
}

func sourceAt(url string) *Source {
	cfg := config.DefaultContentful("cms")
	cfg.SpaceID, cfg.AccessToken, cfg.APIURL = sim.SpaceID, sim.AccessToken, url
	cfg.WebhookSecret = config.Secrets{"the-previous-secret", webhookSecret}
	src := New(cfg)
	src.client.firstRetry = time.Millisecond
	return src
}

func mirror(t *testing.T, src *Source) *sourcetest.Mirror {
	t.Helper()
	m := sourcetest.Start(t, pgtest.New(t), src, nil)
	m.Await()
	return m
}

func titled(title string) sim.Fields { return sim.Fields{"title": {"en-US": title}} }

func delivery(t *testing.T, webhook sim.Webhook, secret string) source.Delivery {
	t.Helper()
	request, err := webhook.Request(t.Context(), "http://localhost/_webhooks/cms/sync", secret)
	require.NoError(t, err)
	return sourcetest.Delivery(t, request)
}

func TestConformance(t *testing.T) {
	t.Parallel()
	sourcetest.Run(t, func(t *testing.T) sourcetest.Subject {
		space, src := newSpace(t)
		// A loaded machine must not age the signatures that the suite replays.
		now := time.Now()
		src.now = func() time.Time { return now }
		unpublish := func(item int) { space.Unpublish(sim.Entry, strconv.Itoa(item)) }
		return sourcetest.Subject{
			Source:  src,
			Secrets: []string{sim.AccessToken, webhookSecret},
			Publish: func(item int, title string) { space.PublishEntry(strconv.Itoa(item), "story", titled(title)) },
			Hide:    unpublish,
			Delete:  unpublish,
			SetDown: space.SetDown,
			Ref:     strconv.Itoa,
			Webhook: func(item int) source.Delivery {
				return delivery(t, sim.Webhook{Kind: sim.Entry, ID: strconv.Itoa(item), Action: "publish", SentAt: now}, webhookSecret)
			},
		}
	})
}
