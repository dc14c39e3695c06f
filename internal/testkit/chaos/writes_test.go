package chaos_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/apptest"
)

const disabledName = "Disabled product"

// writes says of each SKU and note whether it must be stored or must be absent. A write that got
// no acknowledgement may have happened or not, and is left out. Each map has one goroutine.
type writes struct {
	products, notes map[string]bool
	// overrides maps the global id of a witness's product to its description.
	overrides map[string]string
}

func newWrites() *writes {
	return &writes{products: map[string]bool{}, notes: map[string]bool{}, overrides: map[string]string{}}
}

func (w *world) post(what string, server *instance, path, body string) bool {
	reply, err := server.Try(http.MethodPost, server.URL+path, body, apptest.Bearer(server.AdminToken)...)
	return w.answered(what, reply.Status, err)
}

// importProducts imports a product and a disabled one, and at once asks the other server for it.
func (w *world) importProducts(random *rand.Rand) {
	const message = `{"id": %[1]q, "sku": %[1]q, "name": %q, "enabled": %t, "storeView": "default", "price": {"regular": 10, "currency": "USD"}, "modifiedAt": %q}` + "\n"
	sku, now := fmt.Sprint("sku-", random.Uint64()), time.Now().Format(time.RFC3339Nano)
	body := fmt.Sprintf(message, sku, "Imported", true, now) + fmt.Sprintf(message, sku+"-off", disabledName, false, now)
	server := w.anyServer(random)
	if !w.post("imports", server, "/import/pim/products", body) {
		return
	}
	w.writes.products[sku], w.writes.products[sku+"-off"] = true, false

	result, err := w.other(server).TryGraphQL(`query ($sku: String) { catalogProduct(sku: $sku) { name } }`, map[string]any{"sku": sku})
	if err == nil && len(result.Errors) == 0 {
		var data struct{ CatalogProduct struct{ Name string } }
		assert.NoError(w.t, json.Unmarshal(result.Data, &data))
		assert.Equal(w.t, "Imported", data.CatalogProduct.Name, "the other server gave a stale answer for %s", sku)
		w.tally.add("checked: imports read back at once from the other server", 1)
	}
}

// pushNote pushes a note, and sometimes deletes it through the other server.
func (w *world) pushNote(random *rand.Rand) {
	const path = "/_webhooks/notes/sync"
	name, server, deletes := fmt.Sprint("note-", random.Uint64()), w.anyServer(random), random.IntN(4) == 0
	if !w.post("pushes", server, path, fmt.Sprintf(`{"operation": "upsert", "nodeType": "Note", "nodeId": %[1]q, "data": {"name": %[1]q}}`, name)) {
		return
	}
	if !deletes {
		w.writes.notes[name] = true
	} else if w.post("pushed deletions", w.other(server), path, fmt.Sprintf(`{"operation": "delete", "nodeType": "Note", "nodeId": %q}`, name)) {
		w.writes.notes[name] = false
	}
}

func (w *world) requireAcknowledgedWrites() {
	w.requireStored(w.writes.products, `SELECT sku FROM catalog_products`)
	w.requireStored(w.writes.notes, `SELECT substring(id FROM 'note-\d+') FROM nodes WHERE type = 'Note'`)
	w.requireAcknowledgedOverrides()
}

func (w *world) requireStored(want map[string]bool, query string) {
	rows, err := w.mirror.Query(w.t.Context(), query)
	require.NoError(w.t, err)
	stored, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(w.t, err)
	slices.Sort(stored)
	wrong := maps.Clone(want)
	maps.DeleteFunc(wrong, func(name string, present bool) bool {
		_, found := slices.BinarySearch(stored, name)
		return found == present
	})
	require.Empty(w.t, wrong, "acknowledged writes were lost (true: should be stored, false: should be absent)")
	w.tally.add("checked: imported products and pushed notes that are stored or absent as acknowledged", len(want))
}
