// Package sourcetest is the conformance suite for sources that pull. It runs a
// source against its simulated upstream, on the real job engine and Postgres.
package sourcetest

import (
	"io"
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
)

// Subject is a source with the controls of its upstream. An item is a product,
// an entry or the like, and the suite numbers its items from 1.
type Subject struct {
	Source source.Puller
	// Secrets must appear in no node, status or log line.
	Secrets []string
	// Catalog is needed by a source that feeds the catalogue's import.
	Catalog func(pool *pgxpool.Pool) jobs.Catalog

	// Publish creates or edits an item and makes it public. The title must end up in a node.
	Publish func(item int, title string)
	// Hide turns a published item into a draft, and Delete removes it for good.
	Hide, Delete func(item int)
	// SetDown makes every upstream read fail, or ends that.
	SetDown func(down bool)
	// Ref is what an operator would pass to udl_refresh.
	Ref func(item int) string
	// Webhook returns a signed notice of the item's latest change, for the
	// handler "sync". It is nil for a source that only polls.
	Webhook func(item int) source.Delivery
}

// Run checks a source. newSubject is called for each check, and returns a new upstream.
func Run(t *testing.T, newSubject func(t *testing.T) Subject) {
	t.Helper()
	checks := map[string]func(*suite){
		"check tells a working upstream from a failing one": checkReports,
		"the first sync stores what is public":              firstSync,
		"syncing again writes nothing":                      noNoise,
		"a delta brings edits and new items":                deltaSync,
		"a full sync sweeps and restores":                   fullSync,
		"an outage deletes nothing":                         outage,
		"a refresh reads one item":                          refresh,
		"a full sync rolls nothing back":                    editsDuringFullSync,
		"random edits converge":                             randomEdits,
	}
	if newSubject(t).Webhook != nil {
		checks["webhooks bring changes and may repeat"] = webhooks
		checks["a forged webhook is refused"] = forgedWebhooks
	}
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(&suite{Subject: newSubject(t), t: t, public: map[int]string{}})
		})
	}
}

// Delivery returns a request as a webhook handler gets it.
func Delivery(t testing.TB, request *http.Request) source.Delivery {
	t.Helper()
	body, err := io.ReadAll(request.Body)
	require.NoError(t, err)
	return source.Delivery{Method: request.Method, URI: request.URL.RequestURI(), Header: request.Header, Body: body}
}
