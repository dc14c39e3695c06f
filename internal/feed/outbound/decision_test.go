package outbound_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/feed/outbound"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
)

func TestOneCallDescribesEverythingSinceTheLast(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	assert.Empty(t, r.deliver())
	r.put(noteA, `{}`)
	r.put(noteB, `{}`)
	r.deliverOne()

	r.put(noteA, `{"v":2}`)
	r.put("t:Memo::m", `{"handle":"hello"}`)
	r.put("t:Memo::m", `{"handle":"hello","v":2}`)
	feedtest.Delete(t, r.db, noteB)
	assert.Equal(t, "waiting", r.status().State)
	call := r.deliverOne()
	stamp, err := json.Marshal(call.Timestamp)
	require.NoError(t, err)
	assert.JSONEq(t, fmt.Sprintf(`{"event":"batch-complete","timestamp":%s,"source":"UDL","cursor":%q,
		"summary":{"plugins":["s","t"],"created":1,"updated":1,"deleted":1},
		"changes":[{"event":"node:updated","nodeId":"s:Note::a","nodeType":"Note"},
		           {"event":"node:created","nodeId":"t:Memo::m","nodeType":"Memo"},
		           {"event":"node:deleted","nodeId":"s:Note::b","nodeType":"Note"}],
		"tags":["Memo","Memo:hello","Note"],"truncated":false}`, stamp, call.Cursor), string(call.body))

	r.put(noteA, `{"v":2}`)
	feedtest.PutProfile(t, r.db, "s", "push")
	assert.Empty(t, r.deliver(), "equal content and profiles start no rebuild")
	assert.Equal(t, "idle", r.status().State)
}

func TestANewTargetStartsAtThePresentAndAKnownOneKeepsItsPlace(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.put(noteA, `{}`)
	r.restart()
	assert.Equal(t, []string{"node:created " + noteA}, r.deliverOne().events())

	r.put(noteB, `{}`)
	r.cfg.Remote.Webhooks.Trigger[0].URL += "/other"
	r.restart()
	assert.Empty(t, r.deliver())

	r.put(noteA, `{"v":2}`)
	r.exec("DELETE FROM outbound_targets")
	assert.Empty(t, r.deliver())
	r.put(noteC, `{}`)
	assert.Equal(t, []string{"node:created " + noteC}, r.deliverOne().events())
}

func TestEventAndTypeFilters(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(trigger *config.Trigger) {
		trigger.Events, trigger.Types = []string{"node:updated", "node:deleted"}, []string{"Note"}
	})
	for _, id := range []string{noteA, noteB, "s:Memo::m"} {
		r.put(id, `{}`)
	}
	assert.Empty(t, r.deliver())
	r.exec(`UPDATE nodes SET data = '{"v":2}'`)
	feedtest.Delete(t, r.db, noteB)
	r.put(noteC, `{}`)
	assert.Equal(t, []string{"node:updated " + noteA, "node:deleted " + noteB}, r.deliverOne().events())
}

func TestAQuantityAloneNeedNotFire(t *testing.T) {
	t.Parallel()
	documents := map[string]string{
		"s:ShopifyProductVariant::ProductVariant/1": `{"availableForSale":%t,"inventoryQuantity":%[2]d,"inventoryLevels":[{"available":%[2]d}],"updatedAt":"%[2]d"}`,
		"catalog:CatalogProduct:default:1":          `{"stock":{"inStock":%t,"quantity":%d}}`,
	}
	quiet, eager := newRig(t, func(trigger *config.Trigger) { trigger.QuantityChanges = false }), newRig(t, nil)
	for id, format := range documents {
		stock := func(r *rig, available bool, quantity int) { r.put(id, fmt.Sprintf(format, available, quantity)) }
		for _, r := range []*rig{quiet, eager} {
			stock(r, true, 9)
			r.deliverOne()
			stock(r, true, 8)
			stock(r, true, 7)
		}
		eager.deliverOne()
		assert.Empty(t, quiet.deliver(), id)

		// A later change of quantity must not hide the change of availability.
		stock(quiet, false, 0)
		stock(quiet, false, -1)
		assert.Equal(t, []string{"node:updated " + id}, quiet.deliverOne().events())
		stock(quiet, false, -2)
		assert.Empty(t, quiet.deliver(), id)
	}
}

func patient(trigger *config.Trigger) { trigger.Debounce, trigger.MaxWait = time.Hour, 3*time.Hour }

func TestDebounceWaitsForQuietButNotPastTheMaximum(t *testing.T) {
	t.Parallel()
	r := newRig(t, patient)
	r.put(noteA, `{}`)
	assert.Empty(t, r.deliver())
	r.pass("61 minutes")
	r.deliverOne()

	// The log keeps only the latest change of a node that is edited again and again.
	for version := range 4 {
		r.put(noteA, fmt.Sprintf(`{"v":%d}`, version))
		assert.Empty(t, r.deliver(), version)
		r.pass("50 minutes")
	}
	r.put(noteA, `{}`)
	assert.Equal(t, []string{"node:updated " + noteA}, r.deliverOne().events())
}

