package contentful

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	sim "github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/source"
)

func TestSignatureCoversTheWholeRequest(t *testing.T) {
	t.Parallel()
	src := sourceAt("")
	now := time.Now()
	src.now = func() time.Time { return now }
	signed := func(secret string, age time.Duration) source.Delivery {
		return delivery(t, sim.Webhook{Kind: sim.Entry, ID: "mug", Action: "publish", SentAt: now.Add(-age)}, secret)
	}
	require.NoError(t, src.verify(signed(webhookSecret, 29*time.Second)))
	require.NoError(t, src.verify(signed("the-previous-secret", 0)))
	require.ErrorContains(t, src.verify(signed("another", 0)), "does not match")
	require.ErrorContains(t, src.verify(signed(webhookSecret, time.Minute)), "clock")
	require.ErrorContains(t, src.verify(signed(webhookSecret, -time.Minute)), "clock")

	for part, alter := range map[string]func(*source.Delivery){
		"method":         func(d *source.Delivery) { d.Method = http.MethodPut },
		"path":           func(d *source.Delivery) { d.URI = "/_webhooks/other/sync" },
		"query":          func(d *source.Delivery) { d.URI += "?a=b" },
		"topic":          func(d *source.Delivery) { d.Header.Set("X-Contentful-Topic", "ContentManagement.Entry.delete") },
		"signed headers": func(d *source.Delivery) { d.Header.Set(signedHeadersHeader, "content-type") },
		"body":           func(d *source.Delivery) { d.Body = nil },
	} {
		altered := signed(webhookSecret, 0)
		alter(&altered)
		require.Error(t, src.verify(altered), part)
	}

	src.config.WebhookSecret = nil
	require.ErrorContains(t, src.verify(signed("", 0)), "webhook_secret is not set")
}

func TestAQueryIsEscapedTwice(t *testing.T) {
	t.Parallel()
	head := canonicalHead(source.Delivery{Method: http.MethodPost, URI: "/hook?a=b&c", Header: http.Header{"B": {" 2 "}, "A": {"1"}}}, []string{"b", "a"})
	require.Equal(t, "POST\n/hook?a%253Db%2526c\na:1;b:2\n", head)
}

func TestEditsOfDraftsWakeNothing(t *testing.T) {
	t.Parallel()
	for action, marks := range map[string]int{"create": 0, "save": 0, "auto_save": 0, "publish": 1, "unpublish": 1, "archive": 1, "delete": 1} {
		changes, err := receive(t.Context(), nil, delivery(t, sim.Webhook{Kind: sim.Asset, ID: "mug", Action: action}, webhookSecret))
		require.NoError(t, err)
		require.Len(t, changes.Marks, marks, action)
		require.Empty(t, changes.Entities)
	}
}
