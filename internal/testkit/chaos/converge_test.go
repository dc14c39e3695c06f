package chaos_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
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

// sellEverythingAtHome ends the default country's exclusions, without a trace. The stored documents are compared with
// what that country shows, and they rightly hold a product that only another country has.
func (w *world) sellEverythingAtHome() {
	for _, product := range w.shop.Products() {
		require.NoError(w.t, w.shop.UpdateProduct(product.ID, func(p *shopsim.Product) {
			p.NotSoldIn = slices.DeleteFunc(p.NotSoldIn, func(market string) bool { return market == shopsim.BackupCountry })
		}, shopsim.Silent, shopsim.Untraced))
	}
	w.titles.allow(w.shop)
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
	w.await("the look-ups that the reconciles left are done", "SELECT NOT EXISTS (SELECT FROM pending_keys WHERE source = 'shop' AND cause IS NOT NULL)")
}

func (w *world) requireMirrorEqualsShops() {
	for source, shop := range w.shops() {
		want, content := w.expected(source), shop.ExpectContent(shopsim.Headless)
		apptest.Eventually(w.t, func() error {
			difference := shoptest.Diff(want, shoptest.Stored(w.t, w.mirror, source)) + cmp.Diff(content, shoptest.StoredContent(w.t, w.mirror, source))
			if difference != "" {
				return fmt.Errorf("the mirror of %s differs (-shop +mirror):\n%s", source, difference)
			}
			return nil
		})
		w.tally.add("checked: products equal to the shops'", len(want.Products))
		w.tally.add("checked: pages, menus, metaobjects and other content equal to the shops'", len(content))
	}
}

func (w *world) requireCopiesEqualMirror(readers map[string]*reader) {
	apptest.Eventually(w.t, func() error {
		want := feedtest.Stored(w.t, w.mirror)
		err := sameNodes("the follower", want, feedtest.Stored(w.t, w.replica))
		for name, r := range readers {
			err = errors.Join(err, sameNodes("the reader of "+name, want, r.copied()))
		}
		if err == nil {
			w.tally.add("checked: nodes equal in the mirror, the follower and both feed readers", len(want))
		}
		return err
	})
}

func sameNodes(name string, mirror, copied map[string]string) error {
	if !maps.Equal(mirror, copied) {
		return fmt.Errorf("%s differs (-mirror +copy):\n%s", name, cmp.Diff(mirror, copied))
	}
	return nil
}
