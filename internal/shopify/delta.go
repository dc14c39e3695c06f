package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/source"
)

// The names of the saved state.
const (
	// stateWatermark is the time on Shopify's clock up to which changes are known.
	stateWatermark = "watermark"
	// stateShop is the shop as the last full sync described it.
	stateShop = "shop"
	// stateSeen maps what the next overlap will list again to its time.
	stateSeen       = "seen"
	stateProcessing = "processing:"
	stateSweep      = "sweep:"
)

const (
	// overlap covers the time that Shopify's search takes to notice a write.
	overlap = 5 * time.Minute
	// Past maxDelta entities an export is quicker, and spends no points.
	maxDelta = 2000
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
	changes       source.Changes
	// membersSwept counts the members of the collections that the sweep has compared.
	membersSwept int
}

// Delta marks what changed since the watermark. On any error nothing is saved,
// so the watermark moves only with the keys that it covers.
func (c *Connector) Delta(ctx context.Context, mirror source.Mirror) (source.Changes, error) {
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
	warnings := append(opened.warnings(), opened.keepSubscribed(ctx)...)
	if err := d.find(ctx); errors.Is(err, errTooMany) {
		return source.Changes{NeedsFull: true, Warnings: warnings}, nil
	} else if err != nil {
		return source.Changes{}, err
	}

	seen, err := json.Marshal(d.nowSeen)
	d.changes.State[stateSeen] = string(seen)
	d.changes.State[stateWatermark] = timestamp(opened.shopTime)
	d.changes.Warnings = append(warnings, d.changes.Warnings...)
	for key, at := range d.marks {
		d.changes.Marks = append(d.changes.Marks, source.Hint{Key: key, At: at, Sweep: true})
	}
	return d.changes, err
}

// newDelta finds no usable position when the currency, channel or scopes have changed.
func newDelta(opened session, mirror source.Mirror, state map[string]string) (d *delta, usable bool) {
	d = &delta{
		session: opened, mirror: mirror, state: state,
		nowSeen: map[string]int64{}, marks: map[source.Key]time.Time{},
		changes: source.Changes{State: map[string]string{}},
	}
	watermark, err := time.Parse(time.RFC3339, state[stateWatermark])
	if err != nil || state[stateShop] != fmt.Sprint(opened.shop) {
		return d, false
	}
	d.since = timestamp(watermark.Add(-overlap))
	return d, state[stateSeen] == "" || json.Unmarshal([]byte(state[stateSeen]), &d.seen) == nil
}

