package outbound_test

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

const (
	noteA = "s:Note::a"
	noteB = "s:Note::b"
	noteC = "s:Note::c"
	// secretPath stands for the token in a build hook's address.
	secretPath = "/hook/s3cret-path"
)

// request is a call as its receiver saw it.
type request struct {
	outbound.Payload
	header http.Header
	body   []byte
}

func (r request) id() string { return r.header.Get("Webhook-Id") }

// events lists the changes as "<event> <node id>".
func (r request) events() (events []string) {
	for _, change := range r.Changes {
		events = append(events, change.Event+" "+change.NodeID)
	}
	return events
}

// receiver is a target that records its calls.
type receiver struct {
	url      string
	answer   atomic.Int32
	requests chan request

	mu     sync.Mutex
	during func(http.ResponseWriter, *http.Request)
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{requests: make(chan request, 1000)}
	r.answer.Store(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, incoming *http.Request) {
		got := request{header: incoming.Header}
		var err error
		got.body, err = io.ReadAll(incoming.Body)
		assert.NoError(t, errors.Join(err, json.Unmarshal(got.body, &got.Payload)))
		status := int(r.answer.Load())
		r.mu.Lock()
		during := r.during
		r.mu.Unlock()
		if during != nil {
			during(w, incoming)
		}
		r.requests <- got
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + secretPath
	return r
}

// onCall runs a step inside each call, before the answer.
func (r *receiver) onCall(step func(http.ResponseWriter, *http.Request)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.during = step
}

func (r *receiver) await(t *testing.T) request {
	t.Helper()
	select {
	case got := <-r.requests:
		return got
	case <-time.After(apptest.Patience):
		require.FailNow(t, "no call came")
		return request{}
	}
}

// rig drives a sender by hand, so that a test knows when all due calls have been made.
type rig struct {
	*receiver
	t      *testing.T
	db     *pgxpool.Pool
	cfg    *config.Config
	sender *outbound.Sender
	log    *strings.Builder
}

// newRig configures one target with no debounce, unless adjust sets one.
func newRig(t *testing.T, adjust func(*config.Trigger)) *rig {
	r := &rig{receiver: newReceiver(t), t: t, db: pgtest.New(t), cfg: config.Default(), log: &strings.Builder{}}
	trigger := config.DefaultTrigger()
	trigger.URL, trigger.Debounce = config.Secret(r.url), 0
	if adjust != nil {
		adjust(&trigger)
	}
	r.cfg.Remote.Webhooks.Trigger = []config.Trigger{trigger}
	r.restart()
	return r
}

func (r *rig) restart() {
	r.sender = outbound.New(r.db, r.cfg, slog.New(slog.NewTextHandler(r.log, nil)))
	require.NoError(r.t, r.sender.Register(r.t.Context()))
}

func (r *rig) put(id, document string) { feedtest.Put(r.t, r.db, id, document) }

func (r *rig) exec(statement string) { feedtest.Exec(r.t, r.db, statement) }

// deliver does what the job engine does once, and returns the calls made.
func (r *rig) deliver() (calls []request) {
	r.t.Helper()
	due, err := r.sender.Due(r.t.Context())
	require.NoError(r.t, err)
	for _, target := range due {
		require.NoError(r.t, r.sender.Deliver(r.t.Context(), target))
	}
	for len(r.requests) > 0 {
		calls = append(calls, <-r.requests)
	}
	return calls
}

func (r *rig) deliverOne() request {
	r.t.Helper()
	calls := r.deliver()
	require.Len(r.t, calls, 1)
	return calls[0]
}

// pass lets time go by for the target and for the commits that it is owed.
func (r *rig) pass(interval string) {
	feedtest.Exec(r.t, r.db, `
		WITH aged AS (UPDATE commits SET committed_at = committed_at - $1::interval WHERE seq > (SELECT base_seq FROM outbound_targets))
		UPDATE outbound_targets SET not_before = not_before - $1::interval, waiting_since = waiting_since - $1::interval`, interval)
}

func (r *rig) endBackOff() { r.exec("UPDATE outbound_targets SET not_before = now()") }

func (r *rig) status() outbound.Status {
	r.t.Helper()
	statuses, err := r.sender.Status(r.t.Context())
	require.NoError(r.t, err)
	require.Len(r.t, statuses, 1)
	return statuses[0]
}

// whileFailing runs steps against a target that answers 500, and then ends the back-off.
func (r *rig) whileFailing(steps func()) {
	r.answer.Store(http.StatusInternalServerError)
	steps()
	r.answer.Store(http.StatusOK)
	r.endBackOff()
}
