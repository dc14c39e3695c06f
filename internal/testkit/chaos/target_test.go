package chaos_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/feed"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

// target is a revalidation endpoint that fails on request.
type target struct {
	t     *testing.T
	tally *tally
	url   string

	mu       sync.Mutex
	toFail   int
	accepted []call
}

type call struct {
	Cursor    string
	Truncated bool
	Changes   []struct{ NodeID string }

	upTo int64
}

func newTarget(t *testing.T, tally *tally) *target {
	t.Helper()
	endpoint := &target{t: t, tally: tally}
	server := httptest.NewServer(endpoint)
	t.Cleanup(server.Close)
	endpoint.url = server.URL
	return endpoint
}

func (e *target) failNext(calls int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.toFail = calls
}

func (e *target) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	var received call
	if err := json.NewDecoder(request.Body).Decode(&received); err != nil {
		// The sender was killed in mid-call.
		response.WriteHeader(http.StatusBadRequest)
		return
	}
	cursor, err := feed.ParseCursor(received.Cursor)
	assert.NoError(e.t, err)
	received.upTo = cursor.Seq

	e.mu.Lock()
	defer e.mu.Unlock()
	if e.toFail == 0 {
		e.accepted = append(e.accepted, received)
		e.tally.add("traffic: outbound calls accepted", 1)
		return
	}
	e.tally.add("fault: outbound calls failed", 1)
	if e.toFail--; e.toFail == 1 {
		panic(http.ErrAbortHandler)
	}
	response.WriteHeader(http.StatusInternalServerError)
}

func (e *target) callsInLogOrder() []call {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(e.accepted), func(a, b call) int { return cmp.Compare(a.upTo, b.upTo) })
}

// awaitOutboundCalls returns the accepted calls, once they have reached the latest change.
func (w *world) awaitOutboundCalls() (calls []call) {
	const query = `SELECT greatest((SELECT max(seq) FROM nodes WHERE type NOT LIKE 'Udl%'), (SELECT max(seq) FROM deletions))`
	var latest int64
	require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), query).Scan(&latest))
	apptest.Eventually(w.t, func() error {
		if calls = w.target.callsInLogOrder(); len(calls) == 0 || calls[len(calls)-1].upTo < latest {
			return fmt.Errorf("no outbound call has reached change %d", latest)
		}
		return nil
	})
	return calls
}

type change struct {
	NodeID string
	Seq    int64
}

// requireEveryChangeAnnounced requires the first accepted call that reaches past a change to name its node, or to say "everything".
func (w *world) requireEveryChangeAnnounced() {
	rows, err := w.mirror.Query(w.t.Context(), `SELECT node_id, seq FROM seen_changes WHERE type NOT LIKE 'Udl%' ORDER BY seq`)
	require.NoError(w.t, err)
	changes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[change])
	require.NoError(w.t, err)
	require.NotEmpty(w.t, changes)

	calls := w.awaitOutboundCalls()
	for _, each := range changes {
		for calls[0].upTo < each.Seq {
			calls = calls[1:]
		}
		if calls[0].Truncated {
			w.tally.add("checked: changes covered by a truncated outbound call", 1)
			continue
		}
		require.Contains(w.t, calls[0].Changes, struct{ NodeID string }{each.NodeID}, "no outbound call covered %v", each)
		w.tally.add("checked: changes named in an outbound call", 1)
	}
}
