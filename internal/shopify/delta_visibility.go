package shopify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/source"
)

const (
	// outlinesPerRead keeps a read by id within the limit of 1,000 points.
	outlinesPerRead = 20
	// listingTime leaves the rest of a delta time to finish before the engine ends it.
	listingTime = 20 * time.Minute
)

// listed is an entry of the list of every product or collection. A collection has only Published.
type listed struct {
	identified
	visibility
}

// compareVisibility reads the publication of every product and collection, since
// no webhook or timestamp reports a change of it.
func (d *delta) compareVisibility(ctx context.Context) error {
	if d.config.IncludeUnpublished {
		return nil
	}
	products := pages{query: d.queries.ProductVisibilities()}
	hidden, appeared, err := d.compareShown(ctx, kindProduct, products, d.productPublished)
	if err != nil {
		return err
	}
	for _, id := range hidden {
		d.removals = append(d.removals, source.Key{Kind: kindDelisted, ID: id})
	}
	d.appeared = appeared

	collections := pages{query: d.queries.CollectionVisibilities()}
	hidden, appeared, err = d.compareShown(ctx, kindCollection, collections, func(read visibility) bool { return read.Published })
	for _, id := range hidden {
		d.removals = append(d.removals, keyOf(id))
	}
	for _, id := range appeared {
		d.mark(keyOf(id))
	}
	return err
}

// compareShown returns the gids that are stored and not shown, or not shown in the same countries, and those that are shown and not stored.
// Should the listing outlast listUntil, the next delta goes on from where it stopped.
func (d *delta) compareShown(
	ctx context.Context, kind string, list pages, shown func(visibility) bool,
) (hidden, appeared []string, err error) {
	stored, err := d.mirror.Keys(ctx, kind)
	if err != nil {
		return nil, nil, err
	}
	unseen := make(map[string]bool, len(stored))
	for _, key := range stored {
		unseen[key.ID] = true
	}
	list.after = d.state[stateListing+kind]
	resumeAt := ""
	err = eachPage(ctx, d.session, list, func(page connection[listed]) error {
		var kept []listed
		for _, each := range page.Nodes {
			switch isShown, isStored := shown(each.visibility), unseen[each.ID]; {
			case isStored && !isShown:
				hidden = append(hidden, each.ID)
			case isShown && !isStored:
				appeared = append(appeared, each.ID)
			case isStored && kind == kindProduct:
				kept = append(kept, each)
			}
			delete(unseen, each.ID)
		}
		moved, err := d.compareExclusions(ctx, kept)
		if err != nil {
			return err
		}
		hidden = append(hidden, moved...)
		if page.PageInfo.HasNextPage && time.Now().After(d.listUntil) {
			resumeAt = page.PageInfo.EndCursor
			return errStop
		}
		return nil
	})
	d.changes.State[stateListing+kind] = resumeAt
	if err != nil {
		return hidden, appeared, d.warnOf(ctx, "listing the publication of each "+kind+" failed, so one that was unpublished may still be served", err)
	}
	if list.after == "" && resumeAt == "" {
		// What a complete listing lacks has been deleted.
		hidden = slices.AppendSeq(hidden, maps.Keys(unseen))
	}
	return hidden, appeared, nil
}

// markAppeared leaves out the products whose variants are all hidden, which appear at every poll.
func (d *delta) markAppeared(ctx context.Context) error {
	unmarked := slices.DeleteFunc(d.appeared, func(id string) bool {
		_, marked := d.marks[keyOf(id)]
		return marked
	})
	for ids := range slices.Chunk(unmarked, outlinesPerRead) {
		read := newAnswers[productOutline]()
		if err := read.read(ctx, d.session, d.queries.ProductOutlinesByID(), ids, outlinesPerRead); err != nil {
			return fmt.Errorf("read the products that were published: %w", err)
		}
		for id, outline := range read.found {
			if outline.Variants.PageInfo.HasNextPage || d.productShown(outline.visibility, outline.Variants.Nodes) {
				d.mark(keyOf(id))
			}
		}
		if len(d.marks) > maxDelta {
			return errTooMany
		}
	}
	return nil
}
