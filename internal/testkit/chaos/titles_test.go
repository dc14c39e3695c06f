package chaos_test

import (
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// titled is a product under one of its titles.
type titled struct{ ShopifyID, Title string }

// titles finds leaks. A mirror may lag behind the shop, but must never show a
// product, or a title of one, that the shop's channel did not show at some time.
type titles struct {
	mu      sync.Mutex
	allowed map[titled]bool
	// seen says where each was last seen.
	seen map[titled]string
}

func newTitles() *titles { return &titles{allowed: map[titled]bool{}, seen: map[titled]string{}} }

// allow must follow every edit.
func (s *titles) allow(shop *shopsim.Shop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, country := range countries() {
		for gid, product := range shop.ExpectIn(shopsim.Headless, country, "en").Products {
			s.allowed[titled{gid, product.Title}] = true
			// A market may adapt the title, and the stored document has the original.
			s.allowed[titled{gid, shop.Product(idOf(gid)).Title}] = true
		}
	}
}

func idOf(gid string) shopsim.ID {
	_, id := shopsim.ParseGID(gid)
	return id
}

func (s *titles) saw(where string, products ...titled) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, product := range products {
		s.seen[product] = where
	}
}

func (w *world) requireNothingHiddenShown() {
	rows, err := w.mirror.Query(w.t.Context(),
		`SELECT DISTINCT shopify_id, title FROM seen_changes WHERE source = 'shop' AND type = 'ShopifyProduct' AND title IS NOT NULL`)
	require.NoError(w.t, err)
	stored, err := pgx.CollectRows(rows, pgx.RowToStructByPos[titled])
	require.NoError(w.t, err)
	w.titles.saw("the nodes table", stored...)

	var private []string
	require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), "SELECT ARRAY(SELECT DISTINCT node_id FROM seen_changes WHERE private)").Scan(&private))
	assert.Empty(w.t, private, "these held a price or a text of a market or language that is not public")

	w.titles.mu.Lock()
	defer w.titles.mu.Unlock()
	for product, where := range w.titles.seen {
		assert.True(w.t, w.titles.allowed[product], "%v was always hidden, and was seen in %s", product, where)
	}
	w.tally.add("checked: product titles served or stored", len(w.titles.seen))
}
