package contentful

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/source"
)

func TestARateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	space, src := newSpace(t)
	space.RateLimit(1)
	_, err := src.client.startSync(t.Context(), 1)
	require.NoError(t, err)
	require.Equal(t, 2, space.Requests())
}

func TestALongRateLimitIsLeftToTheJob(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Contentful-RateLimit-Reset", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer server.Close()
	_, err := sourceAt(server.URL).client.startSync(t.Context(), 1)
	require.ErrorContains(t, err, "Contentful answered 429")
}

func TestAnIncompleteReplyIsNotAbsence(t *testing.T) {
	t.Parallel()
	for _, body := range []string{`{}`, `null`, `<html>`, `{"items":[]}`, `{"total":1,"items":[]}`, `{"nextSyncUrl":"/?sync_token=a"}`, `{"items":[`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
		src := sourceAt(server.URL)
		_, err := src.client.startSync(t.Context(), 1)
		require.Error(t, err, body)
		_, err = src.readByID(t.Context(), []source.Key{{Kind: kindEntry, ID: "mug"}})
		require.Error(t, err, body)
		server.Close()
	}
}

func TestErrorsHoldNoSyncToken(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	_, err := sourceAt(server.URL).client.continueSync(t.Context(), "private")
	require.Error(t, err)
	require.NotContains(t, err.Error(), "private")
}

func TestCheckNamesTheCause(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*config.Contentful){
		"access_token must be":        func(c *config.Contentful) { c.AccessToken = "wrong" },
		"check space_id, environment": func(c *config.Contentful) { c.Environment = "staging" },
		"webhook_secret is not set":   func(c *config.Contentful) { c.WebhookSecret = nil },
		"the space has only: story":   func(c *config.Contentful) { c.Link = map[string]config.Link{"Story": {Field: "sku"}} },
		`the field "SKU"`:             func(c *config.Contentful) { c.Link = map[string]config.Link{"story": {Field: "SKU"}} },
	} {
		_, src := newSpace(t)
		change(&src.config)
		findings := New(src.config).Check(t.Context())
		require.ErrorContains(t, findings[len(findings)-1].Err, want)
	}
}

func TestParseKey(t *testing.T) {
	t.Parallel()
	src := New(config.DefaultContentful("cms"))
	for text, want := range map[string]string{"mug": "Entry:mug", "Entry:a.b-c_1": "Entry:a.b-c_1", "Asset:mug": "Asset:mug"} {
		key, err := src.ParseKey(text)
		require.NoError(t, err)
		require.Equal(t, want, key.String())
	}
	for _, text := range []string{"a,b", "Entry:", "Product:1"} {
		_, err := src.ParseKey(text)
		require.ErrorContains(t, err, "use Entry:<id> or Asset:<id>")
	}
}

func TestCheckNamesAnOverrideThatTheContentTypeCannotGive(t *testing.T) {
	t.Parallel()
	_, src := newSpace(t)
	src.config.Link = map[string]config.Link{"story": {Field: "sku", To: "sku", Override: map[string]string{"name": "Title", "images": "title"}}}
	var problems []string
	for _, finding := range src.Check(t.Context()) {
		if finding.Err != nil {
			problems = append(problems, finding.Err.Error())
		}
	}
	require.Equal(t, []string{
		`override takes images from the field "title" of content type story, which is a Symbol; it must be one of: link to Asset, list of link to Asset`,
		`override takes name from the field "Title", which content type story does not deliver`,
	}, problems)
}
