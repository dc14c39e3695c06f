package shopify_test

import (
	gocmp "github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

// requireFaithful compares the mirror with what the simulator, on its own, says that the channel shows.
func (d database) requireFaithful(options ...gocmp.Option) {
	d.t.Helper()
	d.requireSnapshot(d.shop.Expect(shopsim.Headless), options...)
}

func (d database) requireSnapshot(want shopsim.Snapshot, options ...gocmp.Option) {
	d.t.Helper()
	if difference := shoptest.Diff(want, d.snapshot(), options...); difference != "" {
		d.t.Fatalf("the mirror differs from the shop (-shop +mirror):\n%s", difference)
	}
	require.Empty(d.t, d.texts(`SELECT ref FROM nodes, unnest(refs) ref EXCEPT SELECT id FROM nodes`), "references to nothing")
}

func (d database) snapshot() shopsim.Snapshot { return shoptest.Stored(d.t, d.db, "shop") }
