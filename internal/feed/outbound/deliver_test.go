package outbound_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

func TestCallsAreSignedAndCarryTheConfiguredHeaders(t *testing.T) {
	t.Parallel()
	const secret = "whsec_c2lnbmluZyBrZXkgZm9yIHRlc3Rz"
	r := newRig(t, func(trigger *config.Trigger) {
		trigger.Secret, trigger.Headers = secret, map[string]config.Secret{"authorization": "Bearer abc"}
	})
	r.put(noteA, `{}`)
	call := r.deliverOne()
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	require.NoError(t, verifier.Verify(call.body, call.header))
	assert.Equal(t, "Bearer abc", call.header.Get("Authorization"))
	assert.Equal(t, "application/json", call.header.Get("Content-Type"))
}

func TestAPlainRetryKeepsItsIDAndAWiderOneDoesNot(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	var first request
	r.whileFailing(func() {
		r.put(noteA, `{}`)
		first = r.deliverOne()
		r.endBackOff()
		r.restart()
		assert.Equal(t, first.body, r.deliverOne().body)
		feedtest.PutProfile(t, r.db, "s", "push")
		r.endBackOff()
		assert.Equal(t, first.id(), r.deliverOne().id())
		assert.Equal(t, "failing", r.status().State)
		r.put(noteB, `{}`)
	})
	wider := r.deliverOne()
	assert.NotEqual(t, first.id(), wider.id())
	assert.Equal(t, []string{"node:created " + noteA, "node:created " + noteB}, wider.events())
	assert.Empty(t, r.deliver())
	assert.Zero(t, r.status().Failures)
	assert.NotNil(t, r.status().LastSuccessAt)
}

func TestBackOffDoublesUpToAnHour(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.answer.Store(http.StatusServiceUnavailable)
	r.put(noteA, `{}`)
	delayAfter := func(failures int) float64 {
		feedtest.Exec(t, r.db, "UPDATE outbound_targets SET failures = $1, not_before = now()", failures)
		r.deliverOne()
		assert.Empty(t, r.deliver(), "not before the back-off ends")
		var minutes float64
		require.NoError(t, r.db.QueryRow(t.Context(), "SELECT extract(epoch FROM not_before - now()) / 60 FROM outbound_targets").Scan(&minutes))
		return minutes
	}
	assert.InDelta(t, 17, delayAfter(10), 2)
	assert.InDelta(t, 34, delayAfter(11), 2)
	assert.InDelta(t, 60, delayAfter(5000), 2)
	r.onCall(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Retry-After", "600") })
	assert.InDelta(t, 10, delayAfter(0), 2)
}

func TestMaxBackoffCapsThePause(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(trigger *config.Trigger) { trigger.MaxBackoff = 10 * time.Minute })
	r.answer.Store(http.StatusServiceUnavailable)
	r.put(noteA, `{}`)
	r.exec("UPDATE outbound_targets SET failures = 5000")
	r.deliverOne()
	var minutes float64
	require.NoError(t, r.db.QueryRow(t.Context(), "SELECT extract(epoch FROM not_before - now()) / 60 FROM outbound_targets").Scan(&minutes))
	assert.InDelta(t, 10, minutes, 2)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	t.Parallel()
	r, elsewhere := newRig(t, nil), newReceiver(t)
	r.answer.Store(http.StatusTemporaryRedirect)
	r.onCall(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Location", elsewhere.url) })
	r.put(noteA, `{}`)
	r.deliverOne()
	assert.Empty(t, elsewhere.requests)
	assert.Contains(t, r.status().LastError, "redirects are not followed")
}

func TestFailuresNameTheCauseAndNeverTheAddress(t *testing.T) {
	t.Parallel()
	hangUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	plain, untrusted := httptest.NewServer(hangUp), httptest.NewTLSServer(hangUp)
	t.Cleanup(plain.Close)
	t.Cleanup(untrusted.Close)
	for address, cause := range map[string]string{
		"http://" + apptest.FreeAddress(t): "refused the connection",
		plain.URL:                          "broke before it answered",
		untrusted.URL:                      "certificate",
		strings.Replace(plain.URL, "http", "https", 1): "not https",
	} {
		r := newRig(t, func(trigger *config.Trigger) {
			trigger.URL, trigger.Headers = config.Secret(address+secretPath), map[string]config.Secret{"X-Key": "s3cret-header"}
		})
		r.put(noteA, `{}`)
		r.deliver()
		assert.Contains(t, r.status().LastError, cause)
		var tables string
		require.NoError(t, r.db.QueryRow(t.Context(), "SELECT t::text || d::text FROM outbound_targets t, outbound_deliveries d").Scan(&tables))
		for _, text := range []string{tables, r.log.String()} {
			assert.Contains(t, text, cause)
			assert.NotContains(t, text, "s3cret")
			assert.NotContains(t, text, "127.0.0.1")
		}
	}
}

func TestRacingInstancesCallOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	target := r.status().Name
	for version := range 10 {
		r.put(noteA, fmt.Sprintf(`{"v":%d}`, version))
		var instances errgroup.Group
		for range 4 {
			instances.Go(func() error { return r.sender.Deliver(t.Context(), target) })
		}
		require.NoError(t, instances.Wait())
		require.Len(t, r.requests, version+1)
	}
}