func (d *delta) find(ctx context.Context) error {
	for _, feed := range d.feeds(d.since) {
		if err := d.follow(ctx, feed); err != nil {
			return err
		}
	}
	for _, stage := range []func(context.Context) error{d.findStock, d.keepStoredFiles, d.sweepProducts, d.sweepCollections} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

// feed is a list of what changed in one resource.
type feed struct {
	name string
	pages
}

// updatedSince quotes the time, or Shopify would drop the time of day. No feed
// filters on status or publication, which would miss whatever leaves the set.
func updatedSince(since string) variables { return variables{"search": "updated_at:>='" + since + "'"} }

func (s session) feeds(since string) []feed {
	var feeds []feed
	add := func(condition bool, name, query string, values variables) {
		if condition {
			feeds = append(feeds, feed{name, pages{query: query, values: values}})
		}
	}
	admin := !s.storefront()
	add(true, "changed products", s.queries.ChangedProducts(), updatedSince(since))
	add(true, "changed collections", s.queries.ChangedCollections(), updatedSince(since))
	add(admin, "changed variants", s.queries.ChangedVariants(), updatedSince(since))
	add(admin && s.shop.Files, "changed files", s.queries.ChangedFiles(), updatedSince(since))
	add(s.queries.Inventory, "changed inventory items", s.queries.ChangedItems(), updatedSince(since))
	for _, subject := range []string{"PRODUCT", "COLLECTION"} {
		add(admin, "deleted "+strings.ToLower(subject)+"s", s.queries.Deletions(),
			variables{"search": "action:destroy AND subject_type:" + subject + " AND created_at:>='" + since + "'"})
	}
	return feeds
}

func (s session) stockFeed(place location, since string) feed {
	values := updatedSince(since)
	values["id"] = place.ID
	return feed{"changed stock at " + place.Name, pages{query: s.queries.ChangedLevels(), values: values}}
}

// change is an entry of any feed.
type change struct {
	stamped
	ofProduct
	SubjectID string
	Variants  connection[ofProduct]
	Item      struct{ Variants connection[ofProduct] }
}

// entities returns the gids of what must be looked up.
func (c change) entities() []string {
	gids := []string{c.SubjectID, c.Product.ID}
	for _, owner := range append(c.Variants.Nodes, c.Item.Variants.Nodes...) {
		gids = append(gids, owner.Product.ID)
	}
	if kind := keyOf(c.ID).Kind; kind != kindVariant && kind != kindItem {
		gids = append(gids, c.ID)
	}
	return gids
}

func (d *delta) follow(ctx context.Context, listed feed) error {
	err := eachPage(ctx, d.session, listed.pages, func(page connection[change]) error {
		for _, entry := range page.Nodes {
			d.note(entry)
		}
		if len(d.marks) > maxDelta {
			return errTooMany
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("list the %s: %w", listed.name, err)
	}
	return nil
}

// note marks an entry unless the last delta did. Times are whole seconds, so an
// entry counts as dealt with only if its second was over before this delta began.
func (d *delta) note(entry change) {
	second := entry.UpdatedAt.Unix()
	if age := d.shopTime.Sub(entry.UpdatedAt); age > time.Second && age <= overlap+time.Second {
		d.nowSeen[entry.ID] = second
	}
	if d.seen[entry.ID] == second {
		return
	}
	for _, gid := range entry.entities() {
		d.mark(keyOf(gid))
	}
	if _, marked := d.marks[keyOf(entry.ID)]; marked && keyOf(entry.ID).Kind != kindFile {
		d.marks[keyOf(entry.ID)] = entry.UpdatedAt
	}
}

func (d *delta) mark(key source.Key) {
	if _, marked := d.marks[key]; !marked && key.Kind != "" {
		d.marks[key] = time.Time{}
	}
}

// findStock compares the locations, and lists each one's changed levels.
func (d *delta) findStock(ctx context.Context) error {
	locations, err := d.readLocations(ctx)
	if err != nil {
		return fmt.Errorf("list the locations: %w", err)
	}
	ids := make([]string, len(locations))
	for i, each := range locations {
		ids[i] = each.ID
	}
	stored, err := d.storedDocuments(ctx, d.mirror, ids)
	if err != nil {
		return err
	}
	for _, each := range locations {
		entity, err := d.locationEntity(each)
		if err != nil {
			return err
		}
		if !equalApartFrom(stored[each.ID], entity.Nodes[0].Data) {
			d.mark(entity.Key)
		}
		if d.queries.Inventory {
			if err := d.follow(ctx, d.stockFeed(each, d.since)); err != nil {
				return err
			}
		}
	}
	return d.markUnlisted(ctx, kindLocation, ids)
}

// keepStoredFiles adds the files that were still being processed, and drops those that nothing refers to.
func (d *delta) keepStoredFiles(ctx context.Context) error {
	for name := range d.state {
		if gid, ok := strings.CutPrefix(name, stateProcessing); ok {
			d.mark(keyOf(gid))
			d.changes.State[name] = ""
		}
	}
	var files []string
	for key := range d.marks {
		if key.Kind == kindFile && !d.config.IncludeUnpublished {
			files = append(files, key.ID)
		}
	}
	stored, err := d.storedDocuments(ctx, d.mirror, files)
	for _, id := range files {
		if stored[id] == nil {
			delete(d.marks, keyOf(id))
		}
	}
	return err
}
