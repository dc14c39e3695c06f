package chaos_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

// overrideCopy sets or clears the description of a product whose webhook has just come or is about to.
// It repeats the import until it is acknowledged, so that the product's final state is known.
func (w *world) overrideCopy(random *rand.Rand) {
	const spread = 3 * editsPerStrike
	index := int(w.witness.next.Load()) - spread + random.IntN(2*spread)
	product := w.witness.products[min(max(index, 0), len(w.witness.products)-1)]
	text, clears, server := fmt.Sprint("Copy ", random.Uint32()), random.IntN(4) == 0, w.anyServer(random)
	value := strconv.Quote(text)
	if clears {
		value = "null"
	}
	body := fmt.Sprintf(`{"id": %[1]q, "urlKey": %[1]q, "description": %s, "modifiedAt": %q}`, product.Handle, value, time.Now().Format(time.RFC3339Nano))
	for w.t.Context().Err() == nil && !w.post("overrides", server, "/import/copy/products", body) {
		server = w.other(server)
		time.Sleep(100 * time.Millisecond)
	}
	if w.writes.overrides[product.GID()] = text; clears {
		delete(w.writes.overrides, product.GID())
	}
}

// expected is what a source's products must be, with the overrides laid over them.
func (w *world) expected(source string) shopsim.Snapshot {
	want := w.shops()[source].Expect(shopsim.Headless)
	if source != "witness" {
		return want
	}
	for gid, text := range w.writes.overrides {
		product := want.Products[gid]
		product.DescriptionHTML = text
		want.Products[gid] = product
	}
	return want
}

// requireAcknowledgedOverrides also requires the shop's own description wherever there is no override.
func (w *world) requireAcknowledgedOverrides() {
	want := w.expected("witness").Products
	apptest.Eventually(w.t, func() error {
		stored := shoptest.Stored(w.t, w.mirror, "witness").Products
		for gid, product := range want {
			if got := stored[gid].DescriptionHTML; got != product.DescriptionHTML {
				return fmt.Errorf("the description of %s is %q, not %q", gid, got, product.DescriptionHTML)
			}
		}
		return nil
	})
	w.tally.add("checked: products that have their last override", len(w.writes.overrides))
}
