package sourcetest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// suite knows no document shape. It gives every version of an item a title of
// its own, and reads the mirror as the set of titles found in nodes.
type suite struct {
	Subject
	*Mirror
	t      *testing.T
	edits  int
	public map[int]string
	// beforeMerge, if set, runs once between a full sync's last read and its merge.
	beforeMerge atomic.Pointer[func()]
}

func (s *suite) publish(items ...int) {
	for _, item := range items {
		s.edits++
		s.public[item] = fmt.Sprintf("Conformance %d.%d", item, s.edits)
		s.Publish(item, s.public[item]+` "é" <&>`)
	}
}

func (s *suite) hide(item int) {
	delete(s.public, item)
	s.Hide(item)
}

func (s *suite) delete(item int) {
	delete(s.public, item)
	s.Delete(item)
}

// start publishes items 1 to 3 and waits for the first sync.
func (s *suite) start() {
	s.publish(1, 2, 3)
	db := pgtest.New(s.t)
	var catalog jobs.Catalog
	if s.Catalog != nil {
		catalog = s.Catalog(db)
	}
	s.Mirror = Start(s.t, db, s.observed(), catalog)
	s.Await()
	s.requireEqual()
}

func (s *suite) wanted() []string { return slices.Sorted(maps.Values(s.public)) }

func (s *suite) stored() []string {
	titles := s.Texts(`SELECT DISTINCT (regexp_matches(data::text, '(Conformance \d+\.\d+) \\"é\\" <&>', 'g'))[1] FROM nodes`)
	slices.Sort(titles)
	return titles
}

func (s *suite) requireEqual() {
	s.t.Helper()
	require.ElementsMatch(s.t, s.wanted(), s.stored(), "the upstream (A) and the mirror (B) differ")
}

func (s *suite) awaitEqual() {
	s.t.Helper()
	eventually(func() bool { return slices.Equal(s.wanted(), s.stored()) })
	s.requireEqual()
}

func (s *suite) requestRefresh(items ...int) {
	for _, item := range items {
		s.Exec(`SELECT udl_refresh($1, $2)`, s.name, s.Ref(item))
	}
}

func (s *suite) requireNoSecrets() {
	s.t.Helper()
	shown := s.Texts(`SELECT data::text FROM nodes UNION ALL SELECT s::text FROM sources s UNION ALL SELECT k::text FROM pending_keys k`)
	for _, secret := range s.Secrets {
		require.NotContains(s.t, strings.Join(shown, "\n")+s.log.String(), secret)
	}
}

// observed returns the source with beforeMerge in place, and with its other interfaces kept.
func (s *suite) observed() source.Source {
	wrapped := observer{Puller: s.Source, beforeMerge: &s.beforeMerge}
	if resolver, ok := s.Source.(source.Resolver); ok {
		return struct {
			observer
			source.Resolver
		}{wrapped, resolver}
	}
	return wrapped
}

type observer struct {
	source.Puller
	beforeMerge *atomic.Pointer[func()]
}

func (o observer) Full(ctx context.Context, run source.Run) (source.Step, error) {
	step, err := o.Puller.Full(ctx, run)
	if err == nil && step.Done {
		if hook := o.beforeMerge.Swap(nil); hook != nil {
			(*hook)()
		}
	}
	return step, err
}

func (o observer) Handlers() map[string]source.Handler {
	if receiver, ok := o.Puller.(source.Receiver); ok {
		return receiver.Handlers()
	}
	return nil
}
