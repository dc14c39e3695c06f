package shopify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/shopify/shopql"
)

// Read by pages, prices abroad and translations would cost several times the rest of a poll. So a poll has Shopify
// export them, which costs no points. What an export says only marks keys, so it does no harm if it is old.
const (
	// An export covers this many stored products or collections. It stops sooner, though not within a small shop,
	// after the group of products that takes it past variantsPerExport, since its lines are held in memory.
	entitiesPerExport = pagesPerSweep * shopql.MaxPage
	variantsPerExport = 30_000
	// exportPatience is the longest that a poll's other findings wait for an export. The next poll reads a slower one.
	exportPatience = 30 * time.Second
)

// overlayExport is the latest export of one kind of entity. It is saved between polls.
type overlayExport struct {
	Range idRange `json:"range"`
	// Operation is empty once the export has been dealt with.
	Operation string `json:"operation,omitempty"`
	// Run is the full sync that came before it. A later one has read all that it holds.
	Run string `json:"run"`

	kind string
	root shopql.Export
}

func (s session) overlayExports() (exports []*overlayExport) {
	if s.hasOverlays() {
		exports = append(exports, &overlayExport{kind: kindProduct, root: shopql.ExportProducts})
	}
	if s.translating() {
		exports = append(exports, &overlayExport{kind: kindCollection, root: shopql.ExportCollections})
	}
	return exports
}

// startExports reads the exports that the last poll left running, and starts those of the next entities.
func (d *delta) startExports(ctx context.Context) error {
	if d.duringFull {
		return nil
	}
	d.exports = d.overlayExports()
	d.exportsUntil = time.Now().Add(min(exportPatience, d.config.Poll))
	for _, each := range d.exports {
		if json.Unmarshal([]byte(d.state[stateExport+each.kind]), each) != nil || each.Run != d.state[stateRun] {
			each.Operation = ""
		}
		err := d.readIfEnded(ctx, each)
		if err == nil && each.Operation != "" {
			err = errors.New("the export that an earlier poll started is still running")
		} else if err == nil {
			err = d.exportNext(ctx, each)
		}
		if err := d.warnOfExport(ctx, each, err); err != nil {
			return err
		}
	}
	return nil
}

// finishExports reads the exports that end in time, and saves where each stands.
func (d *delta) finishExports(ctx context.Context) error {
	for _, each := range d.exports {
		for wait := firstPollWait; each.Operation != ""; wait *= 2 {
			err := d.readIfEnded(ctx, each)
			if err := d.warnOfExport(ctx, each, err); err != nil {
				return err
			}
			left := time.Until(d.exportsUntil)
			if err != nil || each.Operation == "" || left <= 0 {
				break
			}
			if err := pause.For(ctx, min(wait, left, lastPollWait)); err != nil {
				return err
			}
		}
		saved, err := json.Marshal(each)
		if err != nil {
			return err
		}
		d.changes.State[stateExport+each.kind] = string(saved)
	}
	return nil
}

func (d *delta) warnOfExport(ctx context.Context, failed *overlayExport, err error) error {
	if err == nil || errors.Is(err, errTooMany) {
		return err
	}
	return d.warnOf(ctx, fmt.Sprintf("the sweep of the prices and translations of %s failed, so they may wait for the reconcile", failed.root), err)
}

// exportNext goes on after the last export's range, whatever became of that, so that one bad range cannot stop the sweep.
func (d *delta) exportNext(ctx context.Context, next *overlayExport) error {
	var span idRange
	if next.Range.To > 0 {
		span.From = next.Range.To + 1
	}
	gids, err := d.storedIn(ctx, next.kind, span)
	if err != nil {
		return err
	}
	if len(gids) == 0 {
		next.Range = idRange{}
		return nil
	}
	count, err := d.countToExport(ctx, gids)
	if err == nil && count < len(gids) {
		span.To, err = gidNumber(gids[count-1])
	}
	if err != nil {
		return err
	}
	started, err := d.startExport(ctx, "query udl_sweep "+d.queries.OverlayExport(next.root, span.search()))
	if err == nil {
		next.Range, next.Operation, next.Run = span, started.ID, d.state[stateRun]
	}
	return err
}

// storedIn returns the gids of the stored entities in a range, in order.
func (d *delta) storedIn(ctx context.Context, kind string, span idRange) ([]string, error) {
	keys, err := d.mirror.Keys(ctx, kind)
	var gids []string
	for _, key := range keys {
		if number, err := gidNumber(key.ID); err == nil && number >= span.From && (span.To == 0 || number <= span.To) {
			gids = append(gids, key.ID)
		}
	}
	slices.SortFunc(gids, model.CompareIDs)
	return gids, err
}

func (d *delta) countToExport(ctx context.Context, gids []string) (int, error) {
	if len(gids) <= smallShop {
		return len(gids), nil
	}
	count, variants := 0, 0
	for group := range slices.Chunk(gids, shopql.MaxPage) {
		stored, err := d.storedDocuments(ctx, d.mirror, group)
		if err != nil {
			return 0, err
		}
		for _, document := range stored {
			variants += len(storedRefs(document, "variants"))
		}
		if count += len(group); count >= entitiesPerExport || count >= smallShop && variants > variantsPerExport {
			break
		}
	}
	return count, nil
}

// readIfEnded compares an export with the mirror, unless it is still running.
func (d *delta) readIfEnded(ctx context.Context, running *overlayExport) error {
	if running.Operation == "" {
		return nil
	}
	latest, err := d.pollExport(ctx, running.Operation)
	if err != nil || latest.active() {
		return err
	}
	running.Operation = ""
	if !latest.completed() {
		return fmt.Errorf("the export ended as %s", strings.TrimSpace(latest.Status+" "+latest.ErrorCode))
	}
	gids, err := d.storedIn(ctx, running.kind, running.Range)
	if err != nil {
		return err
	}
	lines, err := d.downloadGroups(ctx, &export{Kind: running.root, latest: latest}, gids)
	if err != nil {
		return err
	}
	return d.compareExported(ctx, gids, lines)
}

// downloadGroups returns the lines of each of the products or collections that the export has. They come in any order.
func (s session) downloadGroups(ctx context.Context, file *export, gids []string) (map[string][][]byte, error) {
	groups, ofVariants, owners := make(map[string][][]byte, len(gids)), map[string][][]byte{}, map[string]string{}
	for _, gid := range gids {
		groups[gid] = nil
	}
	for part, err := range s.download(ctx, file) {
		if err != nil {
			return nil, err
		}
		root := cmp.Or(part.Parent, part.ID)
		if group, wanted := groups[root]; wanted {
			groups[root], owners[part.ID] = append(group, part.Body), root
		} else if gidType(root) == "ProductVariant" {
			ofVariants[root] = append(ofVariants[root], part.Body)
		}
	}
	for variant, lines := range ofVariants {
		if owner := owners[variant]; owner != "" {
			groups[owner] = append(groups[owner], lines...)
		}
	}
	return groups, nil
}
