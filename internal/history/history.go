// Package history reads what has happened to one product. Triggers write the history, and analysts read its SQL views.
package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
)

// ErrUnknown means that nothing stored or remembered has the handle or SKU.
var ErrUnknown = errors.New("nothing has or had the handle or SKU")

// Search chooses a product and a time. Source and Scope are empty for any.
type Search struct {
	HandleOrSKU   string
	Source, Scope string
	Since         time.Time
	// Limit bounds each list of the result, which keeps its latest entries.
	Limit int
}

// History lists a product's changes and those of its variants, the oldest first.
type History struct {
	Changes []Change `json:"changes"`
	Prices  []Step   `json:"prices"`
	Stock   []Step   `json:"stock"`
	// Truncated means that earlier changes were left out.
	Truncated bool `json:"truncated"`
}

// Change is a row of the view node_history.
type Change struct {
	ChangedAt time.Time       `json:"changedAt"`
	NodeID    string          `json:"nodeId"`
	NodeType  string          `json:"nodeType"`
	Scope     string          `json:"scope"`
	Handle    string          `json:"handle"`
	SKU       string          `json:"sku"`
	Title     string          `json:"title"`
	Event     string          `json:"event"`
	Field     string          `json:"field"`
	OldValue  json.RawMessage `json:"oldValue"`
	NewValue  json.RawMessage `json:"newValue"`
	Cause     string          `json:"cause"`
	// Summary is the change in a few words, such as "price: 12.00 EUR → 9.90 EUR".
	Summary string `json:"summary"`
}

// Step is a change of one node's price or stock.
type Step struct {
	ChangedAt time.Time `json:"changedAt"`
	NodeID    string    `json:"nodeId"`
	SKU       string    `json:"sku"`
	// Unit is a currency, "items", or "available" where only 1 and 0 are known.
	Unit string       `json:"unit"`
	Old  *json.Number `json:"old"`
	New  *json.Number `json:"new"`
}

// Read returns ErrUnknown for a product that it has never heard of, and an empty history for one that has not changed.
func Read(ctx context.Context, db dbgen.DBTX, search Search) (History, error) {
	queries := dbgen.New(db)
	ids, err := queries.NodesKnownAs(ctx, model.CleanText(search.HandleOrSKU))
	if err != nil {
		return History{}, fmt.Errorf("find the product: %w", err)
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		parts, _ := model.SplitID(id)
		return search.Source != "" && parts.Source != search.Source || search.Scope != "" && parts.Scope != search.Scope
	})
	if len(ids) == 0 {
		return History{}, fmt.Errorf("%w %q", ErrUnknown, search.HandleOrSKU)
	}
	encoded, err := queries.HistoryOfNodes(ctx, dbgen.HistoryOfNodesParams{Ids: ids, Since: search.Since, RowLimit: int32(search.Limit + 1)})
	if err != nil {
		return History{}, fmt.Errorf("read the history: %w", err)
	}
	var found History
	if err := json.Unmarshal(encoded, &found); err != nil {
		return History{}, fmt.Errorf("decode the history: %w", err)
	}
	found.Truncated = len(found.Changes) > search.Limit
	found.Changes, found.Prices, found.Stock = oldestFirst(found.Changes, search.Limit), oldestFirst(found.Prices, search.Limit), oldestFirst(found.Stock, search.Limit)
	for i := range found.Changes {
		found.Changes[i].Summary = found.Changes[i].summarize()
	}
	return found, nil
}

func oldestFirst[T any](newestFirst []T, limit int) []T {
	kept := newestFirst[:min(len(newestFirst), limit)]
	slices.Reverse(kept)
	return kept
}
