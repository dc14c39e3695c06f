package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// The names of the saved state.
const (
	// stateWatermark is the time on Shopify's clock up to which changes are known.
	stateWatermark = "watermark"
	// stateShop is the shop as the last full sync described it.
	stateShop = "shop"
	// stateRun is the id of the last full sync.
	stateRun = "run"
	// stateDomain is the myshopify.com name that the shop's webhooks carry.
	stateDomain = "domain"
	// statePublic holds the publicNames that the stored metafields are known to be among.
	statePublic = "public_metafields"
	// statePricing is the digest of the rates and price lists that the stored prices are known to follow.
	statePricing = "pricing"
	// stateSeen maps what the next overlap will list again to its time.
	stateSeen       = "seen"
	stateProcessing = "processing:"
	stateSweep      = "sweep:"
	stateListing    = "listing:"
	stateMembers    = "members:"
	stateExport     = "export:"
)

const (
	// overlap covers the time that Shopify's search takes to notice a write.
	overlap = 5 * time.Minute
	// Past maxDelta entities an export is quicker, and spends no points.
	maxDelta = 2000
	// A change of stock costs about a tenth of the points of any other.
	maxStockDelta = 10_000
	// More removals than this at once go behind edits, which would otherwise wait for them.
	maxUrgentRemovals = 200
)

var errTooMany = errors.New("too many changes for a delta")

// delta finds the keys to look up. It stores no content.
type delta struct {
	session
	mirror source.Mirror
	state  map[string]string
	since  string
	// seen is what the last delta dealt with, and nowSeen what this one will pass on.
	seen, nowSeen map[string]int64
	marks         map[source.Key]time.Time
	// restocked maps each variant whose stock has changed to its inventory item.
	restocked map[string]string
	// removals take what is hidden out of the mirror. They cost next to nothing, so they never wait for an export.
	removals []source.Key
	// listUntil is when the listing of every product's publication must stop.
	listUntil time.Time
	// appeared holds the products that the channel lists and the mirror lacks.
	appeared []string
	// opened holds the definitions that have become public.
	opened  []definition
	changes source.Changes
	// membersSwept counts the members of the collections that the sweep has compared.
	membersSwept int
	// exports are those of prices and translations, which the delta waits for until exportsUntil.
	exports      []*overlayExport
	exportsUntil time.Time
	// duringFull means that a full sync is exporting them all anyway.
	duringFull bool
	// namedFiles holds the files that the swept metafields name.
	namedFiles map[string]bool
}

// Delta marks what changed since the watermark. On any error nothing is saved,
// so the watermark moves only with the keys that it covers.
func (c *Connector) Delta(ctx context.Context, mirror source.Mirror) (source.Changes, error) {
	return c.poll(ctx, mirror, false)
}

func (c *Connector) poll(ctx context.Context, mirror source.Mirror, duringFull bool) (source.Changes, error) {
	opened, err := c.open(ctx)
	if err != nil {
		return source.Changes{}, err
	}
	opened.background = true
	state, err := mirror.State(ctx, "")
	if err != nil {
		return source.Changes{}, err
	}
	d, usable := newDelta(opened, mirror, state)
	if !usable {
		return source.Changes{NeedsFull: true}, nil
	}
	d.duringFull = duringFull
	d.changes.Warnings = append(opened.warnings(), opened.keepSubscribed(ctx)...)
	if err := d.findHidden(ctx); err != nil {
		return source.Changes{}, err
	}
	for _, key := range d.removals {
		d.changes.Marks = append(d.changes.Marks, source.Hint{Key: key, Sweep: len(d.removals) > maxUrgentRemovals})
	}
	// Only a full sync brings every document to a new currency, channel, country, set of scopes or format.
	onlyRemovals := d.changes
	onlyRemovals.NeedsFull, onlyRemovals.State = true, maps.Clone(d.changes.State)
	if state[stateShop] != fmt.Sprint(opened.shop) {
		return onlyRemovals, nil
	}
	if err := d.findChanged(ctx); errors.Is(err, errTooMany) {
		return onlyRemovals, nil
	} else if err != nil {
		return source.Changes{}, err
	}

	seen, err := json.Marshal(d.nowSeen)
	d.changes.State[stateSeen] = string(seen)
	d.changes.State[stateWatermark] = timestamp(opened.shopTime)
	d.changes.State[statePublic] = publicNames(d.queries.Public).encode()
	for key, at := range d.marks {
		d.changes.Marks = append(d.changes.Marks, source.Hint{Key: key, At: at, Sweep: true})
	}
	for _, item := range d.restocked {
		d.changes.Marks = append(d.changes.Marks, source.Hint{Key: stockKey(item), Stock: true, Sweep: true})
	}
	return d.changes, err
}

// newDelta finds no usable position before the first full sync.
func newDelta(opened session, mirror source.Mirror, state map[string]string) (d *delta, usable bool) {
	d = &delta{
		session: opened, mirror: mirror, state: state, listUntil: time.Now().Add(listingTime),
		nowSeen: map[string]int64{}, marks: map[source.Key]time.Time{},
		restocked: map[string]string{}, namedFiles: map[string]bool{},
		changes: source.Changes{State: map[string]string{stateDomain: opened.domain}},
	}
	watermark, err := time.Parse(time.RFC3339, state[stateWatermark])
	if err != nil {
		return d, false
	}
	d.since = timestamp(watermark.Add(-overlap))
	return d, state[stateSeen] == "" || json.Unmarshal([]byte(state[stateSeen]), &d.seen) == nil
}

// findHidden looks, in the whole shop, for what must no longer be served.
func (d *delta) findHidden(ctx context.Context) error {
	if d.storefront() {
		// There the sweep covers the whole shop.
		return nil
	}
	return runStages(ctx, d.compareDefinitions, d.compareVisibility, d.sweepContent)
}

func (d *delta) findChanged(ctx context.Context) error {
	if err := d.comparePricing(ctx); err != nil {
		return err
	}
	feeds := d.feeds(d.since)
	for _, each := range d.opened {
		feeds = append(feeds, d.ownersFeed(each))
	}
	for _, feed := range feeds {
		if err := d.follow(ctx, feed); err != nil {
			return err
		}
	}
	return runStages(ctx, d.findStock, d.markAppeared, d.keepStoredFiles,
		d.startExports, d.sweepProducts, d.sweepCollections, d.confirmNamedFiles, d.finishExports)
}

func runStages(ctx context.Context, stages ...func(context.Context) error) error {
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *delta) mark(key source.Key) {
	if _, marked := d.marks[key]; !marked && key.Kind != "" {
		d.marks[key] = time.Time{}
	}
}

// warnOf reports a failed comparison as a warning. These are a poll's heaviest
// queries, and their failure must not hold back what the feeds find.
func (d *delta) warnOf(ctx context.Context, consequence string, err error) error {
	d.changes.Warnings = append(d.changes.Warnings, consequence+": "+err.Error())
	return ctx.Err()
}
