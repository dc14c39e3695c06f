package sourcetest

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
)

func checkReports(s *suite) {
	s.publish(1)
	fatal := func(f source.Finding) bool { return f.Err != nil && !f.Optional }
	findings := s.Source.Check(s.t.Context())
	require.NotEmpty(s.t, findings)
	require.False(s.t, slices.ContainsFunc(findings, fatal), "%v", findings)

	s.SetDown(true)
	require.True(s.t, slices.ContainsFunc(s.Source.Check(s.t.Context()), fatal))
}

func firstSync(s *suite) {
	s.publish(4, 5)
	s.hide(4)
	s.delete(5)
	s.start()
	require.Equal(s.t, []string{"true"}, s.Texts(`SELECT ready::text FROM sync_status`))
	require.Empty(s.t, s.Texts(`SELECT id FROM nodes WHERE NOT starts_with(id, source || ':' || type || ':' || scope || ':')`))
	s.requireNoSecrets()
}

func noNoise(s *suite) {
	s.start()
	version := s.Version()
	s.Sync(false)
	s.Sync(true)
	s.requestRefresh(1)
	s.Sync(false)
	require.Equal(s.t, version, s.Version())
}

func deltaSync(s *suite) {
	s.start()
	for _, items := range [][]int{{1, 4}, {1}} {
		s.publish(items...)
		s.Sync(false)
		s.requireEqual()
	}
}

func fullSync(s *suite) {
	s.start()
	s.hide(1)
	s.delete(2)
	s.Sync(true)
	s.requireEqual()

	s.publish(1)
	s.Exec(`UPDATE nodes SET data = replace(data::text, 'Conformance', 'Edited by hand')::jsonb`)
	s.Sync(true)
	s.requireEqual()
}

func outage(s *suite) {
	s.start()
	version := s.Version()
	s.SetDown(true)
	s.requestRefresh(1)
	_, err := jobs.RequestSync(s.t.Context(), s.DB, s.name, true)
	require.NoError(s.t, err)
	s.WaitSQL(`SELECT state = 'failing' AND failing_keys > 0 FROM sync_status`)
	require.Equal(s.t, version, s.Version())
	s.requireNoSecrets()

	s.SetDown(false)
	s.publish(2)
	s.Exec(`UPDATE pending_keys SET due_at = now()`)
	s.Exec(`UPDATE sources SET not_before = now()`)
	s.awaitEqual()
}

func refresh(s *suite) {
	s.start()
	s.publish(1, 4)
	s.hide(2)
	s.requestRefresh(1, 2, 4)
	s.awaitEqual()
	_, err := s.Source.ParseKey("")
	require.Error(s.t, err, "ParseKey must refuse an empty text")
}

func editsDuringFullSync(s *suite) {
	s.start()
	read, edited := make(chan struct{}), make(chan struct{})
	s.beforeMerge.Store(new(func() {
		close(read)
		select {
		case <-edited:
		case <-s.t.Context().Done():
		}
	}))
	_, err := jobs.RequestSync(s.t.Context(), s.DB, s.name, true)
	require.NoError(s.t, err)
	select {
	case <-read:
	case <-time.After(patience):
		require.Fail(s.t, "the full sync did not finish reading")
	}

	s.publish(1, 4)
	s.hide(2)
	s.delete(3)
	s.requestRefresh(1, 2, 3, 4)
	s.awaitEqual()
	version := s.Version()
	close(edited)
	s.Await()
	s.requireEqual()
	require.Empty(s.t, s.Texts(`SELECT id FROM nodes WHERE seq > $1 AND data::text LIKE '%Conformance%'`, version), "an item went back, if only for a moment")
}

func webhooks(s *suite) {
	s.start()
	s.publish(1, 4)
	s.hide(2)
	s.delete(3)
	var sent []source.Delivery
	for item := 1; item <= 4; item++ {
		sent = append(sent, s.Webhook(item))
		require.NoError(s.t, s.Deliver(sent[item-1]))
	}
	s.awaitEqual()

	// The old notices now describe the opposite of the truth.
	s.hide(1)
	s.publish(2, 4)
	for _, delivery := range slices.Backward(sent) {
		require.NoError(s.t, s.Deliver(delivery))
	}
	s.awaitEqual()
}

func forgedWebhooks(s *suite) {
	s.start()
	s.WaitSQL(`NOT EXISTS (SELECT FROM pending_keys)`)
	version := s.Version()
	s.publish(1)

	altered := s.Webhook(1)
	altered.Body = append(altered.Body, ' ')
	require.ErrorIs(s.t, s.Deliver(altered), jobs.ErrSignature)
	unsigned := s.Webhook(1)
	unsigned.Header = http.Header{}
	require.ErrorIs(s.t, s.Deliver(unsigned), jobs.ErrSignature)
	require.Empty(s.t, s.Texts(`SELECT key FROM pending_keys`))
	require.Equal(s.t, version, s.Version())
}

func randomEdits(s *suite) {
	s.start()
	random := rand.New(rand.NewPCG(7, 7))
	items, next := []int{1, 2, 3}, 4
	for range 40 {
		slot := random.IntN(len(items))
		item := items[slot]
		switch action := random.IntN(6); {
		case s.public[item] == "" || action > 1:
			s.publish(item)
		case action == 1:
			s.hide(item)
		default:
			s.delete(item)
			items[slot] = next
			next++
		}
		// Most changes go unannounced.
		switch random.IntN(8) {
		case 0:
			s.Sync(false)
		case 1:
			s.requestRefresh(item)
		case 2:
			if s.Webhook != nil {
				require.NoError(s.t, s.Deliver(s.Webhook(item)))
			}
		}
	}
	s.Sync(true)
	s.awaitEqual()
}
