package chaos_test

import (
	"fmt"
	"maps"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

func (w *world) shops() map[string]*shopsim.Shop {
	return map[string]*shopsim.Shop{"shop": w.shop, "witness": w.witness.shop}
}

// reconcile picks up the edits whose webhooks were dropped or never sent.
func (w *world) reconcile() {
	var asked time.Time
	require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), "SELECT now()").Scan(&asked))
	for source := range w.shops() {
		feedtest.Exec(w.t, w.mirror, "SELECT udl_resync($1, 'full')", source)
	}
	for source := range w.shops() {
		w.await(source+" is reconciled", "SELECT last_full_sync_at >= $2 FROM sync_status WHERE source = $1", source, asked)
	}
}

func (w *world) requireMirrorEqualsShops() {
	for source, shop := range w.shops() {
		want := shop.Expect(shopsim.Headless)
		apptest.Eventually(w.t, func() error {
			if difference := shoptest.Diff(want, shoptest.Stored(w.t, w.mirror, source)); difference != "" {
				return fmt.Errorf("the mirror of %s differs (-shop +mirror):\n%s", source, difference)
			}
			return nil
		})
	}
}

func (w *world) requireCopiesEqualMirror(readers map[string]*reader) {
	apptest.Eventually(w.t, func() error {
		want := feedtest.Stored(w.t, w.mirror)
		copies := map[string]map[string]string{"the follower": feedtest.Stored(w.t, w.replica)}
		for name, r := range readers {
			copies["the reader of "+name] = r.copied()
		}
		for name, digests := range copies {
			if !maps.Equal(want, digests) {
				return fmt.Errorf("%s differs (-mirror +copy):\n%s", name, cmp.Diff(want, digests))
			}
		}
		w.tally.add("checked: nodes equal in the mirror, the follower and both feed readers", len(want))
		return nil
	})
}