func TestACallCutByShutdownIsMadeAgainAtOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	ctx, shutDown := context.WithCancel(t.Context())
	r.onCall(func(_ http.ResponseWriter, incoming *http.Request) {
		shutDown()
		<-incoming.Context().Done()
	})
	r.put(noteA, `{}`)
	require.NoError(t, r.sender.Deliver(ctx, r.status().Name))
	cut := r.await(t)
	assert.Zero(t, r.status().Failures)

	r.onCall(nil)
	r.restart()
	assert.Equal(t, cut.id(), r.deliverOne().id())
}

func TestTheDeliveryLogIsBounded(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.exec(`INSERT INTO outbound_deliveries (target, webhook_id, payload, replay, status, error, duration_ms, ended_at)
		SELECT name, 'msg', '{}'::json, false, 200, '', 1, now() FROM outbound_targets, generate_series(1, 1200)
		UNION ALL VALUES ('removed', 'msg', '{}'::json, false, 200, '', 1, now() - interval '31 days')`)
	r.put(noteA, `{}`)
	call := r.deliverOne()
	deliveries, err := r.sender.Deliveries(t.Context(), 5000)
	require.NoError(t, err)
	assert.Len(t, deliveries, 1000)
	assert.Equal(t, call.id(), deliveries[0].WebhookID)
	assert.NotEqual(t, "removed", deliveries[1].Target)
}

func TestRetriesSurviveARestartAndCanBeReplayed(t *testing.T) {
	t.Parallel()
	target := newReceiver(t)
	target.answer.Store(http.StatusBadGateway)
	target.onCall(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Retry-After", "3600") })
	server := apptest.Start(t, "remote: {webhooks: {trigger: [{url: '"+target.url+"', debounce: 50ms}]}}")
	feedtest.Put(t, server.DB, noteA, `{}`)
	first := target.await(t)
	server.WaitSQL("SELECT failures = 1 FROM outbound_targets")

	server.Stop()
	feedtest.Exec(t, server.DB, "UPDATE outbound_targets SET not_before = now()")
	server.Restart()
	assert.Equal(t, first.id(), target.await(t).id())
	server.WaitSQL("SELECT failures = 2 FROM outbound_targets")

	var report struct {
		Targets    []outbound.Status
		Deliveries []outbound.Delivery
	}
	listing := server.Admin(http.MethodGet, "/admin/outbound", "").Body
	require.NoError(t, json.Unmarshal([]byte(listing), &report))
	assert.WithinDuration(t, time.Now().Add(time.Hour), *report.Targets[0].NextAttemptAt, 10*time.Minute)
	assert.EqualValues(t, http.StatusBadGateway, report.Deliveries[0].Status)

	target.answer.Store(http.StatusNoContent)
	replay := fmt.Sprintf("/admin/outbound/deliveries/%d/replay", report.Deliveries[0].ID)
	assert.Equal(t, http.StatusUnauthorized, server.Do(http.MethodPost, replay, "").Status)
	assert.Equal(t, http.StatusNotFound, server.Admin(http.MethodPost, "/admin/outbound/deliveries/999/replay", "").Status)
	assert.Equal(t, http.StatusOK, server.Admin(http.MethodPost, replay, "").Status)
	assert.NotContains(t, server.Admin(http.MethodGet, "/admin/outbound", "").Body, `"failing"`)
	assert.Equal(t, first.body, target.await(t).body)
	server.WaitSQL("SELECT failures = 0 FROM outbound_targets")

	var jobArguments string
	require.NoError(t, server.DB.QueryRow(t.Context(), "SELECT string_agg(j::text, '') FROM river_job j").Scan(&jobArguments))
	assert.NotContains(t, listing+jobArguments+server.Log(), secretPath)
}

func TestCallsKeepTheirMinimumInterval(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(trigger *config.Trigger) { trigger.MinInterval = time.Hour })
	r.put(noteA, `{}`)
	r.deliverOne()

	r.put(noteB, `{}`)
	r.put(noteC, `{}`)
	r.restart()
	r.pass("50 minutes")
	assert.Empty(t, r.deliver())
	r.pass("10 minutes")
	r.answer.Store(http.StatusTooManyRequests)
	assert.Len(t, r.deliverOne().Changes, 2)

	r.pass("50 minutes")
	assert.Empty(t, r.deliver(), "a retry counts against the limit too")

	cfg, err := config.Parse([]byte("remote: {webhooks: {trigger: {url: 'https://api.vercel.com/v1/integrations/deploy/a/b'}}}"), nil)
	require.NoError(t, err)
	assert.Equal(t, time.Minute, cfg.Remote.Webhooks.Trigger[0].MinInterval)
}

func TestANewAddressGetsWhatTheOldOneWasOwed(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.whileFailing(func() {
		r.put(noteA, `{}`)
		r.deliverOne()
	})

	r.cfg.Remote.Webhooks.Trigger[0].URL += "-rotated"
	r.restart()
	assert.Equal(t, []string{"node:created " + noteA}, r.deliverOne().events())

	added := r.cfg.Remote.Webhooks.Trigger[0]
	added.URL += "-another"
	r.cfg.Remote.Webhooks.Trigger = append(r.cfg.Remote.Webhooks.Trigger, added)
	r.restart()
	assert.Empty(t, r.deliver(), "a target that replaces none starts at the present")
}
