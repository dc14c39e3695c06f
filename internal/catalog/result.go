package catalog

import (
	"slices"
)

// A reply must not be many times the size of its request, so each of its lists ends somewhere.
const (
	maxListed = 10_000
	maxNamed  = 200
)

const staleReason = "the source has already sent other values with a later modifiedAt; to set these again, send them with a current modifiedAt"

// Result says what an import did with its messages or rows. Each is applied, ignored, stale or rejected.
type Result struct {
	Applied int `json:"applied"`
	// Ignored messages said what was already stored.
	Ignored int `json:"ignored"`
	// Stale messages changed nothing because newer ones contradict them.
	Stale       int         `json:"stale,omitempty"`
	StaleReason string      `json:"staleReason,omitempty"`
	Rejected    []Rejection `json:"rejected"`
	// MoreRejected counts the rejections that there was no room to list.
	MoreRejected int `json:"moreRejected,omitempty"`
	// Removed counts what a complete file lacked.
	Removed int `json:"removed,omitempty"`

	// A dry run lists its changes, and counts those that there was no room to list.
	DryRun      bool     `json:"dryRun,omitempty"`
	Changes     []Change `json:"changes,omitempty"`
	MoreChanges int      `json:"moreChanges,omitempty"`

	// The rest is what was accepted and yet cannot be read.

	// IgnoredColumns are a table's headings that mean no field.
	IgnoredColumns []string `json:"ignoredColumns,omitempty"`
	// Unmatched counts the overrides and descriptions that are waiting for their product or category.
	Unmatched int `json:"unmatched,omitempty"`
	// AmbiguousPrices counts the amounts without a currency for a product that sells in several.
	AmbiguousPrices  int      `json:"ambiguousPrices,omitempty"`
	HiddenAttributes []string `json:"hiddenAttributes,omitempty"`
	// IgnoredFields are outside an override source's list.
	IgnoredFields []string `json:"ignoredFields,omitempty"`
	Clashes       []Clash  `json:"clashes,omitempty"`
}

// Rejection says why one message was not applied. Index counts from 0, and a table's Row as its editor does.
type Rejection struct {
	Index  int    `json:"index"`
	Row    int    `json:"row,omitempty"`
	ID     string `json:"id,omitempty"`
	Reason string `json:"error"`
}

// A Clash is a SKU that several products of one source have. Only the winner is shown.
// With Fields, it is a product to which several overrides of one source give different values.
type Clash struct {
	SKU    string   `json:"sku,omitempty"`
	Handle string   `json:"handle,omitempty"`
	Fields []string `json:"fields,omitempty"`
	Winner string   `json:"winner"`
	Losers []string `json:"losers"`
}

func (c Clash) sameProduct(other Clash) bool { return c.SKU == other.SKU && c.Handle == other.Handle }

// Rejections counts the rejections, listed or not.
func (r *Result) Rejections() int { return len(r.Rejected) + r.MoreRejected }

func (r *Result) add(other Result) {
	r.Applied += other.Applied
	r.Ignored += other.Ignored
	r.Removed += other.Removed
	r.MoreChanges += other.MoreChanges + appendSome(&r.Changes, other.Changes, maxListed)
	r.Unmatched += other.Unmatched
	r.AmbiguousPrices += other.AmbiguousPrices
	if r.Stale += other.Stale; r.Stale > 0 {
		r.StaleReason = staleReason
	}
	r.MoreRejected += appendSome(&r.Rejected, other.Rejected, maxListed)
	r.HiddenAttributes = union(r.HiddenAttributes, other.HiddenAttributes)
	r.IgnoredFields = union(r.IgnoredFields, other.IgnoredFields)
	for _, clash := range other.Clashes {
		r.Clashes = slices.DeleteFunc(r.Clashes, clash.sameProduct)
		appendSome(&r.Clashes, []Clash{clash}, maxNamed)
	}
}

// appendSome returns how many items there was no room for.
func appendSome[Item any](list *[]Item, items []Item, most int) int {
	listed := min(len(items), most-len(*list))
	*list = append(*list, items[:listed]...)
	return len(items) - listed
}

func union(a, b []string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	return all[:min(len(all), maxNamed)]
}