func TestACallIsHeldWhileABatchIsLanding(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(trigger *config.Trigger) { trigger.MaxWait = time.Hour })
	const land = `INSERT INTO pending_keys (source, kind, key) VALUES ('s', 'note', 'b')`
	r.exec(`INSERT INTO sources (name, type, pulls, paused, enabled, settings) VALUES ('s', 'shopify', true, false, true, '{}')`)
	// hold runs Deliver until it has decided to wait.
	hold := func() {
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error)
		target := r.status().Name
		go func() { done <- r.sender.Deliver(ctx, target) }()
		apptest.Eventually(t, func() error {
			return r.db.QueryRow(ctx, "SELECT FROM outbound_targets WHERE waiting_since IS NOT NULL").Scan()
		})
		cancel()
		if err := <-done; err != nil {
			require.ErrorIs(t, err, context.Canceled)
		}
		require.Empty(t, r.requests)
	}

	r.exec(land)
	r.put(noteA, `{}`)
	hold()
	r.put(noteB, `{}`)
	r.exec("DELETE FROM pending_keys")
	assert.Len(t, r.deliverOne().Changes, 2)

	r.exec(land)
	r.put(noteC, `{}`)
	hold()
	r.pass("61 minutes")
	assert.Len(t, r.deliverOne().Changes, 1)
}

func TestUnbatchedTargetsGetACallForEachChange(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(trigger *config.Trigger) { patient(trigger); trigger.Batch = false })
	r.put(noteA, `{}`)
	r.put(noteB, `{}`)
	r.put(noteC, `{}`)
	r.put(noteA, `{"handle":"a"}`)
	feedtest.Delete(t, r.db, noteC)

	calls := r.deliver()
	require.Len(t, calls, 3)
	for i, want := range []outbound.Change{
		{Event: "node:created", NodeID: noteB, NodeType: "Note"},
		{Event: "node:created", NodeID: noteA, NodeType: "Note"},
		{Event: "node:deleted", NodeID: noteC, NodeType: "Note"},
	} {
		assert.Equal(t, want.Event, calls[i].Event)
		assert.Equal(t, []outbound.Change{want}, calls[i].Changes)
	}
	assert.Equal(t, []string{"Note", "Note:a"}, calls[1].Tags)
	assert.NotEqual(t, calls[0].id(), calls[1].id())

	r.whileFailing(func() {
		r.put(noteA, `{}`)
		r.put(noteB, `{"v":2}`)
		assert.Equal(t, outbound.Summary{Plugins: []string{"s"}, Updated: 1}, r.deliverOne().Summary)
	})
	piled := r.deliverOne()
	assert.Equal(t, "batch-complete", piled.Event)
	assert.Len(t, piled.Changes, 2)
}

func TestLongListsAreTruncated(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	feedtest.Fill(t, r.db, 500, 32)
	call := r.deliverOne()
	assert.False(t, call.Truncated)
	assert.Equal(t, []string{"Note"}, call.Tags)

	r.exec(`UPDATE nodes SET data = jsonb_build_object('handle', id)`)
	tooManyTags := r.deliverOne()
	r.exec(`DELETE FROM nodes`)
	r.put(noteA, `{}`)
	tooManyChanges := r.deliverOne()
	for _, call := range []request{tooManyTags, tooManyChanges} {
		assert.True(t, call.Truncated)
		assert.Equal(t, []string{"udl"}, call.Tags)
		assert.Len(t, call.Changes, 500)
	}
	assert.Equal(t, outbound.Summary{Plugins: []string{"s"}, Created: 1, Deleted: 500}, tooManyChanges.Summary)
}

func TestALostPositionEndsInACoveringCall(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*rig){
		"purge": func(r *rig) {
			feedtest.Delete(r.t, r.db, noteA)
			require.NoError(r.t, jobs.Purge(r.t.Context(), r.db, 0))
		},
		"another history": func(r *rig) {
			r.exec("UPDATE commits SET committed_at = committed_at + interval '1 microsecond' WHERE seq = 1")
		},
		// A restore brings back a cursor that fits the log, in tables that are new.
		"restore": func(r *rig) {
			r.exec(`ALTER TABLE commits RENAME TO dumped; CREATE TABLE commits AS TABLE dumped`)
			r.db.Reset()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, nil)
			r.put(noteA, `{}`)
			r.deliverOne()
			lose(r)
			var failed request
			r.whileFailing(func() { failed = r.deliverOne() })
			call := r.deliverOne()
			assert.True(t, call.Truncated)
			assert.Equal(t, []string{"udl"}, call.Tags)
			assert.Equal(t, failed.id(), call.id())
			assert.Empty(t, r.deliver())
		})
	}
}

func TestNothingIsSentWhileASourceIsWithheld(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.put(noteA, `{}`)
	feedtest.PutProfile(t, r.db, "s", "shopify", `"withheld":true`)
	assert.Empty(t, r.deliver())
	require.NoError(t, r.sender.Deliver(t.Context(), r.status().Name))
	assert.Empty(t, r.requests)

	feedtest.PutProfile(t, r.db, "s", "shopify")
	assert.Equal(t, []string{"node:created " + noteA}, r.deliverOne().events())
}
